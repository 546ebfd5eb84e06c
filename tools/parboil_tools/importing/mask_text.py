"""Masks in text, as people type them and spreadsheets save them.

The file is cut into rows, the titles and notes around them are set aside, and one separator is
chosen for all that is left. Any comma that is not that separator is a decimal mark.
"""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..errors import CommandError

_MAX_BYTES = 16 << 20  # 511x511 weights at full precision take 7 MB.
_DECIMAL = r"(?:\d+(?:[.,]\d+|\.)?|\.\d+)(?:e[+-]?\d+)?"
_NUMBER = re.compile(rf"([+-]?(?:{_DECIMAL}|nan|inf))f?(?:/({_DECIMAL}))?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SPACED_NUMBERS = re.compile(r"[\d.f\"][ \t]+[^\s,;]")
_COMMENT = re.compile(r"(#(?!\w+[/!?])|//|^\s*%).*")  # A spreadsheet's #DIV/0! is no comment.
_LOOKALIKES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{NO-BREAK SPACE}|'", '-- ;"')


@dataclass(frozen=True)
class _Row:
    line: int
    text: str


_Table = list[tuple[int, list[str]]]  # Each row's line number and cells.


def _number(cell: str) -> float | None:
    match = _NUMBER.fullmatch(cell)
    if not match:
        return None
    value, divisor = (float(part.replace(",", ".")) for part in match.groups("1"))
    return value / divisor if divisor else None


def _rows(text: str) -> Iterator[_Row]:
    """Without comments and brackets. One line may hold [[1, 2], [3, 4]], or 1 2; 3 4."""
    for number, whole in enumerate(text.translate(_LOOKALIKES).splitlines(), start=1):
        line = re.sub(r"^[^=]*=\s*(?=[\[{])", "", _COMMENT.sub("", whole))
        if re.search(r"[\[\]{}]", line):  # Source code, which has no decimal commas.
            line = re.sub(r"[]}][\s,]*[\[{]", "\n", line).replace(",", ", ")
        if _SPACED_NUMBERS.search(line) or re.search(r",[^;,]*,|, ", line):
            line = line if _is_prose(line) else line.replace(";", "\n")
        for row in re.sub(r"[\[\]{}]", "", line).split("\n"):
            if re.search(r'[^\s,;"]', row):
                yield _Row(number, row)


def _is_prose(text: str) -> bool:
    """A title, a heading or a note. A row with a mistake in it must not pass for one."""
    text = re.sub(r"\d+ *[x\N{MULTIPLICATION SIGN}] *\d+", "size", text)
    words = [
        word
        for chunk in re.findall(r'[^\s;"]+', text)
        for word in ([chunk] if _NUMBER.fullmatch(chunk) else chunk.split(","))
        if word
    ]
    others = [word for word in words if _number(word) is None]
    if len(others) == len(words):
        return len(words) == 1 or not all(re.match(r"#|[-+.]?\d", word) for word in words)
    return 2 * len(others) >= len(words) and any(re.match(r"[^\W\d]{3}", word) for word in others)


def _separator(rows: list[_Row]) -> str:
    text = "\n".join(row.text.strip(" ;") for row in rows)
    if ";" in text:
        return ";"
    if not _SPACED_NUMBERS.search(text):
        return ","
    # Between tabs alone, as from a spreadsheet, an empty cell must not vanish.
    return " " if _SPACED_NUMBERS.search(text.replace("\t", ";")) else "\t"


def _split(rows: list[_Row], separator: str) -> _Table:
    table = []
    for row in rows:
        text = " ".join(row.text.split()) if separator == " " else row.text
        (cells,) = csv.reader([text.rstrip(" \t,;")], delimiter=separator, skipinitialspace=True)
        table.append((row.line, [cell.strip() for cell in cells]))
    return table


def _fault(table: _Table) -> str | None:
    first_line, first_cells = table[0]
    for line, cells in table:
        for position, cell in enumerate(cells, start=1):
            if not cell:
                return f"cell {position} of line {line} is empty; write 0 for a zero weight"
            if _number(cell) is None:
                return f"line {line} has `{cell[:40]}` where a number should be"
        if len(cells) != len(first_cells):
            return (
                f"line {line} has {len(cells)} number(s), but line {first_line} has "
                f"{len(first_cells)}; make the rows one length"
            )
    return None


def _counts_up(cells: list[str]) -> bool:
    start = _number(cells[0]) if len(cells) > 1 else None
    return start is not None and all(_number(cell) == start + at for at, cell in enumerate(cells))


def _without_labels(table: _Table, heading: list[str]) -> _Table:
    """Drops columns on the left that are empty, name the rows, or number them."""
    (corner, *across), down = table[0][1], [cells[0] for _, cells in table[1:]]
    if not re.search(r"\d", corner) and _counts_up(across) and _counts_up(down):
        table, heading = table[1:], ["", *across]  # The columns are numbered too.
    while all(len(cells) > 1 for _, cells in table):
        column = [cells[0] for _, cells in table]
        named = len(table) > 1 and all(_number(cell) is None for cell in column)
        has_corner = len(heading) == len(table[0][1]) and not heading[0]
        if any(column) and not named and not (has_corner and _counts_up(column)):
            break
        table, heading = [(line, cells[1:]) for line, cells in table], heading[1:]
    return table


def _comma_table(rows: list[_Row], parted: _Table) -> _Table:
    """With commas alone, 1,5 may be two weights or one."""
    joined = _split([_Row(row.line, re.sub(r",\s", ";", row.text)) for row in rows], ";")
    if _fault(joined) or joined == parted:
        return parted
    if _fault(parted):
        return joined
    line, cell = next((line, cell) for line, cells in joined for cell in cells if "," in cell)
    raise CommandError(
        f"`{cell}` in line {line} may be two numbers or one with a decimal comma; "
        f"write `{cell.replace(',', '; ')}` or `{cell.replace(',', '.')}` throughout"
    )


def _refuse_thousands(table: _Table, separator: str) -> None:
    """A point is in doubt only in a file from a place that writes decimal commas."""
    cells = [(line, cell) for line, row in table for cell in row]
    foreign = separator == ";" or any("," in cell for _, cell in cells)
    for mark in ",." if foreign else "":
        marked = [(line, cell) for line, cell in cells if mark in cell]
        if marked and all(_MAYBE_THOUSANDS.fullmatch(cell) for _, cell in marked):
            line, cell = marked[0]
            raise CommandError(
                f"`{cell}` in line {line} may mark decimals or thousands; "
                f"write `{cell}0` or `{cell.replace(mark, '')}`"
            )


def _parse(text: str) -> tuple[Array, list[_Row]]:
    """The weights, and the prose around them."""
    rows = list(_rows(text))
    numeric = [index for index, row in enumerate(rows) if not _is_prose(row.text)]
    if not numeric:
        raise CommandError("it has no row of numbers; write one line of weights for each row")
    start, end = numeric[0], numeric[-1] + 1
    above, body, below = rows[:start], rows[start:end], rows[end:]

    separator = _separator(body)
    heading = _split(above[-1:], separator)[0][1] if above else []
    table = _without_labels(_split(body, separator), heading)
    if separator == ",":
        table = _comma_table(body, table)
    if fault := _fault(table):
        raise CommandError(fault)
    _refuse_thousands(table, separator)
    return np.array([[_number(cell) for cell in cells] for _, cells in table]), above + below


def read(path: Path) -> Array:
    if path.stat().st_size > _MAX_BYTES:
        raise CommandError(f"{path} holds {path.stat().st_size} bytes, too many for a mask")
    content = path.read_bytes()
    text = content.decode(json.detect_encoding(content), errors="replace")  # UTF-8, 16 or 32.
    if "\0" in text:
        raise CommandError(f"the mask {path} is neither .npy nor text; save it as CSV")
    try:
        weights, prose = _parse(text)
    except (CommandError, csv.Error) as error:
        raise CommandError(f"{path}: {error}") from error
    for row in prose:
        print(f"{path}: passed over line {row.line}, {row.text.strip()[:60]!r}")
    return weights
