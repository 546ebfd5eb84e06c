"""A ranking for each problem, aligned so that it also reads well in a terminal."""

import re
from html import escape

from .cases import Case, Ranking, Trouble, rankings, troubles
from .records import Record
from .units import duration, factor, figures, percent

# An underscore inside a word is no markup, which keeps names like opencl_base readable.
MARKUP = re.compile(r"[\\`*\[\]|~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")
WIDEST_PADDING = 60


def literal(text: str) -> str:
    return escape(MARKUP.sub(r"\\\g<0>", " ".join(text.split())), quote=False)


def table(text_headings: list[str], number_headings: list[str], rows: list[list[str]]) -> str:
    cells = [text_headings + number_headings, *([literal(cell) for cell in row] for row in rows)]
    widths = [min(max(map(len, column)), WIDEST_PADDING) for column in zip(*cells, strict=True)]
    aligns = "<" * len(text_headings) + ">" * len(number_headings)
    columns = list(zip(aligns, widths, strict=True))
    rule = ["-" * (width - 1) + (":" if align == ">" else "-") for align, width in columns]

    def line(row: list[str]) -> str:
        padded = (f"{cell:{a}{width}}" for cell, (a, width) in zip(row, columns, strict=True))
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(line, [cells[0], rule, *cells[1:]]))


def case_row(case: Case) -> list[str]:
    record, times = case.record, case.times
    has_interval = times and times.low and times.high and times.low < times.high
    return [
        case.device_name,
        f"{record.version} {record.variant}",
        record.status,
        duration(times.median) if times else "",
        f"{duration(times.low)} to {duration(times.high)}" if times and has_interval else "",
        figures(case.gop_per_s),
        factor(case.speedup),
        percent(case.share),
    ]


def ranking_section(ranking: Ranking) -> str:
    problem = ranking.problem
    details = "; ".join(filter(None, (ranking.description, problem.options)))
    return "\n\n".join(
        [
            f"## {literal(problem.benchmark)}: {literal(problem.dataset)}",
            *([f"Problem: {literal(details)}"] if details else []),
            table(
                ["Device", "Version", "Status"],
                ["Kernel time", "Interval", "Gop/s", "Over base", "Of limit"],
                [case_row(case) for case in ranking.cases],
            ),
        ]
    )


def trouble_row(trouble: Trouble) -> list[str]:
    record, problem = trouble.record, trouble.record.problem
    return [
        f"{problem.benchmark} {record.version} {record.variant}",
        f"{problem.dataset} {problem.options}",
        trouble.device_name,
        record.status + (f" ({trouble.runs} runs)" if trouble.runs > 1 else ""),
        record.reason,
    ]


def render(records: list[Record]) -> str:
    sections = ["# Parboil results", *map(ranking_section, rankings(records))]
    if rows := [trouble_row(trouble) for trouble in troubles(records)]:
        headings = ["Case", "Dataset", "Device", "Status", "Reason"]
        sections += ["## Failures and skips", table(headings, [], rows)]
    return "\n\n".join(sections) + "\n"
