"""Halide pipelines, compiled for this host and for each cell's sizes.

Channels are folded into x, so that a row is one run of values and taps are `channels` apart. Each
core slides down a strip of rows, keeping only those intermediate rows that the mask still covers.
"""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from importlib.metadata import version
from itertools import compress
from operator import add
from typing import Any

import halide as hl
import numpy as np

from ...arrays import Array
from ..job import Call, Device, FilterJob

_SMALL_MASK = 25  # taps
_SHORT_ROW = 17  # taps; unstaged, the borders of a longer one take a minute to compile
_TARGET = hl.get_host_target()
_LANES = _TARGET.natural_vector_size(hl.Float(32))
# An odd number of vectors keeps the rows of a power-of-two image out of one cache set.
_ROW_ALIGNMENT = 3 * _LANES

x, y, block_x, block_y, strip = (hl.Var(name) for name in ("x", "y", "block_x", "block_y", "strip"))


@dataclass(frozen=True)
class _Schedule:
    vectors: int  # with `rows`, the block of sums that stays in registers
    rows: int
    staged: bool  # whether the input is first copied into padded rows of floats
    folded: tuple[bool, bool] = (False, False)  # whether the row and the column use their symmetry
    strips: int = 1  # for each core; more even out cores of unequal speed

    def __str__(self) -> str:
        folds = [f"{name} folded" for name in compress(("row", "column"), self.folded)]
        staging = ["staged"] if self.staged else []
        strips = [f"{self.strips} strips a core"] if self.strips > 1 else []
        return ", ".join([f"{self.vectors}x{self.rows} vectors", *staging, *folds, *strips])


def start(_: Device) -> str:
    return f"{version('halide')}, {_LANES} lanes"


def _whole_schedules(job: FilterJob) -> list[_Schedule]:
    rows = 6 if _LANES == 16 else 4  # AVX-512 has twice the registers.
    plain = [_Schedule(2, rows, staged=False), _Schedule(2, rows, staged=True)]
    if job.cell.separable:  # Its Gaussians are symmetric.
        folded = [_Schedule(2, 2, staged=True, folded=(True, True))]
        if job.cell.mask_width <= _SHORT_ROW:
            folded += [_Schedule(1, 4, staged=False, folded=(row, True)) for row in (False, True)]
            folded += [_Schedule(1, 8, staged=False, folded=(True, True))]
        return plain + folded
    if job.mask.size <= _SMALL_MASK:
        return plain
    return [_Schedule(2, rows, staged=True), _Schedule(1, 8, staged=True)]


def _schedules(job: FilterJob) -> list[_Schedule]:
    """Two are also tried in shorter strips: of a separable filter's, a plain and a folded one."""
    whole = _whole_schedules(job)
    twins = (whole[0], whole[2]) if job.cell.separable else whole
    return whole + [replace(schedule, strips=4) for schedule in twins]


def _padded(image: Any, channels: int) -> Any:
    channel = x % channels
    column = hl.clamp(hl.likely(x), channel, image.width() - channels + channel)
    padded = hl.Func("padded")
    padded[x, y] = hl.f32(image[column, hl.clamp(y, 0, image.height() - 1)])
    return padded


def _correlation(source: Any, mask: Array, channels: int, consumer: Any) -> Any:
    """Unrolls a column of the mask, so that each value loaded serves several rows of sums."""
    height, width = mask.shape
    taps = hl.RDom([(0, height), (0, width)])
    down, across = taps.x, taps.y
    pixel = source[x + (across - width // 2) * channels, y + down - height // 2]
    sums = hl.Func()
    sums[x, y] = hl.f32(0)
    sums[x, y] += hl.Buffer(mask)[across, down] * pixel

    sums.compute_at(consumer, block_x).vectorize(x, _LANES).unroll(x).unroll(y)
    update = sums.update().reorder(x, y, down, across)
    update.vectorize(x, _LANES).unroll(x).unroll(y).unroll(down)
    if mask.size <= _SMALL_MASK:
        update.unroll(across)
    return sums[x, y]


def _folded(source: Any, line: Array, channels: int) -> Any:
    """A symmetric row or column, which adds the two values under equal weights first."""
    weights, count = line.ravel().tolist(), line.size

    def pixel(tap: int) -> Any:
        step = tap - count // 2
        return source[x + step * channels, y] if line.shape[0] == 1 else source[x, y + step]

    pairs = [pixel(tap) + pixel(count - 1 - tap) for tap in range(count // 2)]
    values = pairs + [pixel(count // 2)] * (count % 2)
    return reduce(
        add, (hl.f32(weight) * value for weight, value in zip(weights, values, strict=False))
    )


def _converted(value: Any, pixel_type: Any) -> Any:
    if pixel_type.is_float():
        return hl.cast(pixel_type, value)
    return hl.saturating_cast(pixel_type, hl.saturating_cast(hl.Int(16), hl.i32(value + 0.5)))


def _in_blocks(stage: Any, vectors: int, rows: int) -> Any:
    return stage.tile(x, y, block_x, block_y, x, y, vectors * _LANES, rows).vectorize(x).unroll(y)


def _strip_rows(height: int, schedule: _Schedule) -> int:
    strips = len(os.sched_getaffinity(0)) * schedule.strips
    blocks = math.ceil(height / strips / schedule.rows)
    return min(blocks, height // schedule.rows) * schedule.rows


def _compile(job: FilterJob, image: Any, schedule: _Schedule) -> Any:
    channels = job.cell.channels
    output = hl.Func("output")
    source = padded = _padded(image, channels)

    def sums(values: Any, index: int, consumer: Any) -> Any:
        if schedule.folded[index]:
            return _folded(values, job.passes[index], channels)
        return _correlation(values, job.passes[index], channels, consumer)

    if job.cell.separable:
        source = hl.Func("row_pass")
        source[x, y] = sums(padded, 0, source)
    output[x, y] = _converted(sums(source, -1, output), image.type())

    output.bound(x, 0, image.width()).bound(y, 0, image.height())
    output.split(y, strip, y, _strip_rows(image.height(), schedule)).parallel(strip)
    _in_blocks(output, schedule.vectors, schedule.rows)
    if job.cell.separable:
        source.store_at(output, strip).compute_at(output, block_y)
        _in_blocks(source, 2 if schedule.folded[0] else 8, 1).align_storage(x, _ROW_ALIGNMENT)
    if schedule.staged:
        padded.store_at(output, strip).compute_at(source if job.cell.separable else output, block_y)
        padded.vectorize(x, _LANES).align_storage(x, _ROW_ALIGNMENT)
    return output.compile_to_callable([], _TARGET)


def calls(job: FilterJob) -> Iterator[Call]:
    image = np.array(job.image).reshape(job.cell.height, -1)
    for schedule in _schedules(job):
        output = np.zeros_like(image)
        run = partial(_compile(job, hl.Buffer(image), schedule), hl.Buffer(output))
        yield Call(str(schedule), run, output.__getitem__)
