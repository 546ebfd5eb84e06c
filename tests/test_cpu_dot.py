"""The CPU shape's method `dot`, whose rounded weights must not show in any result."""

import platform

import numpy as np
import pytest

from filter_cases import PASSED, once, outcome, saved
from parboil_tools.oracle.filter import Options

DOT = "shape=cpu,method=dot"


def noise(*shape):
    return np.random.default_rng(11).integers(0, 256, shape, np.uint8)


def arbitrary(height, width):
    """Weights of both signs, whose sums saturate at both ends now and then."""
    weights = np.random.default_rng(12).normal(size=(height, width))
    return np.float32((weights - weights.mean()) / np.sqrt(weights.size) + 1 / weights.size)


@pytest.mark.parametrize(
    ("height", "width", "channels", "border", "settings"),
    [
        (2, 1, 1, "constant", "lanes=8"),
        (3, 3, 1, "nearest", "lanes=8,panel_rows=4,panel_pixels=64"),
        (4, 9, 2, "wrap", "lanes=8,panel_pixels=128"),
        (5, 5, 3, "reflect", "lanes=8,items_per_core=16"),
        (9, 6, 4, "valid", "lanes=8,panel_rows=12"),
        (31, 9, 1, "mirror", "lanes=8"),
        (7, 5, 3, "constant", "lanes=4,panel_pixels=64"),
        (6, 17, 1, "wrap", "lanes=16,panel_pixels=128"),
    ],
)
def test_any_mask_and_image(agrees, height, width, channels, border, settings):
    for shape in [(height, width), (53, 421), (54, 421)]:
        image, masks = noise(*shape, channels), [arbitrary(height, width)]
        output = agrees(
            "opencl_tuned", image, masks, Options(border), "--settings", f"{DOT},{settings}"
        )
    assert len(np.unique(output)) > 200


@pytest.mark.parametrize("rounding", ["nearest", "amd"])
def test_ties_are_rounded_as_asked(agrees, rounding):
    """The bound would allow either neighbour."""
    image, mask = noise(40, 200), np.float32([[0.25, 0.5], [0.5, -0.25]])
    options = Options("valid", rounding=rounding)
    output = agrees("opencl_tuned", image, [mask], options, "--settings", DOT)
    windows = np.lib.stride_tricks.sliding_window_view(image, mask.shape)
    sums = (windows * mask).sum((2, 3))
    expected = np.rint(sums) if rounding == "nearest" else np.trunc(sums + 0.5)
    assert (output == expected.clip(0, 255)).all()


@pytest.mark.parametrize("sign", [1, -1])
def test_weights_that_all_round_the_same_way(agrees, sign):
    """Bright pixels then move the sums nearly as far as any can."""
    mask = np.full((5, 5), 0.02, np.float32)
    mask[2, 2] = 0.4
    step = 2.0**-16
    mask = np.float32((np.rint(mask / step) + sign * 0.49) * step)
    image = noise(60, 300) | 0xF0
    agrees("opencl_tuned", image, [mask], Options(), "--settings", DOT)


@pytest.mark.parametrize(
    "column", [[0.9, -0.9, 0.9], [100, 0, -99], [1e-9, 1e-30, 1e-42], [0, 0, 0], [1, 1e-7, -1e-7]]
)
def test_weights_of_any_size(agrees, column):
    """The first column's differences are twice as large as its weights."""
    mask = np.float32([column, [0, 0, 0]]).T
    agrees("opencl_tuned", noise(30, 150), [mask], Options(), "--settings", DOT)


def test_carries_from_a_neighbour_are_allowed_for(agrees):
    """The 70 leaves the weights 8 bits after the point, so a few carries cross a boundary."""
    image = np.uint8([[0] * 64, [126] * 64])
    mask = np.float32([[70, 0, 0, 0, 0, 0, 0], [1, -1, 1, -1, 1, -1, 1 + 1 / 256]])
    output = agrees("opencl_tuned", image, [mask], Options("valid"), "--settings", DOT)
    assert (output == 126).all()


def test_large_sums_saturate(agrees):
    image, mask = np.full((40, 64), 255, np.uint8), np.full((31, 31), 2**-5, np.float32)
    assert (agrees("opencl_tuned", image, [mask], Options(), "--settings", DOT) == 255).all()


def test_every_band_gets_the_same_method(serve):
    """The last has 63 rows, which would be too few for an image."""
    problem = ["--dataset", "random:640x127", "--type", "u8", "--mask-size", 7, "--band-rows", 64]
    [whole] = serve("conv2d", [once("opencl_tuned", *problem, "--plan-only")])
    chosen = ",".join(f"{name}={x}" for name, x in whole["settings"].items() if name != "method")
    [record] = serve("conv2d", [once("opencl_tuned", *problem, "--settings", chosen)])
    assert outcome(record) == PASSED


@pytest.fixture
def planned(serve, tmp_path):
    def plan(image, mask, settings):
        case = once("opencl_tuned", *saved(tmp_path, image, [np.float32(mask)]), "--plan-only")
        [record] = serve("conv2d", [[*case, "--settings", settings]])
        return record

    return plan


@pytest.mark.parametrize("mask", [[[200, 0], [0, 0]], np.full((9, 9), 33.3), [[0.5, 0.5]]])
def test_masks_that_do_not_fit_are_skipped(planned, mask):
    assert "method=dot cannot run" in planned(noise(20, 20), mask, DOT)["reason"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs AVX2")
@pytest.mark.parametrize(
    ("mask", "channels", "method"),
    [
        (np.full((3, 3), 1 / 9), 1, "dot"),
        (np.full((5, 5), 1 / 25), 3, "ring"),
        (np.full((7, 7), 1 / 49), 3, "dot"),
        (np.outer([1, 2, 1], [1, 2, 1]) / 16, 1, "ring"),
        (np.outer([0.1, 0.2, 0.4, 0.2, 0.1], np.ones(5)), 1, "ring"),
        (arbitrary(5, 5) / 2, 1, "ring"),
    ],
)
def test_it_is_built_in_where_few_sums_are_in_doubt(planned, mask, channels, method):
    """The last three masks give many ties; the very last only in flat areas."""
    record = planned(noise(480, 640, channels), mask, "shape=cpu,lanes=8")
    assert record["settings"]["method"] == method
