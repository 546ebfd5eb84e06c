"""One web page that needs no other file, no network and no script."""

from collections import Counter
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from . import charts, units
from .cases import Case, Ranking, device_names, grouped, rankings, troubles
from .records import Device, Record

MOST_COLUMNS = 12  # With more devices than this, the overview is left out.


def fastest_on_each_device(ranking: Ranking) -> dict[Device, Case]:
    return {case.record.device: case for case in reversed(ranking.cases) if case.ranked}


def numbered(names: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(dict.fromkeys(names))}


def render(records: list[Record]) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        duration=units.duration,
        factor=units.factor,
        figures=units.figures,
        percent=units.percent,
    )
    names = device_names(records)
    ranked = rankings(records)
    cases = (case for ranking in ranked for case in ranking.cases if case.ranked)
    by_device = grouped(cases, lambda case: case.record.device)
    environment.globals.update(
        min=min,  # Jinja's own filters take far longer.
        max=max,
        charts=charts,
        fastest_on_each_device=fastest_on_each_device,
        colours=numbered([record.version for record in records]),
        shapes=numbered([record.problem.benchmark for record in records]),
    )
    return environment.get_template("page.html").render(
        counts=Counter(record.status for record in records),
        days=sorted({record.date[:10] for record in records} - {""}),
        commits=sorted({record.commit for record in records} - {""}),
        names=names,
        columns=list(by_device) if len(by_device) <= MOST_COLUMNS else [],
        rankings=ranked,
        rooflines={
            device: charts.roofline(cases)
            for device, cases in by_device.items()
            if device.name != "host"
        },
        troubles=troubles(records),
    )
