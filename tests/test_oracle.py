"""The oracles against naive loops, SciPy, Parboil's own output and the generator's motion."""

import hashlib
import itertools
import os
from pathlib import Path

import numpy as np
import pytest
import scipy.ndimage
import scipy.signal
from hypothesis import given, settings
from hypothesis import strategies as st

from parboil_tools import scenes
from parboil_tools.arrays import read_frame
from parboil_tools.oracle import sad
from parboil_tools.oracle.filter import BORDERS, Options, allowed, convert, filtered

seeds = st.integers(0, 2**16).map(np.random.default_rng)
sides = st.integers(1, 7)


def naive_costs(reference, frame, row, column, search_range):
    height, width = frame.shape
    shapes = [(16, 16), (8, 16), (16, 8), (8, 8), (4, 8), (8, 4), (4, 4)]
    steps = range(-search_range, search_range + 1)

    def pixel(picture, y, x):
        return int(picture[min(max(y, 0), height - 1), min(max(x, 0), width - 1)])

    return [
        {
            (dx, dy): sum(
                abs(pixel(frame, y, x) - pixel(reference, y + dy, x + dx))
                for y in range(top, top + tall)
                for x in range(left, left + wide)
            )
            for dy in steps
            for dx in steps
        }
        for tall, wide in shapes
        for top in range(16 * row, 16 * row + 16, tall)
        for left in range(16 * column, 16 * column + 16, wide)
    ]


def test_sad_table_file_matches_a_naive_loop():
    reference, frame = np.random.default_rng(1).integers(0, 256, (2, 35, 19), np.uint16)
    expected = [12, 0, 0, 0]  # Two u32, as u16.
    for row, column in itertools.product([0, 1, 0, 1, 1, 2], [0, 1]):
        for block in naive_costs(reference, frame, row, column, 1):
            expected += block.values()
    assert sad.table_file(reference, frame, 1) == np.array(expected, "<u2").tobytes()


@pytest.mark.parametrize("levels", [1, 2, 65536], ids=["all tie", "some tie", "16 bits"])
def test_sad_vectors_match_a_naive_loop(levels):
    reference, frame = np.random.default_rng(2).integers(0, levels, (2, 18, 13), np.uint16)
    vectors = sad.vectors(reference, frame, 2)
    assert (vectors.shape, vectors.dtype) == ((2, 1, 41, 3), np.int32)
    for row in range(2):
        for found, costs in zip(
            vectors[row, 0], naive_costs(reference, frame, row, 0, 2), strict=True
        ):
            best = min(costs, key=lambda at, costs=costs: (costs[at], abs(at[0]) + abs(at[1])))
            assert found.tolist() == [*best, costs[best]]


@pytest.mark.parametrize("level", [255, 2047, 2048, 65535])
def test_the_largest_costs_do_not_overflow(level):
    frame = np.full((16, 16), level, np.uint16)
    costs = sad.vectors(np.zeros_like(frame), frame, 1)[0, 0, :, 2]
    assert (costs[0], costs[-1]) == (256 * level, 16 * level)


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("default", "fe3e729d295a1e30b8fc0bc1b0df059befd249242739d5990126a09360face8b"),
        ("large", "72dfb3501a9dcb5d713685c65b4047d37c18e4228daa64cd33b02598378969c6"),
    ],
)
def test_sad_table_file_is_parboils(name, digest):
    datasets = os.environ.get("OUTER_PARBOIL_DATASETS")
    if not datasets:
        pytest.skip("PARBOIL_DATASETS does not point to Parboil's own datasets")
    folder = Path(datasets, "sad", name, "input")
    table = sad.table_file(read_frame(folder / "reference.bin"), read_frame(folder / "frame.bin"))
    assert hashlib.sha256(table).hexdigest() == digest


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_vectors_recover_the_generators_motion(seed):
    scene = scenes.moving_scene(330, 200, seed)
    vectors = sad.vectors(scene.reference, scene.frame, scenes.FASTEST_MOTION)
    motion = scene.motion[scene.known]
    assert len(motion) > scene.known.size / 3
    assert len(np.unique(motion, axis=0)) > 2
    assert np.array_equal(vectors[:12, :20, 0, :2][scene.known], motion)


def naive_index(index, size, border):
    if border == "nearest":
        return min(max(index, 0), size - 1)
    if border == "wrap":
        return index % size
    if border == "reflect":
        return min(index % (2 * size), (-1 - index) % (2 * size))
    period = max(2 * size - 2, 1)
    return min(index % period, -index % period)


def naive_filter(image, mask, border):
    height, width = image.shape[:2]
    output = np.zeros(image.shape)
    for y, x, (v, u) in itertools.product(range(height), range(width), np.ndindex(mask.shape)):
        at = y + v - mask.shape[0] // 2, x + u - mask.shape[1] // 2
        if border != "constant":
            at = naive_index(at[0], height, border), naive_index(at[1], width, border)
        if 0 <= at[0] < height and 0 <= at[1] < width:
            output[y, x] += mask[v, u] * image[at].astype(float)
    return output


