"""Reads results files. Whatever leaves here has the right type, and its text is fit to print."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import CommandError

SCHEMA = 1
FAILURES = ("mismatch", "failed", "timeout")
TIMED = ("pass", "unchecked")
STATUSES = (*FAILURES, *TIMED, "skipped")
RECORD_START = '{"schema"'

# What could drive a terminal, reorder the text around it, or not be written in XML.
UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Problem(NamedTuple):
    benchmark: str
    dataset: str
    options: str
    digest: str


class Device(NamedTuple):
    name: str
    machine: str  # The label, or else the host.
    number: str  # Its index there, unless a label stands in for that.
    driver: str


@dataclass(frozen=True)
class Times:
    median: float
    least: float | None
    low: float | None
    high: float | None
    total: float | None
    limit: float | None
    samples: list[float]


@dataclass(frozen=True)
class Record:
    problem: Problem
    description: str
    device: Device
    version: str
    variant: str
    status: str
    reason: str
    times: Times | None
    pixels: float | None
    bytes_moved: float | None
    operations: float | None
    peak_gb_per_s: float | None
    peak_gop_per_s: float | None
    date: str
    commit: str


def field(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def words(value: Any) -> str:
    """Any JSON value for people: an object becomes `name=value` words in a fixed order."""
    if isinstance(value, dict):
        return " ".join(
            name if item is True else f"{name}={words(item)}"
            for name, item in sorted(value.items())
        )
    return "" if value is None else str(value)


def measurements(values: Any) -> list[float]:
    """Those that can be a time, a size or a rate, and so can be divided by and drawn."""
    if not isinstance(values, list):
        return []
    return [value for value in values if type(value) in (int, float) and 1e-12 < value < 1e30]


def make_record(fields: dict[str, Any]) -> Record:
    def text(path: str) -> str:
        return UNPRINTABLE.sub("?", words(field(fields, path)))

    def number(path: str) -> float | None:
        return next(iter(measurements([field(fields, path)])), None)

    times = None
    if fields["status"] in TIMED and (median := number("kernel_ms.median")):
        times = Times(
            median=median,
            least=number("kernel_ms.min"),
            low=number("kernel_ms.ci_low"),
            high=number("kernel_ms.ci_high"),
            total=number("total_ms"),
            limit=number("limit_ms"),
            samples=measurements(fields.get("samples_ms")),
        )
    label = text("label")
    tuned = "tuned " if text("settings_source") == "tuned" else ""
    return Record(
        problem=Problem(text("benchmark"), text("dataset"), text("options"), text("input_digest")),
        description=text("problem"),
        device=Device(
            name=text("device.name") or "no device",
            machine=label or text("host"),
            number="" if label else text("device.index"),
            driver=text("device.driver"),
        ),
        version=text("version"),
        variant=(tuned + text("variant").replace("settings=", "", 1)).strip(),
        status=fields["status"],
        reason=text("reason"),
        times=times,
        pixels=number("work.pixels"),
        bytes_moved=number("work.bytes"),
        operations=number("work.operations"),
        peak_gb_per_s=number("limit.gb_per_s"),
        peak_gop_per_s=number("limit.gop_per_s"),
        date=text("date"),
        commit=text("build.commit"),
    )


def validate(fields: Any, where: str) -> None:
    schema = field(fields, "schema")
    if type(schema) is not int or schema < 1:
        raise CommandError(f"{where} is not a record; give files that `parboil batch -o` wrote")
    if schema > SCHEMA:
        raise CommandError(
            f"{where} has schema {schema}, but this parboil reads up to {SCHEMA}; use a newer one"
        )
    for name in ("benchmark", "version", "dataset"):
        if not isinstance(fields.get(name), str):
            raise CommandError(f"{where} names no {name}; mend or remove that line")
    if fields.get("status") not in STATUSES:
        raise CommandError(
            f"{where} has the status {fields.get('status')!r}, which is none of "
            f"{', '.join(STATUSES)}; mend or remove that line"
        )


def parse(line: str, where: str) -> Any:
    """A line's value, or `...` for a record that was cut short."""
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        if not line.startswith("{"):
            return None
    print(f"parboil: {where} holds a half-written record, which is left out", file=sys.stderr)
    # Where `cat` has joined such a file to another, that one's first record is on the same line.
    start = line.rfind(RECORD_START)
    return parse(line[start:], where) if start > 0 else ...


def read_file(path: Path) -> Iterator[Record]:
    with path.open(encoding="utf-8", errors="replace") as lines:
        for number, raw in enumerate(lines, 1):
            where = f"line {number} of {path}"
            line = raw.lstrip("\ufeff").strip()
            if line and (fields := parse(line, where)) is not ...:
                validate(fields, where)
                yield make_record(fields)


def read_records(paths: list[Path]) -> list[Record]:
    records = [record for path in paths for record in read_file(path)]
    if not records:
        names = ", ".join(map(str, paths))
        raise CommandError(f"there are no records in {names}; `parboil batch -o FILE` writes them")
    return records
