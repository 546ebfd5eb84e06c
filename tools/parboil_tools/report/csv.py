"""One row for each record, for spreadsheets and scripts."""

import csv
import io

from .cases import rate
from .records import Record

Cell = str | float | None


def columns(record: Record) -> dict[str, Cell]:
    times = record.times
    return {
        "benchmark": record.problem.benchmark,
        "version": record.version,
        "dataset": record.problem.dataset,
        "options": record.problem.options,
        "variant": record.variant,
        "machine": record.device.machine,
        "device": record.device.name,
        "device_index": record.device.number,
        "driver": record.device.driver,
        "status": record.status,
        "reason": record.reason,
        "median_ms": times.median if times else None,
        "min_ms": times.least if times else None,
        "ci_low_ms": times.low if times else None,
        "ci_high_ms": times.high if times else None,
        "total_ms": times.total if times else None,
        "limit_ms": times.limit if times else None,
        "share_of_limit": times.limit / times.median if times and times.limit else None,
        "mpixel_per_s": rate(record.pixels, times, 1e6),
        "gb_per_s": rate(record.bytes_moved, times, 1e9),
        "gop_per_s": rate(record.operations, times, 1e9),
        "input_digest": record.problem.digest,
        "commit": record.commit,
        "date": record.date,
    }


def cell_text(cell: Cell) -> str:
    """The apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
    return "" if cell is None else f"{cell:.9g}"


def render(records: list[Record]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(columns(records[0]))
    writer.writerows(map(cell_text, columns(record).values()) for record in records)
    return table.getvalue()
