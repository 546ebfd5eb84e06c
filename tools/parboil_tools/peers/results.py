"""The scoreboard's results file: a line of JSON for each score."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from ..errors import CommandError
from .score import Score

_LINE_START = b'{"cell": '


def read_scores(path: Path) -> Iterator[Score]:
    with path.open("rb") as lines:
        for number, line in enumerate(map(bytes.strip, lines), start=1):
            if not line:
                continue
            try:
                yield Score.from_json(line)
            except (ValueError, KeyError, TypeError) as error:
                if not _LINE_START.startswith(line[: len(_LINE_START)]):
                    raise CommandError(
                        f"{path}:{number} is not a score; take that line out, or give --results "
                        "another file"
                    ) from error
                print(f"parboil: {path}:{number} is damaged, and is left out", file=sys.stderr)


def open_to_append(path: Path) -> TextIO:
    """Refuses a file that holds something else, and ends a line that was cut short."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.is_file() or path.stat().st_size == 0:
        return path.open("a")
    list(read_scores(path))
    file = path.open("a")
    if not path.read_bytes().endswith(b"\n"):
        print(file=file)
    return file
