"""Checks and times one peer's calls."""

import math
import statistics
import time
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .inputs import FULL_SCALE
from .job import Call

SAMPLES = 5
LONGEST_BURST = 200
_BURST_MS = 10
_FAR_BEHIND = 3
_SYNC_MS = 0.1  # A lone call also pays for the wait that a burst shares out.
_EDGE_ROWS = 16
_INNER_ROWS = 200


@dataclass(frozen=True)
class Timing:
    """Has either a time or a problem."""

    peer: str
    call: str
    ms: float | None = None
    problem: str | None = None


def describe(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


def _rows_to_check(height: int) -> Array:
    """Both edges, and rows an odd step apart, which fall on every row of a peer's tiles."""
    rows = np.arange(height)
    at_edge = np.minimum(rows, rows[::-1]) < _EDGE_ROWS
    return np.flatnonzero(at_edge | (rows % (height // _INNER_ROWS | 1) == 0))


def difference(call: Call, expected: Array) -> str | None:
    """Where the call's result is furthest from ours, if that is too far."""
    tolerance = {"u": 2, "f": FULL_SCALE / 1000, "i": 0}[expected.dtype.kind]
    rows = _rows_to_check(len(expected))
    ours = expected[rows].astype(np.float32)
    errors = np.abs(call.read(rows).reshape(ours.shape) - ours)
    if errors.max() <= tolerance:
        return None
    row, column, *_ = np.unravel_index(errors.argmax(), errors.shape)
    return f"differs from ours by {errors.max():.3g} at row {rows[row]}, column {column}"


def _burst_ms(call: Call, count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        call.run()
    call.finish()
    return (time.perf_counter() - start) * 1000 / count


def time_call(call: Call, best_ms: float) -> float:
    """The median time of a warm call; or one call's, if that is far behind the best so far."""
    lone_ms = _burst_ms(call, 1)
    if lone_ms > _FAR_BEHIND * best_ms + _SYNC_MS:
        return lone_ms
    count = min(math.ceil(_BURST_MS / lone_ms), LONGEST_BURST)
    return statistics.median(_burst_ms(call, count) for _ in range(SAMPLES))


def measure(peer: str, call: Call, expected: Array, best_ms: float) -> Timing:
    try:
        _burst_ms(call, 1)
        if problem := difference(call, expected):
            return Timing(peer, call.name, problem=problem)
        return Timing(peer, call.name, ms=time_call(call, best_ms))
    except Exception as error:  # Each library has its own kinds.
        return Timing(peer, call.name, problem=describe(error))


def fastest_ms(timings: list[Timing]) -> float:
    return min((timing.ms for timing in timings if timing.ms), default=math.inf)
