"""Starting programs, and building them without getting in one another's way."""

import contextlib
import fcntl
import os
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
C_COMPILER = [*shlex.split(os.environ.get("CC", "cc")), "-std=c23"]


def environment(changes):
    """This process's environment with some changes; None takes a variable out."""
    merged = os.environ | (changes or {})
    return {name: str(value) for name, value in merged.items() if value is not None}


def launch(*command, env=None, **options):
    """Runs a program to its end, and gives a CompletedProcess with what it printed."""
    words = [str(word) for word in command]
    return subprocess.run(
        words, env=environment(env), capture_output=True, text=True, check=False, **options
    )


@contextlib.contextmanager
def build_lock():
    """The lock that ./parboil builds under."""
    (ROOT / "build").mkdir(exist_ok=True)
    with (ROOT / "build/lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
