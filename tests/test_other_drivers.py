"""`check` on every OpenCL driver that is here. `.ci/driver NAME` unpacks those in build/drivers."""

import json
import shutil

import pytest

from harness import KERNELS, ONCE, record_of
from interposed import interposed
from processes import launch

pytestmark = pytest.mark.slow
FOLDED = "--weights symmetric --settings fold=1"
each_benchmark = pytest.mark.parametrize("benchmark", ["sad", "conv2d", "separable-conv"])


@pytest.fixture
def driver(root):
    def variables(name):
        folder = root / "build/drivers" / name
        if not (folder / "driver.icd").exists():
            pytest.skip(f"run `.ci/driver {name}` first")
        return {"OCL_ICD_VENDORS": folder, "RUSTICL_ENABLE": "llvmpipe"}

    return variables


@pytest.fixture
def oclgrind(root, executable):
    """oclgrind("sad", ...) runs `check` as that platform's launcher does."""
    if not shutil.which("oclgrind"):
        pytest.skip("run `make setup PLATFORM=oclgrind` first")

    def check(benchmark, *arguments):
        launcher = ("sh", root / "common/platform/oclgrind.sh", executable(benchmark, "default"))
        return launch(*launcher, "check", "--guard", 0, *arguments, env={"OCLGRIND_MAX_WGSIZE": 64})

    return check


def assert_passed(done):
    assert done.returncode == 0, done.stdout + done.stderr


@each_benchmark
def test_default_device(executable, benchmark):
    assert_passed(launch(executable(benchmark), "check"))


@each_benchmark
def test_intel(executable, driver, benchmark):
    assert_passed(launch(executable(benchmark), "check", "--cases", 20, env=driver("intel")))


@pytest.mark.parametrize(
    ("benchmark", "options"),
    [
        ("conv2d", "--type f16 --mask-size 3"),
        ("conv2d", "--type u8 --mask-size 9"),
        ("conv2d", "--type u8 --mask-size 9 --settings method=ring"),
        ("separable-conv", "--type f16 --mask-size 21 --settings lanes=8,in_place=1"),
        ("conv2d", "--type u8 --channels 3 --mask-size 5 --settings method=dot"),
        ("conv2d", "--mask-size 31"),
        ("separable-conv", "--type f16 --channels 4 --mask-size 3"),
        ("separable-conv", f"--type u8 --channels 3 --mask-size 5 {FOLDED}"),
        ("separable-conv", f"--type f16 --mask-size 17 {FOLDED}"),
        ("separable-conv", "--mask-size 31"),
        ("sad", "--mode table"),
        ("sad", "--mode vectors"),
    ],
)
def test_pocl_5_builds_each_use_of_x86_instructions(executable, driver, benchmark, options):
    """Ubuntu 24.04's PoCL crashes on code that others take, and `check` seldom draws these."""
    arguments = ("--impl", "opencl_tuned", "--dataset", "random:640x480", "--samples", 1)
    record = record_of(executable(benchmark), *arguments, *options.split(), env=driver("pocl5"))
    assert (record["status"], record["device"]["driver"][:2]) == ("pass", "5.")


# There, a build is quick and a run is slow, so many programs get a few cases each.
@each_benchmark
@pytest.mark.parametrize(
    "arguments",
    [
        ("--seed", 1),
        ("--seed", 2),
        ("--seed", 4),
        ("--impl", "opencl_tuned", "--settings", "shape=cpu"),
    ],
    ids=str,
)
def test_oclgrind(oclgrind, benchmark, arguments):
    """The three cases share their options, and Oclgrind would skip them all for half sums."""
    sums = [] if benchmark == "sad" else ["--accumulate", "f32"]
    assert_passed(oclgrind(benchmark, *arguments, *sums, "--max-work", 5000, "--cases", 3))


@pytest.mark.parametrize("channels", [1, 3])
def test_oclgrind_on_dot_products(oclgrind, channels):
    case = ("--impl", "opencl_tuned", "--type", "u8", "--out-type", "u8", "--channels", channels)
    chosen = ("--accumulate", "f32", "--settings", "shape=cpu,method=dot,panel_rows=4")
    done = oclgrind("conv2d", *case, *chosen, "--max-work", 5000, "--cases", 3)
    assert_passed(done)
    assert "3 passed" in done.stdout


def test_missing_barrier_is_found_under_oclgrind(oclgrind):
    planted = ("--kernel", KERNELS / "planted.cl", "--mode", "vectors", "--range", 1)
    arguments = (*planted, "--max-work", 10000, "--cases", 5, "--json")
    assert_passed(oclgrind("sad", *arguments))
    done = oclgrind("sad", *arguments, "--build-options", "-DBUG=MISSING_BARRIER")
    record = json.loads(done.stdout.splitlines()[-1])
    assert (done.returncode, record["status"], record["kernel_ms"]) == (2, "failed", None)
    assert "data race" in record["reason"]


def test_half_arithmetic_runs_where_it_is_not_listed(executable, driver):
    arguments = ("--dataset", "random:33x9", "--accumulate", "f16", "--samples", 1)
    env = driver("intel") | interposed(embedded=1)
    assert record_of(executable("conv2d"), *arguments, env=env)["status"] == "pass"


def test_rusticls_clock_is_noticed(executable, driver):
    record = record_of(executable("sad"), *ONCE, env=driver("rusticl"))
    assert record["status"] == "pass"
    if not record["device"]["driver"].startswith("22."):
        pytest.skip("this is about Mesa 22, whose event times are 0, 1, 2 and 3")
    assert record["clock"] == "host"
    assert "timer resolution of 0" in record["clock_note"]
