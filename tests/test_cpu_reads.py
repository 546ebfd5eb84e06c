"""The CPU shape reads nothing outside the image. Oclgrind cannot tell, as it runs no x86 code."""

import pytest

from filter_cases import PASSED, once, outcome
from interposed import interposed

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("border", ["valid", "nearest"])
@pytest.mark.parametrize(
    ("name", "method", "image_type", "channels", "taps"),
    [
        ("separable-conv", "panel", "u8", 1, 9),
        ("separable-conv", "panel", "f16", 3, 9),
        ("separable-conv", "ring,lanes=8,in_place=1", "f16", 1, 17),
        ("separable-conv", "ring", "f32", 1, 9),
        ("separable-conv", "ring", "u8", 4, 13),
        ("separable-conv", "march", "u8", 1, 5),
        ("conv2d", "direct", "f32", 1, 5),
        ("conv2d", "ring", "f16", 1, 5),
        ("conv2d", "fft", "f32", 1, 17),
        ("conv2d", "dot", "u8", 1, 5),
    ],
)
def test_reads_stay_inside_the_image(serve, name, method, image_type, channels, taps, border):
    """With `valid`, the last block ends on the last row. Some widths end a tile at its end."""
    height = 47 + taps
    options = ["--type", image_type, "--channels", channels, "--mask-size", taps, "--no-limit"]
    options += ["--border", border, "--settings", f"shape=cpu,method={method},items_per_core=1"]
    widths = [*range(576, 576 + 36), 767 + taps]
    cases = [once("opencl_tuned", "--dataset", f"random:{w}x{height}", *options) for w in widths]
    for side in ("before", "after"):
        for record in serve(name, cases, env=interposed(fence=side)):
            assert outcome(record) == PASSED
