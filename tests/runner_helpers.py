"""What the runner's tests share."""

import json
import shutil
import time
from pathlib import Path

HOSTILE = """=SUM(1,2) "it's" <b>$(touch injected)`touch injected`"""

# Cases that need no kernel build.
QUICK = ["--benchmark", "sad", "--dataset", "tiny", "--version", "base", "--samples", "1"]


def read_records(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write_script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def trap_case(folder, word, action):
    """A $PROFILER that does `action` in place of any case whose arguments hold `word`."""
    return write_script(folder / "trap", f'case "$*" in *"{word}"*) {action};; esac\nexec "$@"')


def hang(folder):
    """An action that never ends. It leaves the id of a grandchild of the runner in folder/pid."""
    return f"sleep 600 & echo $! >{folder}/pid.new; mv {folder}/pid.new {folder}/pid; wait"


def wait_until(condition, what):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


def wait_for_hang(folder):
    wait_until((folder / "pid").exists, "the case to start")


def assert_hang_ends(folder):
    status = Path(f"/proc/{(folder / 'pid').read_text().strip()}/stat")

    def is_gone():
        try:
            return status.read_text().split()[2] == "Z"
        except OSError:
            return True

    wait_until(is_gone, "the case's processes to end")


def copy_tiny_dataset(root, folder):
    """A dataset in Parboil's layout, with its golden output inside."""
    shutil.copytree(root / "datasets/sad/tiny", folder)
    (folder / "output").mkdir(exist_ok=True)
    shutil.copy(root / "benchmarks/sad/golden/tiny.bin", folder / "output/out.bin")
    return folder
