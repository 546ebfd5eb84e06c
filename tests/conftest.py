"""Fixtures that the end-to-end tests share. All are session-wide, so Hypothesis tests can use them.

PARBOIL_TEST_PLATFORM=sanitize tests that platform's executables in place of the default ones.
"""

import fcntl
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parent.parent
PLATFORM = os.environ.get("PARBOIL_TEST_PLATFORM", "default")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Keeps the tests away from the user's caches, datasets and default options."""
    if hasattr(config, "workerinput"):  # A pytest-xdist worker inherits all this.
        return
    home = tempfile.mkdtemp(prefix="parboil-tests-")
    config.add_cleanup(lambda: shutil.rmtree(home))
    os.environ["XDG_CACHE_HOME"] = f"{home}/cache"
    os.environ["XDG_DATA_HOME"] = f"{home}/data"
    os.environ["PARBOIL_PYTHON"] = sys.executable
    for name in ("PARBOIL_OPTIONS", "PARBOIL_DATASETS", "PROFILER"):
        value = os.environ.pop(name, None)
        if value is not None:
            os.environ[f"OUTER_{name}"] = value


def environment(changes):
    """This process's environment with some changes; None takes a variable out."""
    merged = os.environ | (changes or {})
    return {name: str(value) for name, value in merged.items() if value is not None}


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def executable():
    """executable("sad") brings that executable up to date, and gives its path."""

    @functools.cache
    def build(name, platform=PLATFORM):
        target = f"build/{platform}/bin/{name}"
        (ROOT / "build").mkdir(exist_ok=True)
        with (ROOT / "build/lock").open("w") as lock:  # The lock that ./parboil builds under.
            fcntl.flock(lock, fcntl.LOCK_EX)
            make = ["make", "-s", f"-j{os.cpu_count()}", f"PLATFORM={platform}", target]
            subprocess.run(make, cwd=ROOT, check=True)
        return ROOT / target

    return build


@pytest.fixture(scope="session")
def parboil():
    """parboil("run", "sad", ..., env={...}, cwd=...) gives a CompletedProcess, with text."""

    def run(*arguments, env=None, **options):
        command = [ROOT / "parboil", *map(str, arguments)]
        return subprocess.run(
            command, env=environment(env), capture_output=True, text=True, check=False, **options
        )

    return run


@pytest.fixture(scope="session")
def serve(executable):
    """serve("sad", [["--impl", "cpu", "--dataset", "random:32x32"], ...]) gives a record a case.

    One process serves each benchmark and `env` until the tests end, keeping its built programs.
    """
    servers = {}

    def run_case(benchmark, case, env):
        key = (benchmark, repr(env))
        if key not in servers or servers[key].poll() is not None:
            servers[key] = subprocess.Popen(
                [executable(benchmark), "serve"],
                env=environment(env),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        server = servers[key]
        print(json.dumps([str(word) for word in case]), file=server.stdin, flush=True)
        line = server.stdout.readline()
        assert line, f"{benchmark} ended with status {server.wait()} on {case}"
        return json.loads(line)

    yield lambda benchmark, cases, env=None: [run_case(benchmark, case, env) for case in cases]
    for server in servers.values():
        server.communicate()
