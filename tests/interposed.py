"""Running programs over the test interposer, whose settings tests/interposer/*.c explain."""

import functools
import os
import subprocess

from processes import C_COMPILER, ROOT, build_lock

SOURCES = ROOT / "tests/interposer"
LIBRARY = ROOT / "build/interposer.so"


@functools.cache
def library():
    with build_lock():
        changed = max(path.stat().st_mtime for path in SOURCES.iterdir())
        if not LIBRARY.exists() or LIBRARY.stat().st_mtime < changed:
            flags = ["-D_GNU_SOURCE", "-Wall", "-Wextra", "-shared", "-fPIC"]
            command = [*C_COMPILER, *flags, *SOURCES.glob("*.c"), "-o", LIBRARY, "-ldl"]
            subprocess.run(command, check=True)
    return LIBRARY


def interposed(**settings):
    """Environment variables, for interposed(group=64), interposed(fail=7, log=path) and so on."""
    return {
        "LD_PRELOAD": str(library()),
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    } | {f"INTERPOSER_{name.upper()}": str(value) for name, value in settings.items()}
