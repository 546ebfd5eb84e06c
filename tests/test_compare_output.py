"""`compare-output`, and the pictures that it and `picture` draw."""

import resource
import shutil
import sys

import numpy as np
import pytest
from PIL import Image

from parboil_tools import drawing
from parboil_tools.arrays import read_frame
from parboil_tools.oracle import sad
from parboil_tools.oracle.filter import Options, filtered
from processes import launch
from python_tools import tool


@pytest.fixture
def compare(root, tmp_path):
    """Compares an array or bytes with a shipped dataset."""

    def run(benchmark, dataset, output, *options):
        path = tmp_path / "output.npy"
        if isinstance(output, bytes):
            path.write_bytes(output)
        else:
            np.save(path, output)
        folder = root / "datasets" / benchmark / dataset
        return tool("compare-output", benchmark, folder, path, *options)

    return run


@pytest.fixture(scope="module")
def table(root):
    return (root / "benchmarks/sad/golden/default.bin").read_bytes()


@pytest.fixture(scope="module")
def vectors(root):
    folder = root / "datasets/sad/default/input"
    return sad.vectors(read_frame(folder / "reference.bin"), read_frame(folder / "frame.bin"))


def golden(root, name, benchmark="conv2d"):
    return np.load(root / "benchmarks" / benchmark / "golden" / f"{name}.npy")


def red_pixels(path):
    return np.argwhere((np.asarray(Image.open(path)) == (255, 0, 0)).all(axis=2))


def test_one_wrong_cost_is_placed(compare, table):
    assert compare("sad", "default", table) == (0, "All 2946834 values agree\nPass\n")
    costs = np.frombuffer(table, "<u2", offset=8).reshape(6, 11, 41, 33, 33).copy()
    costs[4, 7, 2, 16 - 3, 16 + 5] += 9
    status, text = compare("sad", "default", table[:8] + costs.tobytes())
    assert (status, text.splitlines()[-1]) == (3, "Mismatch")
    assert "1 of 2946834 values differ" in text
    assert "row 7, column 7, block 2 (8 high, 16 wide, at x 0, y 8), dx 5, dy -3" in text
    assert "largest difference is 9," in text


@pytest.mark.parametrize("length", [0, 5, 8, 1000, -2])
def test_a_table_cut_short_is_a_mismatch(compare, table, length):
    status, text = compare("sad", "default", table[:length])
    assert (status, f"holds {len(table[:length])} bytes" in text) == (3, True)


def test_vectors_are_judged_without_the_tables_golden(root, compare, vectors, tmp_path):
    options = ("--golden", root / "benchmarks/sad/golden/default.bin", "--", "--mode", "vectors")
    assert compare("sad", "default", vectors, *options).status == 0
    assert "add --mode vectors" in compare("sad", "default", vectors).text
    wrong = vectors.copy()
    wrong[2, 3, 40, 1] += 1
    status, text = compare("sad", "default", wrong, *options, "--picture", tmp_path / "d.png")
    assert (status, "row 2, column 3, block 40" in text) == (3, True)
    assert np.unique(red_pixels(tmp_path / "d.png") // (5 * 16), axis=0).tolist() == [[2, 3]]


@pytest.mark.parametrize("benchmark", ["conv2d", "separable-conv"])
def test_a_filter_may_be_off_by_its_bound_and_no_more(root, compare, benchmark, tmp_path):
    output = np.nextafter(golden(root, "default", benchmark), np.float32(0))
    assert compare(benchmark, "default", np.asfortranarray(output, ">f4")).status == 0
    output[300, 20] += 0.01
    status, text = compare(benchmark, "default", output, "--picture", tmp_path / "d.png")
    assert (status, "1 of 262144 values differ, within x 20 to 20, y 300" in text) == (3, True)
    assert np.unique(red_pixels(tmp_path / "d.png") // 2, axis=0).tolist() == [[300, 20]]


def test_options_override_the_datasets_parameters(root, compare):
    inputs = root / "datasets/conv2d/amd-sobel3/input"
    image, mask = np.load(inputs / "image.npy"), np.load(inputs / "mask.npy")
    nearest = filtered(image, [mask], Options("constant", out_type="i32"))
    assert compare("conv2d", "amd-sobel3", golden(root, "amd-sobel3")).status == 0
    assert compare("conv2d", "amd-sobel3", nearest).status == 3
    assert compare("conv2d", "amd-sobel3", nearest, "--rounding", "nearest").status == 0
    assert compare("conv2d", "amd-sobel3", nearest, "--range", "8").status == 64


def test_another_shape_or_type_is_a_mismatch(root, compare):
    output = golden(root, "tiny")
    assert compare("conv2d", "tiny", output[..., None]).status == 0
    for other in (output[1:], output.astype(np.float64)):
        status, text = compare("conv2d", "tiny", other)
        assert (status, "give float32 of shape (32, 32)" in text) == (3, True)


def test_a_damaged_golden_is_blamed(root, compare, tmp_path):
    output = golden(root, "tiny")
    np.save(tmp_path / "golden.npy", output + np.eye(32, dtype=np.float32))
    status, text = compare("conv2d", "tiny", output, "--golden", tmp_path / "golden.npy")
    assert (status, "golden output is itself wrong: 32 of" in text) == (3, True)


def test_a_description_from_windows_with_quoted_names(root, compare, tmp_path):
    inputs = shutil.copytree(root / "datasets/conv2d/tiny/input", tmp_path / "set/input")
    (inputs / "image.npy").rename(inputs / "my image.npy")
    description = (
        '\ufeffINPUTS:\t"my image.npy",mask.npy\r\nparameters: --border=valid\r\nIt\'s.\r\n'
    )
    (inputs / "DESCRIPTION").write_bytes(description.encode())
    assert compare("conv2d", tmp_path / "set", golden(root, "tiny")[1:-1, 1:-1]).status == 0


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        ("Just prose", "names no files"),
        ("Inputs: 'image.npy mask.npy", "no closing quotation"),
        ("Inputs: image.npy", "conv2d reads image.npy mask.npy"),
        ("Inputs: image.npy gone.npy", "gone.npy: No such file"),
        ("Inputs: image.npy DESCRIPTION", "is not a whole .npy"),
        ("Inputs: image.npy mask.npy\nParameters: --border none", "invalid choice: 'none'"),
    ],
)
def test_a_bad_dataset_gets_one_message(root, compare, tmp_path, description, cause):
    inputs = shutil.copytree(root / "datasets/conv2d/tiny/input", tmp_path / "set/input")
    (inputs / "DESCRIPTION").write_text(description)
    status, text = compare("conv2d", tmp_path / "set", golden(root, "tiny"))
    assert status == 65
    assert cause in text


