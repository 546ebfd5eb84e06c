"""On a small device every version is right, or is skipped with the reason."""

import json
import os
import resource
import subprocess

import pytest

from harness import KERNELS, ONCE, logged_calls, opencl_versions, record_of
from interposed import interposed
from processes import environment, launch

MEBIBYTE = 1 << 20
SMALL_MEMORIES = {"local": 4096, "constant": 4096, "buffer": 128 * MEBIBYTE}
BARE = {"embedded": 1, "no_images": 1}
DEVICES = {
    "groups of 64": {"gpu": 1, "group": 64, **SMALL_MEMORIES},
    "groups of 1": {"gpu": 1, "group": 1, **SMALL_MEMORIES, **BARE},
    "groups of 1024x1x1": {"gpu": 1, "group": 1024, "flat": 1},
    "kernels that take 16 items": {"gpu": 1, "kernel_group": 16},
    "bare cpu": {"group": 1, **SMALL_MEMORIES, **BARE},
}

# An ordinary case, and a demanding one, whose window or weights are far more than 4 KiB.
CASES = {
    "sad": [("--range", 2), ("--range", 32, "--mode", "vectors")],
    "conv2d": [("--mask-size", 3), ("--mask-size", "35x33", "--type", "u8")],
    "separable-conv": [("--mask-size", 3), ("--mask-size", 511)],
}


@pytest.mark.parametrize("benchmark", CASES)
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("groups of 1", "ordinary"),
        pytest.param("groups of 1", "demanding", marks=pytest.mark.slow),
        pytest.param("groups of 64", "ordinary", marks=pytest.mark.slow),
        pytest.param("groups of 64", "demanding", marks=pytest.mark.slow),
        pytest.param("groups of 1024x1x1", "ordinary", marks=pytest.mark.slow),
        pytest.param("kernels that take 16 items", "ordinary", marks=pytest.mark.slow),
        pytest.param("bare cpu", "ordinary", marks=pytest.mark.slow),
    ],
)
def test_versions_run_within_the_limits(executable, name, kind, benchmark):
    device, case = DEVICES[name], CASES[benchmark][kind == "demanding"]
    program, env = executable(benchmark), interposed(**device)
    for version in opencl_versions(program):
        arguments = ("--impl", version, "--dataset", "random:67x35", *case)
        record = record_of(program, *arguments, "--samples", 1, "--no-cache", env=env)
        if version.endswith("_tex") and ("no_images" in device or "vectors" in case):
            assert record["exit_status"] == 77
            assert "opencl_base " in record["reason"]
        else:
            assert record["status"] == "pass", f"{version}: {record['reason']}"


@pytest.mark.slow
@pytest.mark.parametrize("device", ["groups of 1", "bare cpu"])
def test_limits_are_measured_within_the_limits(sad, device):
    done = launch(sad, "peak", "--no-cache", env=interposed(**DEVICES[device]))
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("version", ["opencl_base", "opencl_base_tex"])
@pytest.mark.parametrize(
    ("benchmark", "case"),
    [
        ("sad", ("--range", 1)),
        pytest.param("conv2d", ("--type", "u8", "--out-type", "f16"), marks=pytest.mark.slow),
        pytest.param("separable-conv", ("--type", "f16"), marks=pytest.mark.slow),
    ],
)
def test_base_kernels_build_as_opencl_1_1(executable, benchmark, version, case):
    arguments = ("--impl", version, "--dataset", "random:20x9", "--samples", 1, "--no-cache", *case)
    record = record_of(executable(benchmark), *arguments, "--build-options", "-cl-std=CL1.1")
    assert record["status"] == "pass", record["reason"]


@pytest.mark.parametrize(
    ("device", "arguments", "cause"),
    [
        ({"no_compiler": 1}, [], "has no compiler; use --binary or --builtin"),
        ({}, ["--builtin"], "does not offer the built-in kernels mb_sad_calc;"),
        ({"buffer": 4096}, [], 'the buffer "table" takes'),
        ({"group": 16}, ["--kernel", KERNELS / "planted.cl"], "needs groups of 8x4x1"),
        ({"local": 512, "kernel_local": 516}, [], "uses 516 bytes of local memory"),
    ],
)
def test_skip_gives_its_reason(sad, device, arguments, cause):
    mode = "vectors" if "--kernel" in arguments else "table"
    arguments = ["--no-cache", "--mode", mode, *arguments]  # A cached binary needs no compiler.
    record = record_of(sad, *ONCE, *arguments, env=interposed(**device))
    assert (record["status"], record["exit_status"]) == ("skipped", 77)
    assert cause in record["reason"]


