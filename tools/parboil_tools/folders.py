"""Dataset folders in Parboil's layout: input/DESCRIPTION, the inputs, and one file in output/."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .errors import CommandError, Parser
from .options import add_benchmark_options, given_options, options_text
from .problems import INPUT_NAMES, Problem

DESCRIPTION = "input/DESCRIPTION"


@dataclass(frozen=True)
class Description:
    inputs: list[Path]
    parameters: list[str]

    def options(self) -> dict[str, Any]:
        parser = Parser(prog="parboil compare-output", add_help=False)
        add_benchmark_options(parser)
        try:
            return given_options(parser.parse(self.parameters))
        except CommandError as error:
            raise CommandError(f"in the dataset's `Parameters:`, {error}") from error


def read_description(folder: Path) -> Description:
    path = folder / DESCRIPTION
    words: dict[str, list[str]] = {"inputs": [], "parameters": []}
    for line in path.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines():
        key, colon, value = line.partition(":")
        key = key.strip().lower()
        if colon and key in words:
            try:
                words[key] += shlex.split(value.replace(",", " ") if key == "inputs" else value)
            except ValueError as error:
                raise CommandError(f"{path}: {str(error).lower()} in `{line}`") from error
    if not words["inputs"] or "\0" in "".join(words["inputs"]):
        raise CommandError(f"{path} names no files; it needs a line like `Inputs: a.bin b.bin`")
    return Description([path.parent / name for name in words["inputs"]], words["parameters"])


def find_golden(folder: Path) -> Path | None:
    files = sorted(
        path for path in folder.glob("output/[!.]*") if path.name.upper() != "DESCRIPTION"
    )
    if len(files) > 1:
        names = ", ".join(path.name for path in files)
        raise CommandError(f"{folder / 'output'} holds {names}; keep the golden output alone")
    return files[0] if files else None


def dataset_files(problem: Problem, prose: str) -> dict[str, bytes]:
    """A whole dataset, by path within its folder."""
    names = INPUT_NAMES[problem.benchmark]
    lines = [f"Inputs: {' '.join(names)}"]
    if parameters := options_text(problem.options):
        lines.append(f"Parameters: {parameters}")
    inputs = zip(names, problem.input_files(), strict=True)
    return {
        DESCRIPTION: "\n".join([*lines, "", prose, ""]).encode(errors="replace"),
        **{f"input/{name}": content for name, content in inputs},
        f"output/out{problem.output_suffix}": problem.golden_file(),
    }


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def create_folder(folder: Path, files: Mapping[str, bytes], *, replace: bool = False) -> None:
    """The folder appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".unfinished-", dir=folder.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        write_files(new, files)
        try:
            if replace and folder.exists():
                folder.rename(old)
            new.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
