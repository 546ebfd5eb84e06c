"""Every version of sad gives the right answer."""

import hashlib
import io
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parboil_tools import scenes
from sad_cases import (
    VECTOR_VERSIONS,
    VERSIONS,
    frame_arguments,
    noise_pair,
    oracle_file,
    output_of,
    run_once,
)

slow = pytest.mark.slow
PARBOIL_DIGESTS = {
    "default": "fe3e729d295a1e30b8fc0bc1b0df059befd249242739d5990126a09360face8b",
    "large": "72dfb3501a9dcb5d713685c65b4047d37c18e4228daa64cd33b02598378969c6",
}
SMALL_BUFFERS = {"POCL_MEMORY_LIMIT": 1}


@st.composite
def pictures(draw, white):
    """Two pictures of any size. Black and white ones have many ties and the largest costs."""
    shape = (2, draw(st.integers(1, 70)), draw(st.integers(1, 90)))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    if draw(st.booleans()):
        pair = random.integers(0, white + 1, shape)
    else:
        shares = draw(st.sampled_from([(0.02, 0.02), (0.3, 0), (0, 1), (1, 0.01)]))
        pair = white * (random.random(shape) < np.reshape(shares, (2, 1, 1)))
    return pair.astype(np.uint16)


def tuned(mode, search_range, white, chosen, marks=()):
    name = f"opencl_tuned-{mode}-{search_range}-{white}-{chosen}"
    words = ["--impl", "opencl_tuned", "--settings", chosen]
    return pytest.param(words, mode, search_range, white, id=name, marks=marks)


def plain(version, mode, search_range, white, marks=()):
    name = f"{version}-{mode}-{search_range}-{white}"
    return pytest.param(["--impl", version], mode, search_range, white, id=name, marks=marks)


# The range is built into a kernel, so each row here costs one build and serves many pictures.
# Eight lanes take the portable code on a CPU without AVX-512.
@pytest.mark.parametrize(
    ("version", "mode", "search_range", "white"),
    [
        *[plain(version, "table", 3, 255) for version in VERSIONS],
        *[plain(version, "vectors", 3, 255) for version in VECTOR_VERSIONS],
        *[plain(version, "vectors", 3, 65535) for version in VECTOR_VERSIONS],
        *[plain("cpu", mode, reach, 255) for mode in ("table", "vectors") for reach in (1, 20)],
        tuned("table", 5, 255, "shape=cpu,lanes=2,window_rows=4,streaming=1"),
        tuned("vectors", 2, 255, "shape=cpu,lanes=2,batches=2"),
        tuned("table", 2, 255, "shape=cpu,streaming=0,prefetches=2"),
        tuned("table", 3, 255, "shape=gpu"),
        tuned("vectors", 3, 255, "shape=gpu"),
        tuned("table", 1, 255, "shape=cpu,lanes=8", slow),
        tuned("vectors", 6, 255, "shape=cpu,lanes=8,window_rows=4", slow),
        tuned("vectors", 17, 255, "shape=cpu,lanes=2", slow),
        tuned("vectors", 9, 65535, "shape=cpu,lanes=2,window_rows=4", slow),
        tuned("vectors", 9, 65535, "shape=gpu", slow),
    ],
)
@settings(max_examples=15)
@given(data=st.data())
def test_output_is_the_oracles(serve, tmp_path_factory, version, mode, search_range, white, data):
    folder = tmp_path_factory.mktemp("sad")
    reference, frame = data.draw(pictures(white))
    frame[-1, -1] = white
    options = [*version, "--mode", mode, "--range", search_range]
    output = output_of(serve, folder, *frame_arguments(folder, reference, frame), *options)
    assert output == oracle_file(reference, frame, mode, search_range)


@slow
@pytest.mark.parametrize("mode", ["table", "vectors"])
@pytest.mark.parametrize("version", ["base", "cpu", "opencl_base", "opencl_tuned"])
def test_largest_range(serve, tmp_path, version, mode):
    reference, frame = noise_pair(70, 20, levels=2)
    options = ["--impl", version, "--mode", mode, "--range", 64]
    output = output_of(serve, tmp_path, *frame_arguments(tmp_path, reference, frame), *options)
    assert output == oracle_file(reference, frame, mode, 64)


@pytest.mark.parametrize("name", ["default", pytest.param("large", marks=slow)])
@pytest.mark.parametrize("version", VERSIONS)
def test_output_is_parboils(serve, tmp_path, version, name):
    datasets = os.environ.get("OUTER_PARBOIL_DATASETS")
    if not datasets or not Path(datasets, "sad", name).is_dir():
        pytest.skip("PARBOIL_DATASETS does not name Parboil's datasets")
    folder = Path(datasets, "sad", name).resolve()
    output = output_of(serve, tmp_path, "--impl", version, "--dataset", folder)
    assert hashlib.sha256(output).hexdigest() == PARBOIL_DIGESTS[name]


