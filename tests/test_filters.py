"""Every version of conv2d and separable-conv, against the NumPy oracle."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from filter_cases import PASSED, VERSIONS, once, outcome
from interposed import interposed
from parboil_tools.oracle.filter import BORDERS, IMAGE_TYPES, ROUNDINGS, TYPES, Options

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
