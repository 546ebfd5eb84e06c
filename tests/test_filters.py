"""Every version of conv2d and separable-conv, against the NumPy oracle."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from filter_cases import PASSED, VERSIONS, benchmark_for, flags, once, outcome, saved
from harness import record_of
from interposed import interposed
from parboil_tools.oracle.filter import BORDERS, IMAGE_TYPES, ROUNDINGS, TYPES, Options, allowed

EVERY_VERSION = [(name, version) for name, versions in VERSIONS.items() for version in versions]
ON_DEVICE = [(name, version) for name, version in EVERY_VERSION if version.startswith("opencl")]
ON_HOST = [pair for pair in EVERY_VERSION if pair not in ON_DEVICE]


@dataclass
class Program:
    """What a kernel is built for. A build takes a second, so each serves several images."""

    options: Options
    channels: int
    mask_width: int
    mask_height: int


def draw_program(random, turn, longest):
    """Successive turns go through all the borders, types and channel counts."""
    options = Options(
        border=BORDERS[turn % len(BORDERS)],
        type=IMAGE_TYPES[(turn + turn // len(BORDERS)) % len(IMAGE_TYPES)],
        out_type=str(random.choice(list(TYPES))),
        rounding=str(random.choice(ROUNDINGS)),
    )
    sides = [int(random.integers(1, random.choice([4, 12, longest]) + 1)) for _ in range(2)]
    return Program(options, 1 + turn % 4, *sides)


def draw_inputs(random, name, program, width, height):
    if program.options.border == "valid":
        width, height = width + program.mask_width - 1, height + program.mask_height - 1
    image = random.uniform(-40, 300, (height, width, program.channels)).astype(np.float32)
    if random.random() < 0.3:
        places = random.integers(image.size, size=4)
        image.flat[places] = [np.nan, np.inf, -np.inf, 3e9]
    tall, wide = program.mask_height, program.mask_width
    shapes = [(tall, wide)] if name == "conv2d" else [(wide,), (tall,)]
    return image, [random.uniform(-2, 4, shape) / np.prod(shape) for shape in shapes]


@pytest.fixture(scope="module")
def agrees(serve, tmp_path_factory):
    """Runs a case, requires that both the C verifier and the oracle accept it, and gives it."""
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


@pytest.mark.parametrize(("name", "version"), ON_HOST)
@settings(max_examples=60)
@given(st.integers(0, 2**32), st.integers(1, 40), st.integers(1, 40))
def test_host_versions_agree_with_the_oracle(agrees, name, version, seed, width, height):
    random = np.random.default_rng(seed)
    program = draw_program(random, seed, 24 if name == "conv2d" else 90)
    agrees(version, *draw_inputs(random, name, program, width, height), program.options)


@pytest.mark.parametrize(
    "turn", [0, 1, *(pytest.param(turn, marks=pytest.mark.slow) for turn in range(2, 6))]
)
@pytest.mark.parametrize(("name", "version"), ON_DEVICE)
def test_opencl_versions_agree_with_the_oracle(agrees, name, version, turn):
    turn += 2 * ON_DEVICE.index((name, version))
    random = np.random.default_rng(turn)
    program = draw_program(random, turn, 24 if name == "conv2d" else 90)
    for width, height in [(1, 1), *random.integers(1, [220, 50], (4, 2))]:
        agrees(version, *draw_inputs(random, name, program, width, height), program.options)


@pytest.mark.parametrize("version", ["cpu", "opencl_tuned"])
@pytest.mark.parametrize(
    "shapes", [[(63, 63)], [(511,), (511,)]], ids=["63x63", "511 taps each way"]
)
def test_the_largest_filters(agrees, version, shapes):
    random = np.random.default_rng(1)
    image = random.random((70, 130), np.float32)
    agrees(version, image, [random.normal(size=shape) for shape in shapes], Options("mirror"))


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
def test_bytes_are_folded_into_bytes(agrees, channels, row):
    random = np.random.default_rng(6)
    image = random.integers(0, 256, (37, 210, channels), np.uint8)
    masks = [mirrored(random, *row), np.float32([0.1, 0.5, 0.2])]
    chosen = ["--settings", "shape=cpu,method=march,tile_vectors=4,fold=1"]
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


@pytest.mark.parametrize(
    ("name", "image_type", "mask", "expected"),
    [
        ("conv2d", "f32", "9x6", {"method": "direct"}),
        ("conv2d", "f32", "3x7", {"method": "ring"}),
        ("conv2d", "f16", "3", {"method": "direct"}),
        ("conv2d", "u8", "3", {"method": "ring"}),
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
    [("f16", 5, "march"), ("f16", 11, "panel"), ("u8", 12, "ring")],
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


def test_random_weights_are_recorded_only_when_chosen(serve):
    """Stored records have no `weights`, and must go on matching their cases."""
    case = once("opencl_tuned", "--dataset", "random:90x70", "--settings", "shape=cpu")
    plain, symmetric = serve("separable-conv", [case, [*case, "--weights", "symmetric"]])
    assert outcome(plain) == outcome(symmetric) == PASSED
    assert ("weights" in plain["options"], "fold" in plain["settings"]) == (False, False)
    assert (symmetric["options"]["weights"], "fold" in symmetric["settings"]) == ("symmetric", True)


def hard_for_transforms(random):
    """Images where some windows hold far less than the patch around them, or spoil it."""
    noise = random.uniform(1, 2, (150, 260)).astype(np.float32)
    half_black, faint, spoilt = noise.copy(), noise * 1e-20, noise.copy()
    half_black[:, 100:] = 0
    faint[70, 30] = 1e20
    spoilt[20, 20], spoilt[140, 250] = np.nan, np.inf
    fading = noise * np.float32(0.8) ** np.arange(260, dtype=np.float32)
    return [noise, half_black, faint, spoilt, fading, noise * 0]


@pytest.mark.parametrize(
    ("shape", "out_type"),
    [
        ("cpu", "f32"),
        ("cpu", "i32"),
        ("gpu", "f32"),
        pytest.param("gpu", "i32", marks=pytest.mark.slow),
    ],
)
def test_fourier_transforms_keep_the_bound(agrees, shape, out_type):
    random = np.random.default_rng(3)
    mask = random.normal(size=(14, 19))
    for image in hard_for_transforms(random):
        chosen = ["--settings", f"shape={shape},method=fft"]
        agrees("opencl_tuned", image, [mask], Options("reflect", out_type=out_type), *chosen)


@pytest.mark.parametrize("border", BORDERS)
def test_separable_agrees_with_conv2d_on_the_product_mask(agrees, border):
    """Small whole numbers make both exact, so the results must be equal."""
    random = np.random.default_rng(2)
    image = random.integers(256, size=(23, 31, 3), dtype=np.uint8)
    row, column = random.integers(-9, 10, 7), random.integers(-9, 10, 4)
    options = Options(border, out_type="i32")
    whole = agrees("cpu", image, [np.outer(column, row)], options)
    assert np.array_equal(agrees("cpu", image, [row, column], options), whole)


@pytest.mark.parametrize("version", ["base", "cpu", "opencl_base", "opencl_tuned"])
@pytest.mark.parametrize(
    ("out_type", "rounding", "expected"),
    [
        ("u8", "nearest", [0, 0, 0, 2, 2, 255, 255, 0, 0]),
        pytest.param("u8", "amd", [0, 0, 1, 2, 3, 255, 255, 0, 0], marks=pytest.mark.slow),
        ("i32", "amd", [-3, 0, 1, 2, 3, 300, 2**31 - 1, -(2**31), 0]),
    ],
)
def test_ties_saturation_and_nan(agrees, version, out_type, rounding, expected):
    """The bound lets a tie go either way, so these are checked exactly."""
    image = np.float32([[-4, -0.5, 0.5, 1.5, 2.5, 300, 3e9, -np.inf, np.nan]])
    options = Options(out_type=out_type, rounding=rounding)
    assert agrees(version, image, [np.ones((1, 1))], options).tolist() == [expected]


def test_every_half_survives_a_round_trip(agrees):
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16).reshape(256, 256)
    floats = agrees("cpu", halves, [np.ones((1, 1))], Options(out_type="f32"))
    assert np.array_equal(floats, halves, equal_nan=True)
    with np.errstate(over="ignore", invalid="ignore"):
        ties = (floats + np.roll(floats, 1)) / 2
        expected = ties.astype(np.float16)
    rounded = agrees("cpu", ties, [np.ones((1, 1))], Options(out_type="f16"))
    assert np.array_equal(rounded, expected, equal_nan=True)


@pytest.mark.parametrize(
    ("name", "version", "chosen"),
    [
        ("conv2d", "opencl_vector", "vector=16,storage=image,unroll=all,partial_sums=4"),
        ("conv2d", "opencl_vector", "vector=1,unroll=none,partial_sums=2,local_width=0"),
        (
            "conv2d",
            "opencl_tuned",
            "shape=cpu,method=ring,lanes=4,tile_rows=6,ring_kib=16,stream=1",
        ),
        (
            "separable-conv",
            "opencl_tuned",
            "shape=cpu,method=ring,lanes=16,tile_rows=1,items_per_core=8",
        ),
        ("conv2d", "opencl_tuned", "shape=cpu,method=march,lanes=8,tile_vectors=1,block_rows=4"),
        ("conv2d", "opencl_tuned", "shape=cpu,method=direct,lanes=4,tile_rows=6,stream=1"),
        ("conv2d", "opencl_tuned", "shape=cpu,method=fft,lanes=4"),
        ("separable-conv", "opencl_tuned", "shape=cpu,method=march,stream=1,items_per_core=8"),
        ("separable-conv", "opencl_tuned", "shape=cpu,method=panel,lanes=4,items_per_core=16"),
    ],
)
def test_other_settings(serve, name, version, chosen):
    problem = ["--dataset", "random:301x47", "--channels", 4, "--type", "u8", "--mask-size", "5x4"]
    [record] = serve(name, [once(version, *problem, "--settings", chosen)])
    assert outcome(record) == PASSED


@pytest.mark.parametrize(
    "border", ["wrap", *(pytest.param(name, marks=pytest.mark.slow) for name in BORDERS[:4:3])]
)
@pytest.mark.parametrize(
    ("name", "version"), [("conv2d", "opencl_tuned"), ("separable-conv", "opencl_base")]
)
def test_bands_join_up(serve, tmp_path, name, version, border):
    problem = ["--dataset", "random:200x900", "--mask-size", "3x10", "--border", border]
    options = ["--settings", "shape=cpu,ring_kib=16"] if version == "opencl_tuned" else []
    banded = once(version, *problem, *options, "-o", tmp_path / "banded.npy")
    [record] = serve(name, [banded], env=interposed(buffer=128 << 10))
    assert outcome(record) == PASSED
    assert record["bands"] > 4
    serve(name, [once("cpu", *problem, "-o", tmp_path / "whole.npy")])
    assert np.allclose(np.load(tmp_path / "banded.npy"), np.load(tmp_path / "whole.npy"), atol=1e-3)


@pytest.mark.parametrize(
    ("method", "mask"), [("march", 3), ("direct", 4), ("ring", 10), ("fft", 21)]
)
def test_the_cpu_shape_on_many_cores(serve, method, mask):
    """PoCL gets more threads than there are cores."""
    problem = ["--dataset", "random:2100x1300", "--type", "u8", "--mask-size", mask]
    case = once("opencl_tuned", *problem, "--settings", f"shape=cpu,method={method}")
    [record] = serve("conv2d", [case], env={"POCL_MAX_PTHREAD_COUNT": 24})
    assert outcome(record) == PASSED


def shipped():
    for name, version in EVERY_VERSION:
        others = ["amd-sobel3", "amd-sobel5", *(["nexus5"] if name == "conv2d" else [])]
        for dataset in ["tiny", "default", *others]:
            quick = dataset == "default" or version == "cpu"
            yield pytest.param(name, version, dataset, marks=[] if quick else pytest.mark.slow)


@pytest.mark.parametrize(("name", "version", "dataset"), list(shipped()))
def test_shipped_datasets_pass(serve, root, name, version, dataset):
    golden = root / "benchmarks" / name / "golden" / f"{dataset}.npy"
    case = once(version, "--dataset", root / "datasets" / name / dataset, "--golden", golden)
    [record] = serve(name, [case])
    assert outcome(record) == PASSED
    assert record["golden"]


@pytest.mark.parametrize("name", VERSIONS)
@pytest.mark.parametrize("size", ["1", "3", "31"])
def test_random_u8_results_are_mostly_unsaturated(serve, tmp_path, name, size):
    problem = ["--dataset", "random:99x99", "--type", "u8", "--mask-size", size]
    for seed in range(1, 6):
        serve(name, [once("cpu", *problem, "--seed", seed, "-o", tmp_path / "out.npy")])
        assert np.isin(np.load(tmp_path / "out.npy"), [0, 255]).mean() < 0.2


@pytest.mark.parametrize("name", VERSIONS)
@pytest.mark.parametrize("pattern", ["noise", "flat", "extreme", "special"])
@pytest.mark.parametrize("accumulate", ["f32", "f16"])
def test_every_pattern_can_meet_the_bound(serve, name, pattern, accumulate):
    problem = ["--dataset", "random:50x40", "--pattern", pattern, "--accumulate", accumulate]
    cases = [
        once("base", *problem, "--type", image_type, "--out-type", out_type, "--mask-size", size)
        for image_type in IMAGE_TYPES
        for out_type in TYPES
        for size in ("2", "7x3")
    ]
    assert {outcome(record) for record in serve(name, cases)} == {PASSED}
