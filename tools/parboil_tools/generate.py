"""Makes a shipped dataset that is too large to commit, and checks it against its digests."""

from pathlib import Path

from . import ROOT
from .errors import CommandError, Parser, Status
from .folders import DESCRIPTION, create_folder
from .shipped import DIGESTS, RECIPES, digests


def main(argv: list[str]) -> int:
    parser = Parser(prog="python -m parboil_tools generate", description=__doc__)
    parser.add_argument("benchmark", choices=RECIPES)
    parser.add_argument("name")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args(argv)
    benchmark, name, folder = arguments.benchmark, arguments.name, arguments.folder

    names = [each for each, recipe in RECIPES[benchmark].items() if not recipe.committed]
    if name not in names:
        raise CommandError(
            f"{benchmark} has no generated dataset {name}; it has {', '.join(names)}",
            Status.UNKNOWN_DATASET,
        )
    listed = ROOT / "datasets" / benchmark / name / DIGESTS
    files = RECIPES[benchmark][name].files()
    if digests(files).split() != listed.read_bytes().split():
        raise CommandError(
            f"the generated files do not have the digests in {listed}; if the generator was "
            "changed on purpose, run `python -m parboil_tools regenerate`",
            Status.RUN_FAILED,
        )
    try:
        create_folder(folder, files)
    except OSError:
        if not (folder / DESCRIPTION).exists():  # Otherwise a run beside this one made it first.
            raise
    return Status.DONE