def test_nan_is_skipped_where_the_device_has_none(executable):
    arguments = ("--dataset", "random:64x64", "--pattern", "special")
    record = record_of(executable("conv2d"), *arguments, env=interposed(no_nan=1))
    assert record["exit_status"] == 77
    assert "NaN" in record["reason"]


def test_half_arithmetic_is_tried_whether_or_not_it_is_listed(executable, tmp_path):
    log = tmp_path / "calls"
    arguments = ("--dataset", "random:9x9", "--accumulate", "f16", "--samples", 1, "--no-cache")
    record = record_of(executable("conv2d"), *arguments, env=interposed(embedded=1, log=log))
    assert record["status"] == "pass" or "does not compile half arithmetic" in record["reason"]
    assert "clBuildProgram" in logged_calls(log)


def test_devices_shows_the_limits_and_the_skips(sad):
    env = interposed(**DEVICES["groups of 1"], no_nan=1)
    text = launch(sad, "devices", "--device", 0, env=env).stdout
    assert "1 items, within 1x1x1" in text
    assert "buffers of up to 128 MiB; 4 KiB local, 4 KiB constant" in text
    skips = [line for line in text.splitlines() if line.split()[0] == "skips"]
    for skip, feature in zip(skips, ["images", "NaN", "half"], strict=True):
        assert feature in skip
    (device,) = json.loads(launch(sad, "devices", "--device", 0, "--json", env=env).stdout)
    assert not any(device[name] for name in ("images", "nan", "fp16", "fp64", "int64"))


def test_platform_with_no_devices_is_passed_over(sad, tmp_path):
    env = interposed(empty_platform=1)
    assert record_of(sad, *ONCE, env=env)["device"]["index"] == 0
    done = launch(
        sad, "devices", env=env | {"OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": None}
    )
    assert done.returncode == 2
    assert "no installed OpenCL driver offers a device" in done.stderr


def test_bands_follow_the_largest_buffer(sad, tmp_path):
    arguments = (*ONCE, "--impl", "opencl_tuned", "--dataset", "random:160x400", "-o")
    whole = record_of(sad, *arguments, tmp_path / "whole")
    banded = record_of(sad, *arguments, tmp_path / "banded", env=interposed(buffer=150_000))
    assert (whole["bands"], banded["status"]) == (1, "pass")
    assert banded["bands"] > 1
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "banded").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("benchmark", "size", "input_bytes"),
    [("sad", "3840x2160", 4 * 3840 * 2160), ("conv2d", "16384x16384", 4 << 28)],
)
def test_huge_problem_runs_in_bands_of_256_mib(executable, benchmark, size, input_bytes):
    command = [executable(benchmark), "--impl", "opencl_tuned", "--dataset", f"random:{size}"]
    env = environment(interposed(buffer=256 * MEBIBYTE))
    with subprocess.Popen(
        [*command, "--samples", "1", "--json"], env=env, stdout=subprocess.PIPE
    ) as process:
        record = json.load(process.stdout)
        peak_bytes = os.wait4(process.pid, 0)[2].ru_maxrss * 1024
    assert record["status"] == "pass", record["reason"]
    assert record["bands"] > 4
    assert peak_bytes < input_bytes + 1024 * MEBIBYTE


@pytest.mark.parametrize(
    ("benchmark", "arguments", "status", "cause"),
    [
        ("sad", ("random:65536x16",), 64, "65535"),
        ("sad", ("random:65535x65535", "--impl", "cpu"), 77, "the host's memory has room for"),
        ("sad", ("random:16384x16384",), 77, "MiB"),
        ("conv2d", ("random:32769x1",), 65, "32768"),
    ],
)
def test_size_past_the_limits_is_refused_untouched(executable, benchmark, arguments, status, cause):
    def allow_two_seconds_of_work():
        resource.setrlimit(resource.RLIMIT_CPU, (2, 2))

    record = record_of(
        executable(benchmark), "--dataset", *arguments, preexec_fn=allow_two_seconds_of_work
    )
    assert record["exit_status"] == status
    assert cause in record["reason"]