def draw(tmp_path, benchmark, output, *options):
    assert tool("picture", benchmark, output, tmp_path / "p.png", *options).status == 0
    return np.asarray(Image.open(tmp_path / "p.png"))


def test_a_picture_shows_u8_as_it_is_and_stretches_the_rest(root, tmp_path):
    picture = draw(tmp_path, "conv2d", root / "benchmarks/conv2d/golden/nexus5.npy")
    assert np.array_equal(picture, golden(root, "nexus5")[..., :3])
    np.save(tmp_path / "out.npy", np.array([[-3, -2, 0, np.nan, np.inf]], np.float16))
    assert draw(tmp_path, "conv2d", tmp_path / "out.npy").tolist() == [[0, 85, 255, 0, 255]]


def test_a_motion_line_leads_to_the_match(tmp_path):
    vectors = np.zeros((45, 3, 41, 3), np.int32)
    vectors[1, 1, 0, :2] = 7, -5
    np.save(tmp_path / "out.npy", vectors)
    coloured = np.ptp(draw(tmp_path, "sad", tmp_path / "out.npy"), axis=2) > 0
    y, x = np.nonzero(coloured)
    assert (x.max(), y.min()) == pytest.approx((24 + 7, 24 - 5), abs=1)
    assert (x.min(), y.max()) == (24 - 2, 24 + 2)  # The dot, on the macroblock's centre.


def test_a_macroblock_at_the_edge_has_its_dot_inside_the_frame():
    still = {row: np.zeros((2, 2), np.int32) for row in range(2)}
    picture = np.asarray(drawing.motion_field(np.zeros((18, 18), np.uint8), still))
    assert picture[17 * 40, 17 * 40].tolist() == [255, 255, 255]  # It is enlarged 40 times.


def test_a_full_disk_leaves_the_old_picture(root, tmp_path):
    picture = tmp_path / "p.png"
    picture.write_text("old")
    output = root / "benchmarks/conv2d/golden/nexus5.npy"
    done = launch(
        *(sys.executable, "-Bm", "parboil_tools", "picture", "conv2d", output, picture),
        cwd=root / "tools",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
    )
    assert (done.returncode, picture.read_text()) == (65, "old")
    assert str(picture) in done.stderr


def test_a_table_draws_its_rows_as_vectors_do(root, vectors, tmp_path):
    np.save(tmp_path / "out.npy", vectors)
    dataset = ("--dataset", root / "datasets/sad/default")
    whole = draw(tmp_path, "sad", tmp_path / "out.npy", *dataset)
    six_rows = draw(tmp_path, "sad", root / "benchmarks/sad/golden/default.bin", *dataset)
    assert np.array_equal(whole[:80], six_rows[:80])
    assert not np.array_equal(whole, six_rows)
