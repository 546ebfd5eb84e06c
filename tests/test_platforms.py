"""The Arm builds and the Oclgrind launcher. `make setup PLATFORM=NAME` installs what they need."""

import json
import shutil

import numpy as np
import pytest

from checkouts import run
from filter_cases import once, saved
from processes import launch

pytestmark = pytest.mark.slow
needs_oclgrind = pytest.mark.skipif(not shutil.which("oclgrind"), reason="needs oclgrind")

# Each edit of sad's opencl_base kernel leaves its result right.
HIDDEN_FAULTS = {
    "Invalid read": "volatile ushort stray = frame[1 << 12];",
    "data race": "__local volatile int shared; shared = get_local_id(0);",
    "ninitialized": "volatile int unset; if (unset) unset = 1;",
}


@pytest.mark.parametrize("benchmark", ["sad", "conv2d", "separable-conv"])
@pytest.mark.parametrize(("platform", "sysroot"), [("aarch64", "arm64"), ("armhf", "armhf")])
def test_host_versions_pass_on_arm(parboil, root, benchmark, platform, sysroot):
    if not (root / "build/sysroots" / sysroot).exists():
        pytest.skip(f"needs `make setup PLATFORM={platform}`")
    for version in ("base", "cpu"):
        result = parboil("run", benchmark, version, "tiny", platform, "--samples", 1, "--json")
        record = json.loads(result.stdout)
        assert (record["status"], record["golden"]) == ("pass", True), result.stderr
        assert record["build"]["platform"] == platform
    assert (
        "libOpenCL.so.1" in run("readelf", "-d", root / f"build/{platform}/bin/{benchmark}").stdout
    )


def run_sad_in_oclgrind(parboil, version, *options):
    return parboil("run", "sad", version, "random:16x16", "oclgrind", *options, "--", "--range", 2)


@needs_oclgrind
@pytest.mark.parametrize("version", ["opencl_base", "opencl_base_tex", "opencl_tuned"])
def test_oclgrind_passes_right_kernels(parboil, version):
    result = run_sad_in_oclgrind(parboil, version)
    assert result.returncode == 0, result.stderr
    assert "Oclgrind Simulator" in result.stdout


@needs_oclgrind
def test_dot_reads_nothing_past_the_image(root, executable, tmp_path):
    """Every sum is a tie, and the last panel ends with the image."""
    inputs = saved(tmp_path, np.ones((6, 64), np.uint8), [np.float32([[0.5], [0], [0]])])
    chosen = ("--border", "valid", "--settings", "shape=cpu,method=dot,panel_rows=4")
    launcher = ("sh", root / "common/platform/oclgrind.sh", executable("conv2d", "default"))
    result = launch(*launcher, *once("opencl_tuned", *inputs, *chosen, "--guard", 0))
    assert result.returncode == 0, result.stderr


@needs_oclgrind
@pytest.mark.parametrize("report", HIDDEN_FAULTS)
def test_oclgrind_fails_a_faulty_kernel_with_a_right_result(parboil, root, tmp_path, report):
    source = (root / "benchmarks/sad/kernels/sad_table.cl").read_text()
    body = source.index("{", source.index("void mb_sad_calc")) + 1
    (tmp_path / "faulty.cl").write_text(source[:body] + HIDDEN_FAULTS[report] + source[body:])
    result = run_sad_in_oclgrind(parboil, "opencl_base", "--kernel", tmp_path / "faulty.cl")
    assert (result.returncode, result.stdout) == (2, "Run failed!\n")
    assert report in result.stderr
