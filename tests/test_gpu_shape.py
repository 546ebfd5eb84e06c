"""The GPU kernels' portable bodies, on whichever device is here. The harness verifies each result.

The images are large enough for tiles inside them as well as at their edges.
"""

import numpy as np
import pytest

from filter_cases import PASSED, once, outcome
from interposed import interposed


def filter_case(size, mask, settings, *options):
    arguments = once("opencl_tuned", "--settings", settings)
    return [*arguments, "--dataset", f"random:{size}", "--mask-size", mask, *options]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("benchmark_name", "size", "mask", "method", "options"),
    [
        ("conv2d", "701x23", "3", "march,stride=8", "--type u8 --border wrap"),
        ("conv2d", "150x110", "11x6", "tile", "--type f16 --channels 3 --border constant"),
        ("conv2d", "203x150", "17x7", "matrix", "--type u8 --out-type i32 --rounding amd"),
        ("separable-conv", "200x110", "13x9", "fused", "--pattern special --border mirror"),
        ("conv2d", "470x250", "30x9", "fft", "--channels 2 --border reflect"),
        slow("conv2d", "300x90", "7x63", "fft,lines=4", "--pattern special --type f16"),
        slow("conv2d", "400x20", "4x5", "march", "--type f16 --border valid"),
        slow("conv2d", "90x80", "63", "tile", "--channels 4 --border reflect"),
        slow("separable-conv", "402x21", "3x2", "march", "--channels 2 --out-type u8"),
        slow("separable-conv", "700x40", "70x511", "tile", "--type u8"),
    ],
)
def test_each_method_is_right(serve, benchmark_name, size, mask, method, options):
    case = filter_case(size, mask, f"shape=gpu,method={method}", *options.split())
    [record] = serve(benchmark_name, [case])
    assert outcome(record) == PASSED


@pytest.mark.slow
def test_tiles_stay_within_their_band(serve):
    case = filter_case("300x700", "9", "shape=gpu,method=tile", "--border", "wrap")
    [record] = serve("conv2d", [case], env=interposed(buffer=256 << 10))
    assert record["status"] == "pass"
    assert record["bands"] > 3


@pytest.mark.parametrize(
    ("image_type", "weight", "options", "offered"),
    [
        ("u1", 4000, [], True),
        ("u1", 5000, [], False),
        ("u1", 1, ["--out-type", "f32"], False),
        ("f2", 1, ["--out-type", "u8"], False),
    ],
)
def test_matrix_units_only_where_the_bound_holds(
    serve, tmp_path, image_type, weight, options, offered
):
    np.save(tmp_path / "image.npy", np.ones((20, 20), image_type))
    np.save(tmp_path / "mask.npy", np.full((9, 9), weight))
    case = ["--impl", "opencl_tuned", "--plan-only", "--settings", "shape=gpu,method=matrix"]
    inputs = f"{tmp_path}/image.npy,{tmp_path}/mask.npy"
    [record] = serve("conv2d", [[*case, "-i", inputs, *options]])
    assert ("method=matrix cannot run" not in record["reason"]) == offered


@pytest.mark.parametrize(
    "options",
    [
        "--range 7",
        "--mode vectors --pattern flat",
        slow("--range 64"),
        slow("--mode vectors --depth 16 --range 20"),
    ],
)
def test_sad_is_right(serve, options):
    case = once("opencl_tuned", "--settings", "shape=gpu")
    [record] = serve("sad", [[*case, "--dataset", "random:50x35", *options.split()]])
    assert outcome(record) == PASSED


def test_the_cpu_shape_takes_over_where_two_passes_cannot_fit(serve):
    case = ["--impl", "opencl_tuned", "--plan-only", "--dataset", "random:32768x600"]
    options = ["--type", "u8", "--channels", 4, "--mask-size", "3x511"]
    env = interposed(gpu=1, buffer=128 << 20)
    [record] = serve("separable-conv", [[*case, *options]], env=env)
    assert (record["reason"], record["settings"]["shape"]) == ("--plan-only", "cpu")
