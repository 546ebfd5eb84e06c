"""What conv2d and separable-conv read: every form of .npy file, bad input and golden outputs."""

import numpy as np
import pytest

from filter_cases import PASSED, benchmark_for, once, outcome, saved
from parboil_tools.oracle.filter import Options, filtered

RANDOM = np.random.default_rng(3)
IMAGE = RANDOM.integers(200, size=(9, 11, 3)).astype(np.float32)
MASK = RANDOM.integers(5, size=(3, 4))
EXPECTED = filtered(IMAGE, [MASK], Options())


@pytest.fixture
def run(serve, tmp_path):
    """Runs a case on these arrays, after `edit` has had its way with the image's file."""

    def run_case(image, masks, *arguments, edit=None):
        inputs = saved(tmp_path, image, masks)
        if edit:
            edit(tmp_path / "image.npy")
        case = once("cpu", *inputs, "-o", tmp_path / "out.npy", *arguments)
        return serve(benchmark_for(masks), [case])[0]

    return run_case


def edit_bytes(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["u1", "<f2", ">f2", "<f4", ">f4"])
def test_every_form_of_image(run, tmp_path, version, order, dtype):
    def rewrite(path):
        with path.open("wb") as file:
            np.lib.format.write_array(file, IMAGE.astype(dtype, order), version)

    assert outcome(run(IMAGE, [MASK], "--out-type", "f32", edit=rewrite)) == PASSED
    assert np.array_equal(np.load(tmp_path / "out.npy"), EXPECTED)


def test_an_old_header_with_unaligned_data(run, tmp_path):
    header = b'{"shape": (9L, 11L, 3L), "fortran_order": False, "descr": "<f4"}\n'
    content = b"\x93NUMPY\1\0" + bytes([len(header), 0]) + header + IMAGE.tobytes()
    assert outcome(run(IMAGE, [MASK], edit=edit_bytes(lambda _: content))) == PASSED
    assert np.array_equal(np.load(tmp_path / "out.npy"), EXPECTED)


@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("code", "?bBhHiIqQefdg")
def test_every_type_of_mask(run, tmp_path, byte_order, code):
    mask = (MASK - 2).astype(np.dtype(code).newbyteorder(byte_order), "F")
    mask = mask >> (8 * mask.itemsize - 8) if mask.dtype.kind == "u" else mask
    assert outcome(run(IMAGE, [mask])) == PASSED
    assert np.array_equal(np.load(tmp_path / "out.npy"), filtered(IMAGE, [mask], Options()))


def test_rows_and_columns_may_be_matrices(run, tmp_path):
    row, column = MASK[0], MASK[:, 1]
    assert outcome(run(IMAGE, [row[:, None], column[None, :]])) == PASSED
    assert np.array_equal(np.load(tmp_path / "out.npy"), filtered(IMAGE, [row, column], Options()))


@pytest.mark.parametrize("shape", [(5, 6), (5, 6, 1)])
def test_the_output_has_the_images_axes(run, tmp_path, shape):
    run(np.ones(shape, np.uint8), [MASK])
    assert np.load(tmp_path / "out.npy").shape == shape


