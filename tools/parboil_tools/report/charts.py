"""The geometry of the page's charts. Places are percentages, so charts stretch but text doesn't."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10

from .cases import Case, grouped
from .records import Times

MOST_TICKS = 5
SPREAD = 0.25  # A histogram covers the median and this share of it to each side...
BINS = 25  # ...in so many bins, of which the outermost also take whatever lies beyond.
HISTOGRAM_HEIGHT = 20


class LogAxis:
    """Covers some positive values, with a margin at each end."""

    def __init__(self, values: Iterable[float], margin: float) -> None:
        exponents = [log10(value) for value in values]
        self.first, self.last = min(exponents) - margin, max(exponents) + margin
        if (shortfall := 1.2 - (self.last - self.first)) > 0:  # So that it holds a power of ten.
            self.first, self.last = self.first - shortfall / 2, self.last + shortfall / 2

    def place(self, value: float) -> float:
        return round(100 * (log10(value) - self.first) / (self.last - self.first), 2)

    @property
    def ticks(self) -> list[float]:
        powers = range(ceil(self.first), floor(self.last) + 1)
        ticks = [10.0**power for power in powers[:: ceil(len(powers) / MOST_TICKS)]]
        if len(powers) <= 2:
            ticks += [3 * tick for tick in (ticks[0] / 10, *ticks)]
        return [tick for tick in ticks if 2 < self.place(tick) < 98]


def time_axis(cases: list[Case]) -> LogAxis | None:
    ranked = [case.ranked for case in cases if case.ranked]
    values = [value for times in ranked for value in (times.median, times.limit) if value]
    return LogAxis(values, margin=0.2) if values else None


def histogram(times: Times) -> str:
    """An SVG path with one upright stroke for each bin of samples."""
    samples = sorted(times.samples)
    edges = (times.median * (1 + SPREAD * (2 * edge / BINS - 1)) for edge in range(1, BINS))
    starts = [0, *(bisect_left(samples, edge) for edge in edges), len(samples)]
    counts = [end - start for start, end in pairwise(starts)]
    tallest = max(counts)
    return "".join(
        f"M{place}.5 {HISTOGRAM_HEIGHT}v-{ceil(HISTOGRAM_HEIGHT * count / tallest)}"
        for place, count in enumerate(counts)
        if count
    )


@dataclass(frozen=True)
class Point:
    case: Case
    intensity: float  # Operations for each byte.
    gop_per_s: float
    limit: float | None  # The case's own, in Gop/s, with its launch and its working set.


@dataclass(frozen=True)
class Roofline:
    points: list[Point]
    gb_per_s: float | None
    roofs: list[tuple[float, list[str]]]  # Arithmetic rates, highest first, and their benchmarks.
    across: LogAxis
    up: LogAxis


def roofline(cases: list[Case]) -> Roofline | None:
    """For the cases of one device; None if their records do not say what work was done."""
    points = []
    for case in cases:
        operations, moved, reached = case.record.operations, case.record.bytes_moved, case.gop_per_s
        if operations and moved and reached:
            limit = reached / case.share if case.share else None
            points.append(Point(case, operations / moved, reached, limit))
    if not points:
        return None

    records = [point.case.record for point in points]
    bandwidth = max(record.peak_gb_per_s or 0 for record in records)
    peaks = {
        benchmark: max(record.peak_gop_per_s or 0 for record in runs)
        for benchmark, runs in grouped(records, lambda record: record.problem.benchmark).items()
    }
    roofs = grouped(filter(peaks.get, peaks) if bandwidth else [], peaks.__getitem__)
    ridges = [roof / bandwidth for roof in roofs]
    heights = [height for point in points for height in (point.gop_per_s, point.limit) if height]
    return Roofline(
        points=points,
        gb_per_s=bandwidth if roofs else None,
        roofs=sorted(roofs.items(), reverse=True),
        across=LogAxis([*(point.intensity for point in points), *ridges], margin=0.6),
        up=LogAxis([*heights, *roofs], margin=0.4),
    )