@pytest.mark.parametrize("version", VERSIONS)
def test_shipped_dataset_agrees_with_its_golden(serve, root, version):
    golden = ["--golden", root / "benchmarks/sad/golden/default.bin"]
    record = run_once(serve, "--impl", version, "--dataset", root / "datasets/sad/default", *golden)
    assert (record["status"], record["golden"]) == ("pass", True)


def vectors_of(serve, folder, *arguments):
    return np.load(io.BytesIO(output_of(serve, folder, *arguments, "--mode", "vectors")))


@pytest.mark.parametrize("version", VECTOR_VERSIONS)
def test_known_motion_is_recovered(serve, tmp_path, version):
    scene = scenes.moving_scene(176, 144, seed=5)
    inputs = frame_arguments(tmp_path, scene.reference, scene.frame)
    found = vectors_of(serve, tmp_path, *inputs, "--impl", version)[:, :, 0, :2]
    assert len(np.unique(scene.motion[scene.known], axis=0)) > 1
    assert np.array_equal(found[scene.known], scene.motion[scene.known])


@pytest.mark.parametrize("version", VECTOR_VERSIONS)
def test_flat_frames_do_not_move(serve, tmp_path, version):
    flat = ["--dataset", "random:50x40", "--pattern", "flat"]
    vectors = vectors_of(serve, tmp_path, *flat, "--impl", version)
    assert vectors.shape == (3, 4, 41, 3)
    assert not vectors.any()


@pytest.mark.parametrize("version", VECTOR_VERSIONS)
@pytest.mark.parametrize(("axes", "first"), [((1, 1), (0, -1)), ((0, 1), (-1, 0))])
def test_equally_near_offsets_go_to_the_first(serve, tmp_path, version, axes, first):
    """Against its negative, a checkerboard matches one step away on all four sides, and vertical
    stripes to the left and right."""
    reference = np.tensordot(axes, np.indices((48, 48)), 1) % 2
    inputs = frame_arguments(tmp_path, reference, 1 - reference)
    middle = vectors_of(serve, tmp_path, *inputs, "--impl", version)[1, 1]
    assert (middle == (*first, 0)).all()


@pytest.mark.parametrize("depth", [1, 8, 16])
def test_extreme_pattern_reaches_the_largest_cost(serve, tmp_path, depth):
    extreme = ["--dataset", "random:16x16", "--pattern", "extreme", "--depth", depth]
    vectors = vectors_of(serve, tmp_path, *extreme, "--impl", "cpu")
    assert vectors[0, 0, 0, 2] == 256 * (2**depth - 1)


def test_random_pixels_follow_the_seed(serve, tmp_path):
    case = ["--impl", "cpu", "--dataset", "random:40x24", "--range", 1]
    one, again, other = (output_of(serve, tmp_path, *case, "--seed", seed) for seed in (1, 1, 2))
    assert one == again != other


@pytest.mark.parametrize(
    "case",
    [
        ["--dataset", "random:1270x710"],
        pytest.param(["--dataset", "random:16400x8200", "--mode=vectors", "--range=3"], marks=slow),
    ],
    ids=["table", "vectors"],
)
def test_bands_make_the_same_file(serve, tmp_path, case):
    path = tmp_path / "banded"
    record = run_once(serve, *case, "--impl", "opencl_tuned", "-o", path, env=SMALL_BUFFERS)
    assert record["status"] == "pass", record["reason"]
    if record["device"]["platform"] != "Portable Computing Language":
        pytest.skip("only PoCL can be told to shrink its buffers")
    assert record["bands"] > 1
    assert path.read_bytes() == output_of(serve, tmp_path, *case, "--impl", "cpu")
    assert run_once(serve, *case, "--impl", "opencl_base", env=SMALL_BUFFERS)["exit_status"] == 77


def test_base_kernels_have_parboils_interface(serve):
    record = run_once(serve, "--dataset", "random:176x144", "--build-options=-cl-std=CL1.1")
    assert record["status"] == "pass", record["reason"]
    assert [(each["kernel"], each["global"], each["local"]) for each in record["launches"]] == [
        ("mb_sad_calc", [61 * 44, 36], [61, 1]),
        ("larger_sad_calc_8", [32 * 11, 4 * 9], [32, 4]),
        ("larger_sad_calc_16", [32 * 11, 9], [32, 1]),
    ]
    defines = (
        "MAX_POS=1089 MAX_POS_PADDED=1096 POS_PER_THREAD=18 CEIL_POS=61 THREADS_W=1 THREADS_H=1 "
        "SEARCH_RANGE=16 SEARCH_DIMENSION=33"
    )
    assert {f"-D{define}" for define in defines.split()} <= set(record["build_options"].split())