@pytest.mark.parametrize(
    ("image", "masks", "words"),
    [
        (IMAGE.astype("f8"), [MASK], ["image.npy", "float64", "astype"]),
        (IMAGE.astype("u2"), [MASK], ["uint16", "uint8, float16 or float32"]),
        (IMAGE.astype("c8"), [MASK], ["<c8", "not real numbers"]),
        (np.zeros((2, 2), "f4,f4"), [MASK], ["plain array"]),
        (IMAGE[0, 0], [MASK], ["(3,)", "(height, width)"]),
        (IMAGE[:0], [MASK], ["(0, 11, 3)", "at least one pixel"]),
        (IMAGE.T, [MASK], ["(3, 11, 9)", "1 to 4 channels"]),
        (np.zeros((1, 32769), "u1"), [MASK], ["32769", "32768"]),
        (IMAGE, [np.ones((3, 64))], ["mask.npy", "(3, 64)", "63"]),
        (IMAGE, [np.ones(3)], ["(3,)", "(height, width)"]),
        (IMAGE, [np.array([[1, np.nan]])], ["NaN", "weight 2", "finite"]),
        (IMAGE, [np.array([[1e39]])], ["too large for f32"]),
        (IMAGE, [np.ones(3), np.ones(512)], ["column.npy", "512", "511"]),
        (IMAGE, [np.ones((3, 3)), np.ones(3)], ["row.npy", "(3, 3)", "one line"]),
        (IMAGE, [np.ones(0), np.ones(3)], ["row.npy", "(0,)"]),
    ],
)
def test_an_unfit_array_is_refused(run, image, masks, words):
    record = run(image, masks)
    assert record["exit_status"] == 65
    assert [word for word in words if word not in record["reason"]] == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda _: b"", "empty"),
        (lambda _: b"\x89PNG\r\n\x1a\n" + bytes(99), "not a .npy file"),
        (lambda data: data[:9], "inside its header"),
        (lambda data: data[:50], "inside its header"),
        (lambda data: data[:-1], "truncated: it holds 1315 bytes"),
        (lambda data: data + b"x", "too long"),
        (lambda data: data.replace(b"NUMPY\1", b"NUMPY\4"), "version 4"),
        (lambda data: data.replace(b"shape", b"shope"), "damaged"),
        (
            lambda data: data.replace(b"(9, 11, 3), }" + b" " * 12, b"(4294967296, 4294967296)}"),
            "calls",
        ),
    ],
)
def test_a_damaged_file_is_refused(run, tmp_path, change, cause):
    (tmp_path / "out.npy").write_text("kept")
    record = run(IMAGE, [MASK], edit=edit_bytes(change))
    assert record["exit_status"] == 65
    assert cause in record["reason"]
    assert (tmp_path / "out.npy").read_text() == "kept"


@pytest.mark.parametrize(
    ("side", "option", "status", "cause"),
    [(10, "--border=valid", 65, "larger than the 11x9"), (12, "--accumulate=f16", 64, "121 taps")],
)
def test_an_option_that_the_mask_rules_out(run, side, option, status, cause):
    record = run(IMAGE, [np.ones((side, side))], option)
    assert record["exit_status"] == status
    assert cause in record["reason"]


def nudged(array, amount):
    array = array.copy()
    array[8, 10, 2] += amount
    return array


WHOLE = EXPECTED.astype(np.int32)


@pytest.mark.parametrize(
    ("golden", "cut", "cause"),
    [
        (WHOLE.astype(">i4", "F"), 0, None),
        (nudged(WHOLE, 1), 0, None),
        (nudged(WHOLE, 2), 0, "at x 10, y 8, channel 2"),
        (WHOLE[1:], 0, "shape (8, 11, 3)"),
        (EXPECTED, 0, "is float32"),
        (WHOLE, 4, "damaged"),
    ],
)
def test_a_golden_output_may_be_off_by_one_unit_and_no_more(serve, tmp_path, golden, cut, cause):
    inputs, path = tmp_path / "input", tmp_path / "golden.npy"
    inputs.mkdir()
    saved(inputs, IMAGE, [MASK])
    (inputs / "DESCRIPTION").write_text("Inputs: image.npy mask.npy\nParameters: --out-type i32")
    np.save(path, golden)
    path.write_bytes(path.read_bytes()[: -cut or None])
    [record] = serve("conv2d", [once("cpu", "--dataset", tmp_path, "--golden", path)])
    if cause:
        assert (record["exit_status"], record["kernel_ms"]) == (3, None)
        assert cause in record["reason"]
    else:
        assert outcome(record) == PASSED
        assert record["golden"]
