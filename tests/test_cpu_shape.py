"""The methods of the filters' CPU shape: where each is chosen, and what only it could get wrong."""

import numpy as np
import pytest

from filter_cases import PASSED, once, outcome
from harness import record_of
from parboil_tools.oracle.filter import Options
from processes import launch


def mirrored(random, taps, sign):
    weights = random.uniform(-1, 2, taps).astype(np.float32) / taps
    return weights + sign * weights[::-1]


@pytest.mark.parametrize(
    ("method", "image_type", "channels", "row", "column"),
    [
        ("march,unrolled=0", "u8", 1, (5, 1), (4, -1)),
        ("march,unrolled=0,tile_vectors=1", "f32", 3, (8, 1), (9, -1)),
        ("march,unrolled=0", "f16", 2, (4, -1), (7, 1)),
        ("march,unrolled=1,block_rows=6", "u8", 1, (5, 1), (4, -1)),
        ("march,unrolled=1,block_rows=4", "f32", 3, (2, 1), (7, 1)),
        ("panel", "u8", 1, (11, 1), (4, -1)),
        ("panel,lanes=8", "f16", 1, (8, -1), (9, 1)),
        ("panel,panel_rows=4,panel_values=128", "f16", 3, (7, 1), (11, -1)),
        ("ring,lanes=16", "f16", 1, (9, 1), (10, -1)),
        ("ring,lanes=8", "f32", 1, (25, 1), (29, -1)),
        ("ring", "u8", 4, (6, -1), (41, 1)),
        ("ring", "u8", 3, (63, -1), (9, 1)),
        ("ring", "f16", 2, (35, 1), (3, 1)),
    ],
)
def test_symmetric_filters_are_folded(agrees, method, image_type, channels, row, column):
    random = np.random.default_rng(4)
    masks = [mirrored(random, *row), mirrored(random, *column)]
    options = Options("reflect", type=image_type, out_type="f32")
    for shape in [(3, 2), (61, 333)]:
        image = random.uniform(0, 255, (*shape, channels)).astype(np.float32)
        image.flat[random.integers(image.size, size=3)] = [np.nan, np.inf, -np.inf]
        chosen = f"shape=cpu,method={method},fold=1"
        agrees("opencl_tuned", image, masks, options, "--settings", chosen)


@pytest.mark.parametrize(
    ("channels", "row"), [(1, (5, 1)), (2, (4, -1)), (3, (5, 1)), (3, (3, -1)), (4, (2, 1))]
)
@pytest.mark.parametrize("method", ["march,tile_vectors=4", "panel"])
def test_bytes_are_folded_into_bytes(agrees, method, channels, row):
    random = np.random.default_rng(6)
    image = random.integers(0, 256, (37, 210, channels), np.uint8)
    masks = [mirrored(random, *row), np.float32([0.1, 0.5, 0.2])]
    chosen = ["--settings", f"shape=cpu,method={method},fold=1"]
    output = agrees("opencl_tuned", image, masks, Options(type="u8"), *chosen)
    assert len(np.unique(output)) > 20


@pytest.mark.parametrize(
    ("image_type", "channels", "width", "border"),
    [
        ("u8", 1, 1051, "constant"),
        ("u8", 1, 513, "nearest"),
        ("u8", 3, 300, "wrap"),
        ("u8", 4, 1024, "mirror"),
        ("f16", 1, 801, "valid"),
        ("f16", 2, 1024, "reflect"),
    ],
)
def test_panels_read_the_image_or_copies_of_it(agrees, image_type, channels, width, border):
    """They copy it at its edges, and everywhere if its rows take 4096 bytes."""
    random = np.random.default_rng(10)
    masks = [np.float32(weights / weights.sum()) for weights in random.random((2, 9))]
    for height in (9, 43):
        image = random.integers(0, 256, (height, width, channels), np.uint8)
        chosen = ["--settings", "shape=cpu,method=panel"]
        output = agrees("opencl_tuned", image, masks, Options(border, type=image_type), *chosen)
        assert len(np.unique(output)) > 20


@pytest.mark.parametrize(
    ("channels", "taps", "border", "settings"),
    [
        (1, 17, "constant", "ring_kib=16"),
        (1, 37, "wrap", "tile_rows=6"),
        (3, 20, "mirror", "tile_rows=3"),
        (4, 13, "valid", "tile_rows=6,ring_kib=32"),
    ],
)
def test_a_row_pass_reads_halves_in_place(agrees, channels, taps, border, settings):
    """It stages them at the image's sides, in the row that it is filling."""
    random = np.random.default_rng(11)
    masks = [np.float32(random.uniform(-1, 2, count)) for count in (taps, 3)]
    chosen = ["--settings", f"shape=cpu,method=ring,lanes=8,in_place=1,{settings}"]
    for width in (40, 1301):
        image = random.uniform(0, 255, (19, width, channels)).astype(np.float32)
        agrees("opencl_tuned", image, masks, Options(border, type="f16"), *chosen)


