"""Fixtures that the end-to-end tests share. All are session-wide, so Hypothesis tests can use them.

PARBOIL_TEST_PLATFORM=sanitize tests that platform's executables in place of the default ones.
"""

import functools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from filter_cases import PASSED, benchmark_for, flags, once, outcome, saved
from parboil_tools.oracle.filter import allowed
from processes import C_COMPILER, ROOT, build_lock, environment, launch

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


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def executable():
    """executable("sad") brings that executable up to date, and gives its path."""

    @functools.cache
    def build(name, platform=PLATFORM):
        target = f"build/{platform}/bin/{name}"
        with build_lock():
            make = ["make", "-s", f"-j{os.cpu_count()}", f"PLATFORM={platform}", target]
            subprocess.run(make, cwd=ROOT, check=True)
        return ROOT / target

    return build


@pytest.fixture(scope="session")
def sad(executable):
    """The executable through which the harness is tested."""
    return executable("sad")


@pytest.fixture(scope="session")
def toy(executable, tmp_path_factory):
    """tests/toy: a benchmark whose settings are fast, slow or faulty to order."""
    folder, sources = tmp_path_factory.mktemp("toy"), ROOT / "tests/toy"
    library = executable("sad", "default").parent.parent / "libparboil.a"
    with (folder / "kernels.c").open("w") as kernels:
        embed = ["sh", ROOT / "make/embed.sh", "pb_benchmark_sources", sources / "toy.cl"]
        subprocess.run(embed, stdout=kernels, check=True)
    compile_it = [*C_COMPILER, "-fopenmp", f"-I{ROOT}/common/include"]
    compile_it += [sources / "toy.c", "kernels.c"]
    libraries = [
        library,
        *shlex.split(os.environ.get("LDFLAGS", "")),
        "-l:libjansson.a",
        "-lOpenCL",
        "-lm",
    ]
    subprocess.run([*compile_it, *libraries, "-o", "toy"], cwd=folder, check=True)
    return folder / "toy"


@pytest.fixture(scope="session")
def parboil():
    """parboil("run", "sad", ..., env={...}, cwd=...) gives a CompletedProcess, with text."""
    return functools.partial(launch, ROOT / "parboil")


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


@pytest.fixture(scope="module")
def agrees(serve, tmp_path_factory):
    """Runs a filter, requires that the C verifier and the oracle accept it, and gives it."""
    folder = tmp_path_factory.mktemp("filter")

    def run(version, image, masks, options, *arguments):
        inputs = saved(folder, image, masks)
        case = once(version, *inputs, *flags(options), "-o", folder / "out.npy", *arguments)
        [record] = serve(benchmark_for(masks), [case])
        assert outcome(record) == PASSED, case
        output, expected = np.load(folder / "out.npy"), allowed(image, masks, options)
        assert (output.shape, output.dtype) == (expected.best.shape, expected.best.dtype)
        assert not expected.rejects(output).any(), case
        return output

    return run