@given(seeds, st.tuples(sides, sides, st.integers(1, 4)), st.integers(1, 12), st.integers(1, 12))
@settings(max_examples=25)
@pytest.mark.parametrize("border", BORDERS[:-1])
def test_filter_matches_a_naive_loop_even_under_a_larger_mask(border, random, shape, tall, wide):
    image = random.integers(0, 256, shape, np.uint8)
    mask = random.integers(-9, 10, (tall, wide))
    output = filtered(image, [mask], Options(border, out_type="i32"))
    assert np.array_equal(output, naive_filter(image, mask, border))


@given(seeds, sides, sides)
@settings(max_examples=15)
@pytest.mark.parametrize("border", BORDERS)
def test_filter_matches_scipy(border, random, tall, wide):
    image = random.normal(size=(90, 800)).astype(np.float32)  # More than one strip.
    row, column = (random.integers(-999, 999, taps) / 64 for taps in (wide, tall))
    mask = np.outer(column, row)
    if border == "valid":
        expected = scipy.signal.correlate2d(image.astype(float), mask, "valid")
    else:
        expected = scipy.ndimage.correlate(image.astype(float), mask, mode=border)
    for masks in ([mask], [row, column]):
        np.testing.assert_allclose(filtered(image, masks, Options(border)), expected, 2**-23, 1e-10)


@pytest.mark.parametrize(
    ("dtype", "rounding", "expected"),
    [
        (np.uint8, "nearest", [0, 0, 2, 2, 255, 0, 255]),
        (np.int32, "nearest", [-4, 0, 2, 2, 70000, 0, 2**31 - 1]),
        (np.int32, "amd", [-3, 1, 2, 3, 70000, 0, 2**31 - 1]),
        (np.float16, "amd", [-4, 0.5, 1.5, 2.5, np.inf, np.nan, np.inf]),
    ],
)
def test_rounding_and_saturation(dtype, rounding, expected):
    values = np.array([-4, 0.5, 1.5, 2.5, 70000, np.nan, np.inf])
    np.testing.assert_array_equal(convert(values, dtype, rounding), expected)


def test_type_converts_the_image_first():
    output = filtered(np.array([[1.4, 300]], np.float32), [np.array([[0.6]])], Options(type="u8"))
    assert (output.dtype, output.tolist()) == (np.uint8, [[1, 153]])


def test_a_zero_weight_spreads_nan():
    image = np.ones((5, 5), np.float32)
    image[0, 0] = np.nan
    right = allowed(image, [np.zeros((3, 3))], Options("constant"))
    assert np.argwhere(np.isnan(right.best)).tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert not right.rejects(right.best).any()
    assert right.rejects(np.zeros_like(image)).sum() == 4
    assert right.rejects(np.full_like(image, np.nan)).sum() == 21


@pytest.mark.parametrize(
    ("masks", "taps"), [([np.ones((3, 5))], 15), ([np.ones(5), np.ones(3)], 8)]
)
@pytest.mark.parametrize(("accumulate", "roundoff"), [("f32", 2**-24), ("f16", 2**-11)])
def test_the_bound_is_as_wide_as_defined(masks, taps, accumulate, roundoff):
    image = np.array([[2, -2, 2, -1, -1]] * 3, np.float32)  # The sum is 0, so no rounding helps.
    right = allowed(image, masks, Options("valid", accumulate=accumulate))
    bound = (taps + 8) * roundoff * 24 + taps * 2 * (2**-14 if accumulate == "f16" else 2**-126)
    assert (right.low.item(), right.high.item()) == pytest.approx((-bound, bound), rel=1e-6)


def accumulate_in(dtype, image, mask):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(image, 4, "edge"), image.shape)
    return sum(windows[at].astype(dtype) * dtype(weight) for at, weight in np.ndenumerate(mask))


def test_the_bound_takes_f32_sums_and_rejects_mistakes():
    image = scenes.still(48, 40, 1)
    mask = np.random.default_rng(3).uniform(0.002, 0.02, (9, 9)).astype(np.float32)
    dropped = np.where(mask == mask.min(), 0, mask)
    sums = accumulate_in(np.float32, image, mask)
    floats = allowed(image, [mask], Options())
    integers = allowed(image, [mask], Options(out_type="u8"))

    assert not floats.rejects(sums).any()
    assert not integers.rejects(np.rint(sums)).any()
    assert integers.rejects(np.trunc(sums)).mean() > 0.4
    assert floats.rejects(filtered(image, [mask[::-1, ::-1]], Options())).mean() > 0.9
    assert floats.rejects(filtered(image, [dropped], Options())).all()
    assert floats.rejects(filtered(image, [mask], Options("mirror"))).any()
    assert floats.rejects(accumulate_in(np.float16, image, mask)).mean() > 0.9