@pytest.mark.parametrize("first", [0, 2.0**-140, 2.0**-30, -0.3, 2.0**12])
@pytest.mark.parametrize(
    "method",
    [
        "march,unrolled=0,tile_vectors=1",
        "march,unrolled=0,tile_vectors=4",
        "march,unrolled=1",
        "panel",
    ],
)
def test_a_column_may_begin_with_any_weight(agrees, first, method):
    """These methods move that weight into the row, where they can."""
    image = np.random.default_rng(7).uniform(0, 1e-3, (20, 70)).astype(np.float32)
    masks = [np.float32([0.7, 2.0**10, 0.1]), np.float32([first, 0.9, first])]
    chosen = ["--settings", f"shape=cpu,method={method},fold=1"]
    output = agrees("opencl_tuned", image, masks, Options(type="f16"), *chosen)
    assert np.isfinite(output).all()


@pytest.mark.parametrize("border", ["constant", "mirror", "valid"])
@pytest.mark.parametrize("method", ["direct", "march,unrolled=0", "march,unrolled=1"])
def test_blocks_of_rows_cover_any_height(agrees, method, border):
    """Each height leaves another part of a block over."""
    random = np.random.default_rng(9)
    shapes = [(4, 3)] if method == "direct" else [(3,), (4,)]
    masks = [random.uniform(-1, 2, shape).astype(np.float32) for shape in shapes]
    for height in range(4, 10):
        image = random.uniform(0, 255, (height, 200)).astype(np.float32)
        chosen = ["--settings", f"shape=cpu,method={method},items_per_core=1"]
        agrees("opencl_tuned", image, masks, Options(border), *chosen)


@pytest.mark.parametrize("height", [9, 70, 263])
@pytest.mark.parametrize("method", ["direct", "ring"])
def test_shrinking_shares_cover_the_image_in_every_launch(executable, method, height):
    """The lowest shares of a short image are empty."""
    case = ["--impl", "opencl_tuned", "--dataset", f"random:200x{height}", "--mask-size", "3"]
    chosen = ["--settings", f"shape=cpu,method={method},items_per_core=16"]
    record = record_of(executable("conv2d"), *case, *chosen, "--samples", 3, "--no-limit")
    assert record["status"] == "pass", record["reason"]


def test_a_kernel_that_works_only_in_its_first_launch_gets_no_time(executable, tmp_path):
    case = ["--impl", "opencl_tuned", "--dataset", "random:64x64", "--mask-size", "3"]
    case += ["--settings", "shape=cpu,method=direct"]
    launch(executable("conv2d"), "export", *case, "--samples", 1, "-o", tmp_path)
    kernel = tmp_path / "kernel.cl"
    kernel.write_text(kernel.read_text().replace("atomic_xchg(tickets, 0)", ""))
    record = record_of(executable("conv2d"), *case, "--kernel", kernel, "--samples", 3)
    assert (record["status"], record["kernel_ms"]) == ("mismatch", None)


@pytest.mark.parametrize(
    ("name", "image_type", "mask", "expected"),
    [
        ("conv2d", "f32", "9x6", {"method": "direct"}),
        ("conv2d", "f32", "3x7", {"method": "ring"}),
        ("conv2d", "f16", "3", {"method": "direct"}),
        ("conv2d", "u8", "3x4", {"method": "ring"}),
        ("separable-conv", "u8", "4", {"method": "march", "unrolled": "1"}),
        ("separable-conv", "u8", "5", {"method": "panel"}),
        ("separable-conv", "f16", "3x8", {"method": "panel"}),
        ("separable-conv", "f16", "9", {"method": "ring", "tile_rows": "3"}),
        ("separable-conv", "f32", "6", {"method": "ring"}),
    ],
)
def test_eight_lanes_have_their_own_methods(executable, name, image_type, mask, expected):
    case = ["--impl", "opencl_tuned", "--dataset", "random:640x480", "--plan-only"]
    case += ["--type", image_type, "--mask-size", mask, "--settings", "shape=cpu,lanes=8"]
    assert expected.items() <= record_of(executable(name), *case)["settings"].items()


