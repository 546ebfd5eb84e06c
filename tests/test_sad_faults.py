"""sad notices wrong answers and refuses bad input."""

import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parboil_tools.arrays import frame_bytes, npy_bytes
from processes import launch
from sad_cases import frame_arguments, noise_pair, oracle_file, run_once

# Of 10 macroblock rows, the output file holds 0, 1, 4, 5, 8 and 9.
TALL = ["--dataset", "random:32x160", "--range", 3]

# The shipped kernels, with another last one.
LAST_KERNEL = """
#define larger_sad_calc_16 shipped
#include "sad_table.cl"
#undef larger_sad_calc_16
__kernel void larger_sad_calc_16(__global ushort *table, int columns, int rows) { %s }
"""
ONE_WRONG_COST = """
shipped(table, columns, rows);
if (get_global_id(0) == 32 + 16 && get_global_id(1) == 7)
    table[(7 * columns + 1) * MAX_POS_PADDED + 48] ^= 1;
"""
ONE_WRONG_VECTOR = """
#define mb_vectors_calc shipped
#include "sad_vectors.cl"
#undef mb_vectors_calc
__kernel void mb_vectors_calc(__global int *vectors, __global const ushort *frame, int columns,
                              int rows, __global const ushort *reference) {
    shipped(vectors, frame, columns, rows, reference);
    if (get_global_id(0) == columns - 1 && get_global_id(1) == rows - 1)
        vectors[columns * rows * 41 * 3 - 2] += 1;
}
"""


def assert_mismatch(record, cause):
    assert (record["status"], record["exit_status"]) == ("mismatch", 3)
    assert cause in record["reason"]
    assert not any(record.get(field) for field in ("kernel_ms", "samples_ms", "total_ms"))


@pytest.mark.parametrize(
    ("source", "mode", "cause"),
    [
        (LAST_KERNEL % ONE_WRONG_COST, "table", "row 7, column 1, block 0 (16x16"),
        (LAST_KERNEL % "", "table", "row 0, column 0, block 0 (16x16"),
        (ONE_WRONG_VECTOR, "vectors", "row 9, column 1, block 40 (4x4"),
    ],
    ids=["one cost outside the stored rows", "last launch writes nothing", "one vector"],
)
def test_wrong_kernel_is_a_mismatch(serve, tmp_path, source, mode, cause):
    (tmp_path / "wrong.cl").write_text(source)
    options = ["--mode", mode, "--kernel", tmp_path / "wrong.cl", "-o", tmp_path / "output"]
    assert_mismatch(serve("sad", [[*TALL, *options, "--samples", 3]])[0], cause)
    assert not (tmp_path / "output").exists()


def flipped(data, index):
    changed = bytearray(data)
    changed[index] ^= 1
    return changed


DAMAGE = {
    "first byte": lambda data: flipped(data, 0),
    "middle": lambda data: flipped(data, len(data) // 2),
    "last byte": lambda data: flipped(data, -1),
    "truncated": lambda data: data[:-2],
    "too long": lambda data: data + b"\0",
    "empty": lambda data: b"",
    "another shape": lambda data: npy_bytes(np.zeros((3, 4, 41, 3), np.int32)),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("mode", ["table", "vectors"])
def test_damaged_golden_is_a_mismatch(serve, tmp_path, mode, damage):
    (tmp_path / "input").mkdir()
    (tmp_path / "output").mkdir()
    reference, frame = noise_pair(40, 50)
    frame_arguments(tmp_path / "input", reference, frame)
    description = f"Inputs: reference.bin frame.bin\nParameters: --mode {mode} --range 2\n"
    (tmp_path / "input/DESCRIPTION").write_text(description)
    golden, case = tmp_path / "output/out", ["--impl", "cpu", "--dataset", tmp_path]

    golden.write_bytes(oracle_file(reference, frame, mode, 2))
    record = run_once(serve, *case)
    assert (record["status"], record["golden"]) == ("pass", True)

    golden.write_bytes(DAMAGE[damage](golden.read_bytes()))
    assert_mismatch(run_once(serve, *case), f"golden output {golden}")


GOOD = frame_bytes(noise_pair(20, 18)[0])
DEEP = np.zeros((18, 20), np.uint16)
DEEP[17, 19] = 256


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (b"", "is empty"),
        (GOOD[:3], "is truncated"),
        (GOOD[:-1], "holds 723 bytes, but its header (20x18) calls for 724"),
        (GOOD + b"\0\0", "holds 726 bytes"),
        (b"\xff" * 4 + GOOD[4:], "(65535x65535) calls for 8589672454"),
        (struct.pack("<HH", 0, 18), "has no pixels"),
        (DEEP.T, "18x20"),
        (DEEP, "256 at x 19, y 17; values above 255 could overflow"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("place", [0, 1], ids=["reference", "frame"])
def test_bad_frame_is_refused(executable, tmp_path, frame, cause, place):
    output = tmp_path / "output"
    output.write_text("older")
    inputs = frame_arguments(tmp_path, *[frame if i == place else GOOD for i in (0, 1)])
    done = launch(executable("sad"), *inputs, "--impl", "base", "-o", output)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 65
    assert cause in message
    assert ("reference.bin", "frame.bin")[place] in message
    assert output.read_text() == "older"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("-i missing.bin,missing.bin", 65, "missing.bin"),
        ("--dataset random:16x16 --range 0", 64, "1 to 64"),
        ("--dataset random:16x16 --range 65", 64, "1 to 64"),
        ("--dataset random:16x16 --mode tables", 64, "vectors"),
        ("--dataset random:16x16 --depth 9", 64, "--mode vectors"),
        ("--dataset random:65536x1", 64, "65535"),
        ("--dataset random:65535x65535 --range 64 --impl base", 77, "memory"),
        ("--dataset random:16x16 --mode vectors --impl opencl_base_tex", 77, "opencl_base has"),
    ],
)
def test_bad_request_is_refused(serve, arguments, status, cause):
    record = run_once(serve, *arguments.split())
    assert record["exit_status"] == status
    assert cause in record["reason"]


@st.composite
def frame_files(draw):
    """Mostly near misses: a header, and a body that is about the right size."""
    width, height = draw(st.integers(0, 5)), draw(st.integers(0, 5))
    size = max(2 * width * height + draw(st.sampled_from([0, 0, 0, -2, -1, 1, 2])), 0)
    near_miss = struct.pack("<HH", width, height) + draw(st.binary(min_size=size, max_size=size))
    return draw(st.just(near_miss) | st.binary(max_size=12))


@settings(max_examples=200)
@given(frame_files())
def test_any_bytes_are_a_frame_or_refused(serve, tmp_path_factory, data):
    inputs = frame_arguments(tmp_path_factory.mktemp("sad"), data, data)
    record = run_once(serve, *inputs, "--impl", "base", "--mode", "vectors", "--range", 1)
    width, height = struct.unpack("<HH", data[:4].ljust(4, b"\0"))
    is_frame = width * height > 0 and len(data) == 4 + 2 * width * height
    assert record["exit_status"] == (0 if is_frame else 65)
