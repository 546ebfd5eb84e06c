"""Finds where an output differs from what is expected, and puts that in words."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .arrays import Array, is_npy, read_npy
from .errors import CommandError
from .oracle import filter as filter_oracle
from .oracle import sad as sad_oracle
from .problems import FilterProblem, SadProblem

_EXAMPLES = 5


@dataclass(frozen=True)
class Difference:
    output: Array
    expected: Array
    wrong: Array


class Judge(ABC):
    """What one benchmark's outputs look like, and which are right."""

    @abstractmethod
    def read(self, path: Path) -> Array:
        """An output or a golden, which must have the shape and type that the problem gives."""

    @abstractmethod
    def compare(self, output: Array, golden: Array | None) -> Difference: ...

    @abstractmethod
    def place(self, index: tuple[int, ...]) -> str: ...

    @abstractmethod
    def extent(self, wrong: Array) -> str: ...

    @abstractmethod
    def wrong_pixels(self, difference: Difference) -> tuple[Array, Array]:
        """A picture, and which of its pixels to mark."""

    def report(self, difference: Difference) -> str:
        wrong, output, expected = difference.wrong, difference.output, difference.expected
        places = np.flatnonzero(wrong)
        with np.errstate(invalid="ignore"):
            errors = np.abs(np.subtract(output[wrong], expected[wrong], dtype=np.float64))

        def example(place: int) -> str:
            index = tuple(map(int, np.unravel_index(place, wrong.shape)))
            return f"{self.place(index)}: {output[index]!s}, expected {expected[index]!s}"

        lines = [
            f"{len(places)} of {wrong.size} values differ, within {self.extent(wrong)}",
            *(f"  {example(place)}" for place in places[:_EXAMPLES]),
            f"The largest difference is {errors.max():.6g}, at {example(places[errors.argmax()])}",
        ]
        return "\n".join(lines)


def _require(array: Array, path: Path, shape: tuple[int, ...], dtype: object) -> Array:
    if array.shape != shape or array.dtype != dtype:
        raise CommandError(
            f"{path} holds {array.dtype} of shape {array.shape}, but these inputs and options give "
            f"{dtype} of shape {shape}; pass the options that it was made with"
        )
    return array


def _span(marked: Array, axis: int) -> str:
    others = tuple(other for other in range(marked.ndim) if other != axis)
    places = np.flatnonzero(marked.any(axis=others))
    return f"{places[0]} to {places[-1]}"


class SadJudge(Judge):
    def __init__(self, problem: SadProblem) -> None:
        self.problem, self.range = problem, problem.options.range
        self.is_table = problem.options.mode == "table"
        rows, self.columns = sad_oracle.macroblock_counts(problem.frame)
        self.rows = sad_oracle.stored_rows(rows) if self.is_table else list(range(rows))

    def read(self, path: Path) -> Array:
        blocks = (len(self.rows), self.columns, len(sad_oracle.BLOCKS))
        if self.is_table and is_npy(path):
            raise CommandError(f"{path} is a .npy, not a table; for vectors, add --mode vectors")
        if self.is_table:
            shape = (*blocks, len(sad_oracle.offsets(self.range)))
            return _require(sad_oracle.read_table(path), path, shape, np.dtype("<u2"))
        return _require(read_npy(path), path, (*blocks, 3), np.dtype(np.int32))

    def compare(self, output: Array, golden: Array | None) -> Difference:
        frames = self.problem.reference, self.problem.frame
        if golden is not None:
            expected = golden
        elif self.is_table:
            expected = sad_oracle.table(*frames, self.rows, self.range)
        else:
            expected = sad_oracle.vectors(*frames, self.range)
        return Difference(output, expected, output != expected)

    def place(self, index: tuple[int, ...]) -> str:
        row, column, block, last = index
        top, left, height, width = sad_oracle.BLOCKS[block]
        if self.is_table:
            what = "dx {}, dy {}".format(*sad_oracle.offsets(self.range)[last])
        else:
            what = ("dx", "dy", "cost")[last]
        return (
            f"macroblock row {self.rows[row]}, column {column}, "
            f"block {block} ({height} high, {width} wide, at x {left}, y {top}), {what}"
        )

    def _wrong_macroblocks(self, wrong: Array) -> Array:
        marked = np.zeros(sad_oracle.macroblock_counts(self.problem.frame), bool)
        np.logical_or.at(marked, self.rows, wrong.any(axis=(2, 3)))  # A row may be stored twice.
        return marked

    def extent(self, wrong: Array) -> str:
        marked = self._wrong_macroblocks(wrong)
        return f"macroblock rows {_span(marked, 0)}, columns {_span(marked, 1)}"

    def wrong_pixels(self, difference: Difference) -> tuple[Array, Array]:
        frame = self.problem.frame
        y, x = (np.arange(side) // sad_oracle.MACROBLOCK for side in frame.shape)
        return frame, self._wrong_macroblocks(difference.wrong)[np.ix_(y, x)]


class FilterJudge(Judge):
    def __init__(self, problem: FilterProblem) -> None:
        self.allowed = filter_oracle.allowed(problem.image, problem.masks, problem.options)

    def read(self, path: Path) -> Array:
        array, best = read_npy(path), self.allowed.best
        if np.atleast_3d(array).shape == np.atleast_3d(best).shape:  # HxW is HxWx1.
            array = array.reshape(best.shape)
        return _require(array, path, best.shape, best.dtype)

    def compare(self, output: Array, golden: Array | None) -> Difference:
        """The bound is about the exact sum, so a golden is only held to it in turn."""
        if golden is not None and (wrong := self.allowed.widened().rejects(golden)).any():
            found = self.report(Difference(golden, self.allowed.best, wrong))
            raise CommandError(f"the dataset's golden output is itself wrong: {found}")
        return Difference(output, self.allowed.best, self.allowed.rejects(output))

    def place(self, index: tuple[int, ...]) -> str:
        y, x, *channel = index
        return f"x {x}, y {y}" + (f", channel {channel[0]}" if channel else "")

    def extent(self, wrong: Array) -> str:
        return f"x {_span(wrong, 1)}, y {_span(wrong, 0)}"

    def wrong_pixels(self, difference: Difference) -> tuple[Array, Array]:
        return difference.expected, np.asarray(np.atleast_3d(difference.wrong).any(axis=2))
