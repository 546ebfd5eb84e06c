"""Sums of absolute differences between a frame's blocks and a reference picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Array, on_all_cores
from ..errors import CommandError

MACROBLOCK = 16
MAX_RANGE = 64
SHAPES = ((16, 16), (8, 16), (16, 8), (8, 8), (4, 8), (8, 4), (4, 4))  # height, width
BLOCKS = tuple(
    (top, left, height, width)
    for height, width in SHAPES
    for top in range(0, MACROBLOCK, height)
    for left in range(0, MACROBLOCK, width)
)


@dataclass(frozen=True)
class Options:
    mode: str = "table"
    range: int = 16


def macroblock_counts(frame: Array) -> tuple[int, int]:
    """Rows, then columns."""
    return -(-frame.shape[0] // MACROBLOCK), -(-frame.shape[1] // MACROBLOCK)


@cache
def offsets(search_range: int) -> Array:
    """Each offset's dx and dy, in the table's order."""
    dy, dx = np.mgrid[-search_range : search_range + 1, -search_range : search_range + 1]
    return np.stack([dx.ravel(), dy.ravel()], axis=1)


def stored_rows(rows: int) -> list[int]:
    """The macroblock rows that a table file keeps."""
    wanted = (0, 1, rows // 2 - 1, rows // 2, rows - 2, rows - 1)
    return [min(max(row, 0), rows - 1) for row in wanted]


def _square(picture: Array, top: int, left: int, side: int) -> Array:
    """Clamping both extends a frame to whole macroblocks and keeps a search in the picture."""
    ys = np.clip(np.arange(top, top + side), 0, picture.shape[0] - 1)
    xs = np.clip(np.arange(left, left + side), 0, picture.shape[1] - 1)
    return picture[np.ix_(ys, xs)]


def costs(reference: Array, frame: Array, row: int, column: int, search_range: int) -> Array:
    """One macroblock's costs, by block and offset."""
    top, left, span = row * MACROBLOCK, column * MACROBLOCK, 2 * search_range + 1
    pixels = _square(frame, top, left, MACROBLOCK)
    window = _square(reference, top - search_range, left - search_range, MACROBLOCK + span - 1)

    # Narrow numbers are quicker, and serve wherever the cost of a 4x4 block fits in them.
    narrow = np.int16 if 16 * int(max(pixels.max(), window.max())) < 2**15 else np.int32
    candidates = sliding_window_view(window.astype(narrow), (span, span))  # y, x, dy, dx
    differences = candidates.copy().reshape(MACROBLOCK, MACROBLOCK, -1)
    differences -= pixels.astype(narrow)[:, :, None]
    smallest = _sum_tiles(np.abs(differences, out=differences), 4, 4).astype(np.int32)
    shapes = [_sum_tiles(smallest, height // 4, width // 4) for height, width in SHAPES]
    return np.concatenate([shape.reshape(-1, span * span) for shape in shapes])


def _sum_tiles(grid: Array, height: int, width: int) -> Array:
    side = len(grid)
    tiles = grid.reshape(side // height, height, side // width, width, -1)
    return np.asarray(tiles.sum(axis=(1, 3), dtype=grid.dtype))


def table(reference: Array, frame: Array, rows: Sequence[int], search_range: int = 16) -> Array:
    """The costs of some macroblock rows of 8-bit frames, by row, column, block and offset."""
    columns = macroblock_counts(frame)[1]
    result = np.empty((len(rows), columns, len(BLOCKS), (2 * search_range + 1) ** 2), "<u2")

    def fill(index: int) -> None:
        for column in range(columns):
            result[index, column] = costs(reference, frame, rows[index], column, search_range)

    on_all_cores(fill, range(len(rows)))
    return result


def table_file(reference: Array, frame: Array, search_range: int = 16) -> bytes:
    """What `sad --mode table -o` writes."""
    rows, columns = macroblock_counts(frame)
    header = np.array([6 * columns, 0], "<u4").tobytes()
    return header + table(reference, frame, stored_rows(rows), search_range).data


def read_table(path: Path) -> Array:
    """A table file's costs, by stored row, column, block and offset."""
    size = path.stat().st_size
    macroblocks, zero = np.fromfile(path, "<u4", count=2).tolist() if size >= 8 else (0, 0)
    positions, rest = divmod(size - 8, 2 * len(BLOCKS) * max(macroblocks, 1))
    squares = [span * span for span in range(3, 2 * MAX_RANGE + 2, 2)]
    if zero or rest or positions not in squares or macroblocks % 6 or not macroblocks:
        raise CommandError(
            f"{path} is not a whole sad table: it holds {size} bytes, and its header says "
            f"{macroblocks} macroblocks, then {zero}"
        )
    shape = (6, macroblocks // 6, len(BLOCKS), positions)
    return np.asarray(np.memmap(path, "<u2", "r", offset=8, shape=shape))


def best_vectors(block_costs: Array) -> Array:
    """Reduces the last axis from each offset's cost to the best dx, dy and cost."""
    candidates = offsets(math.isqrt(block_costs.shape[-1]) // 2)
    least = block_costs.min(axis=-1, keepdims=True)
    distances = np.abs(candidates).sum(axis=1, dtype=np.uint8)
    best = np.where(block_costs == least, distances, 255).argmin(axis=-1)  # The first, on a tie.
    return np.concatenate([candidates[best], least], axis=-1)


def vectors(reference: Array, frame: Array, search_range: int = 16) -> Array:
    """Each block's best dx, dy and cost, by macroblock row, column and block."""
    rows, columns = macroblock_counts(frame)
    result = np.empty((rows, columns, len(BLOCKS), 3), np.int32)

    def fill(row: int) -> None:
        for column in range(columns):
            result[row, column] = best_vectors(costs(reference, frame, row, column, search_range))

    on_all_cores(fill, range(rows))
    return result
