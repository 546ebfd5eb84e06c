"""--kernel, --binary and --builtin, each given the kernels that `export` wrote."""

import subprocess

import pytest

from interposed import interposed

CASE = ["--dataset", "random:32x16", "--range", "2", "--samples", "3"]
KERNELS = "mb_sad_calc;larger_sad_calc_8;larger_sad_calc_16"


@pytest.fixture(scope="module")
def exported(executable, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    command = [executable("sad"), "export", *CASE, "--samples", "1", "-o", folder]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder


@pytest.fixture
def run(serve):
    return lambda *options, env=None: serve("sad", [[*CASE, *options]], env)[0]


def test_a_right_kernel_passes_and_is_named_in_the_record(run, exported):
    record = run("--kernel", exported / "kernel.cl", "--samples", 1)
    assert record["status"] == "pass"
    assert record["kernel_source"]["kind"] == "kernel"
    assert record["kernel_source"]["name"] == str(exported / "kernel.cl")


def test_a_wrong_kernel_gets_no_time(run, exported, tmp_path):
    source = (exported / "kernel.cl").read_text()
    (tmp_path / "wrong.cl").write_text("#undef SEARCH_RANGE\n#define SEARCH_RANGE 1\n" + source)
    record = run("--kernel", tmp_path / "wrong.cl")
    assert (record["status"], record["exit_status"], record["kernel_ms"]) == ("mismatch", 3, None)
    assert "macroblock row 0, column 0" in record["reason"]


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_build_error_shows_its_file_and_line(run, tmp_path, start, newline):
    lines = ['#include "sad_blocks.cl"', "", "__kernel void mb_sad_calc(void) { nonsense; }"]
    (tmp_path / "my kernel.cl").write_bytes((start + newline.join(lines)).encode())
    record = run("--kernel", tmp_path / "my kernel.cl")
    assert (record["status"], record["exit_status"]) == ("failed", 2)
    assert f"{tmp_path}/my kernel.cl:3:" in record["reason"]
    assert "nonsense" in record["reason"]


def test_warnings_show_only_when_asked_for(executable, run, tmp_path):
    (tmp_path / "other.cl").write_text("#warning careful\n__kernel void other(void) {}\n")
    options = ["--kernel", tmp_path / "other.cl"]
    command = [executable("sad"), *CASE, *options]
    (line,) = subprocess.run(
        command, capture_output=True, text=True, check=False
    ).stderr.splitlines()
    assert "mb_sad_calc; the program needs a __kernel function" in line
    assert "careful" in run(*options, "--build-options", "-Werror")["reason"]


@pytest.mark.parametrize("kind", ["binary", "builtin"])
def test_no_source_is_built_even_for_the_limits(run, exported, tmp_path, kind):
    options = ["--binary", exported / "kernel.bin"] if kind == "binary" else ["--builtin"]
    env = interposed(builtin=exported / "kernel.cl", log=tmp_path / "calls")
    record = run(*options, "--no-cache", env=env)
    assert record["status"] == "pass", record["reason"]
    assert record["kernel_source"]["kind"] == kind
    assert record["kernel_source"]["name"] == (str(options[1]) if kind == "binary" else KERNELS)
    assert record["limit_ms"] is None
    calls = (tmp_path / "calls").read_text().split()
    made = {"binary": "clCreateProgramWithBinary", "builtin": "clCreateProgramWithBuiltInKernels"}
    assert [call for call in calls if call.startswith("clCreateProgram")] == [made[kind]]


def test_a_source_is_no_binary(run, exported):
    record = run("--binary", exported / "kernel.cl")
    assert record["exit_status"] == 65
    assert "kernel.cl is no program binary" in record["reason"]
