"""Gathers repeated runs into cases, and ranks the cases of each problem."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from statistics import median
from typing import TypeVar

from .records import STATUSES, TIMED, Device, Problem, Record, Times

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


@dataclass
class Case:
    """One version on one device and problem, over all its repeats."""

    record: Record  # The first of those that decide the status.
    device_name: str
    times: Times | None
    speedup: float | None = None

    @property
    def ranked(self) -> Times | None:
        """Its times, if they are those of an answer known to be right."""
        return self.times if self.record.status == "pass" else None

    @property
    def share(self) -> float | None:
        return self.ranked.limit / self.ranked.median if self.ranked and self.ranked.limit else None

    @property
    def gop_per_s(self) -> float | None:
        return rate(self.record.operations, self.ranked, 1e9)


@dataclass(frozen=True)
class Ranking:
    problem: Problem
    description: str
    cases: list[Case]  # Fastest first, then those that are not ranked.


@dataclass(frozen=True)
class Trouble:
    record: Record
    device_name: str
    runs: int


def rate(amount: float | None, times: Times | None, unit: float) -> float | None:
    """So many units a second."""
    return amount / unit / (times.median / 1e3) if amount and times else None


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def device_names(records: list[Record]) -> dict[Device, str]:
    """Each device's name, followed by whatever tells it from its namesakes."""
    devices = dict.fromkeys(record.device for record in records)
    name_machines = len({device.machine for device in devices}) > 1
    names = {}
    for namesakes in grouped(devices, lambda device: (device.name, device.machine)).values():
        numbers = Counter(device.number for device in namesakes)
        for device in namesakes:
            name = device.name
            if len(numbers) > 1 and device.number:
                name += f" #{device.number}"
            if name_machines and device.machine:
                name += f" on {device.machine}"
            if numbers[device.number] > 1:
                name += f" ({device.driver})"
            names[device] = name
    return names


def merge_times(repeats: list[Times]) -> Times | None:
    """Noise between processes exceeds that within one, so the interval spans their medians."""
    if len(repeats) < 2:
        return next(iter(repeats), None)

    def middle(values: Iterable[float | None]) -> float | None:
        known = list(filter(None, values))
        return median(known) if known else None

    medians = [times.median for times in repeats]
    return Times(
        median=median(medians),
        least=min(times.least or times.median for times in repeats),
        low=min(medians),
        high=max(medians),
        total=middle(times.total for times in repeats),
        limit=middle(times.limit for times in repeats),
        samples=[sample for times in repeats for sample in times.samples],
    )


def merge_repeats(repeats: list[Record], names: dict[Device, str]) -> Case:
    """One failure among the repeats fails the case, and takes away its time."""
    status = min((record.status for record in repeats), key=STATUSES.index)
    deciding = [record for record in repeats if record.status == status]
    times = merge_times([record.times for record in deciding if record.times])
    return Case(deciding[0], names[deciding[0].device], times)


def rank(records: list[Record], names: dict[Device, str]) -> Ranking:
    repeats = grouped(records, lambda record: (record.device, record.version, record.variant))
    cases = [merge_repeats(runs, names) for runs in repeats.values()]
    cases.sort(key=lambda case: (0, case.ranked.median) if case.ranked else (1, not case.times))
    base_times = {
        case.record.device.machine: case.ranked.median
        for case in reversed(cases)
        if case.ranked and case.record.version == "base"
    }
    for case in cases:
        if case.ranked and (base := base_times.get(case.record.device.machine)):
            case.speedup = base / case.ranked.median
    description = max((record.description for record in records), key=len)
    return Ranking(records[0].problem, description, cases)


def rankings(records: list[Record]) -> list[Ranking]:
    names = device_names(records)
    return [rank(runs, names) for runs in grouped(records, lambda record: record.problem).values()]


def troubles(records: list[Record]) -> list[Trouble]:
    """Every failure and then every skip, with equal repeats counted together."""
    names = device_names(records)
    repeats = grouped(
        (record for record in records if record.status not in TIMED),
        lambda run: (run.problem, run.device, run.version, run.variant, run.status, run.reason),
    )
    found = [Trouble(runs[0], names[runs[0].device], len(runs)) for runs in repeats.values()]
    return sorted(found, key=lambda trouble: STATUSES.index(trouble.record.status))