@pytest.mark.parametrize(
    ("image_type", "taps", "method"),
    [("f16", 4, "march"), ("f16", 5, "panel"), ("f16", 11, "panel"), ("u8", 12, "ring")],
)
def test_panels_take_longer_filters_where_they_fold(executable, image_type, taps, method):
    case = ["--impl", "opencl_tuned", "--dataset", "random:640x480", "--plan-only"]
    case += ["--type", image_type, "--mask-size", taps, "--weights", "symmetric"]
    record = record_of(executable("separable-conv"), *case, "--settings", "shape=cpu,lanes=8")
    if "AMD" not in record["device"]["name"]:
        pytest.skip("only AMD's cores fold by default")
    assert record["settings"]["method"] == method


@pytest.mark.parametrize(("width", "copies"), [(1920, 0), (2048, 1), (4099, 1), (4300, 0)])
def test_panels_copy_rows_that_crowd_the_cache(executable, width, copies):
    case = ["--impl", "opencl_tuned", "--dataset", f"random:{width}x40", "--type", "u8"]
    chosen = ["--settings", "shape=cpu,method=panel", "--plan-only"]
    record = record_of(executable("separable-conv"), *case, *chosen)
    assert f"-DALWAYS_COPIES={copies}" in record["build_options"].split()


def test_a_tiny_row_comes_before_a_huge_column(agrees):
    image = np.full((20, 70), 6e4, np.float32)
    masks = [np.full(6, 1e-37, np.float32), np.full(6, 1e34, np.float32)]
    chosen = ["--settings", "shape=cpu,lanes=8"]
    assert np.isfinite(agrees("opencl_tuned", image, masks, Options(type="f16"), *chosen)).all()


def test_whole_weights_give_whole_floats(agrees):
    image = np.random.default_rng(8).integers(0, 256, (20, 70), np.uint8)
    scharr = [np.float32([-1, 0, 1]), np.float32([3, 10, 3])]
    options = Options(type="u8", out_type="f32")
    output = agrees("opencl_tuned", image, scharr, options, "--settings", "shape=cpu,method=march")
    assert (output == output.round()).all()


@pytest.mark.parametrize("method", ["march", "direct"])
def test_prefetching_results_leaves_them_right(executable, method):
    """It begins where an image and its result fill over 16 MiB."""
    case = ("--impl", "opencl_tuned", "--dataset", "random:2100x1100", "--mask-size", 3)
    chosen = ("--settings", f"shape=cpu,method={method},stream=0", "--samples", 1, "--no-limit")
    assert record_of(executable("conv2d"), *case, *chosen)["status"] == "pass"


@pytest.mark.parametrize(("width", "channels"), [(3, 3), (2, 4)])
def test_short_rows_share_converted_halves(agrees, width, channels):
    random = np.random.default_rng(5)
    image = random.uniform(0, 255, (20, 300, channels)).astype(np.float32)
    masks = [random.uniform(-1, 2, taps).astype(np.float32) for taps in (width, 3)]
    chosen = ["--settings", "shape=cpu,method=march,tile_vectors=4"]
    agrees("opencl_tuned", image, masks, Options(type="f16"), *chosen)


@pytest.mark.parametrize("method", ["ring", "march,unrolled=0,tile_vectors=1", "march,unrolled=1"])
def test_folding_does_not_overflow_on_the_largest_floats(agrees, method):
    image = np.full((20, 70), -0.9 * np.finfo(np.float32).max, np.float32)
    blur = np.full(8, 1 / 8)
    chosen = ["--settings", f"shape=cpu,method={method},fold=1"]
    assert np.isfinite(agrees("opencl_tuned", image, [blur, blur], Options(), *chosen)).all()


def test_folding_keeps_the_smallest_weights(agrees):
    image = np.full((20, 70), 1e30, np.float32)
    masks = [np.full(17, 2.0**-149), np.full(17, 2.0**20)]
    chosen = ["--settings", "shape=cpu,method=ring,fold=1"]
    assert agrees("opencl_tuned", image, masks, Options(), *chosen).all()


@pytest.mark.parametrize(
    ("method", "mask"), [("march", 3), ("direct", 4), ("ring", 10), ("fft", 21)]
)
def test_the_cpu_shape_on_many_cores(serve, method, mask):
    """PoCL gets more threads than there are cores."""
    problem = ["--dataset", "random:2100x1300", "--type", "u8", "--mask-size", mask]
    case = once("opencl_tuned", *problem, "--settings", f"shape=cpu,method={method}")
    [record] = serve("conv2d", [case], env={"POCL_MAX_PTHREAD_COUNT": 24})
    assert outcome(record) == PASSED
