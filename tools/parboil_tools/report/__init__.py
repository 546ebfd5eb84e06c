"""`parboil report FILE...` turns results files into CSV, Markdown, JUnit XML or one web page."""

import importlib
import sys
from pathlib import Path

from ..errors import CommandError, Parser, Status
from ..files import replace_file
from .records import read_records

# Each format is a module with a `render`, imported on demand as only the page needs Jinja.
FORMATS = ("csv", "markdown", "junit", "html")
SUFFIXES = {".csv": "csv", ".md": "markdown", ".xml": "junit", ".html": "html", ".htm": "html"}


def format_for(output: Path | None) -> str:
    if output is None:
        return "markdown"
    if output.suffix.lower() not in SUFFIXES:
        raise CommandError(
            f"{output} does not say which format to write; end it in one of "
            f"{', '.join(SUFFIXES)}, or give --format",
            Status.BAD_USAGE,
        )
    return SUFFIXES[output.suffix.lower()]


def main(argv: list[str]) -> int:
    parser = Parser(prog="parboil report", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a results file")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: print it")
    parser.add_argument(
        "--format", type=str.lower, choices=FORMATS, help="default: by -o's ending, else markdown"
    )
    arguments = parser.parse_intermixed_args(argv)
    output = arguments.output
    if output and output.exists() and any(map(output.samefile, arguments.files)):
        raise CommandError(f"{output} holds the results; give -o another file", Status.BAD_USAGE)

    writer = importlib.import_module(f".{arguments.format or format_for(output)}", __name__)
    report = writer.render(read_records(arguments.files)).encode()
    if output:
        replace_file(output, report)
    else:
        sys.stdout.buffer.write(report)
        sys.stdout.flush()
    return Status.DONE
