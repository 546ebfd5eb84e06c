"""Running a benchmark's executable directly, for the tests of the harness."""

import json
import os
from pathlib import Path

from processes import launch

KERNELS = Path(__file__).resolve().parent / "kernels"

# A case that takes no time, and that the tests share so that it is compiled once.
SMALL = ("--dataset", "random:40x24", "--range", 1)
ONCE = (*SMALL, "--samples", 1)

TIMES = ("kernel_ms", "samples_ms", "kernels", "total_ms", "limit_ms", "timers")


def record_of(program, *arguments, env=None, **options):
    """Runs one case, and holds its record to the promise: no time for a wrong answer."""
    done = launch(program, *arguments, "--json", env=env, **options)
    assert done.stdout, f"status {done.returncode}: {done.stderr}"
    record = json.loads(done.stdout)
    assert done.returncode == record["exit_status"], done.stderr
    if record["status"] not in ("pass", "unchecked"):
        assert [record[field] for field in TIMES] == [None] * len(TIMES)
    return record


def own_cache(folder):
    """Variables that give parboil an empty cache, while PoCL keeps the one that the tests share."""
    shared = os.environ.get("POCL_CACHE_DIR", os.environ["XDG_CACHE_HOME"] + "/pocl/kcache")
    return {"XDG_CACHE_HOME": folder, "POCL_CACHE_DIR": shared}


def opencl_versions(program):
    versions = json.loads(launch(program, "describe").stdout)["versions"]
    return [version["name"] for version in versions if version["opencl"]]


def logged_calls(log):
    """The interposer's log, which is then emptied."""
    lines = log.read_text().splitlines()
    log.unlink()
    return lines
