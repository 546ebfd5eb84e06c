"""Writes the committed datasets, goldens and digests again, from their recipes."""

from . import ROOT
from .errors import Parser, Status
from .folders import write_files
from .shipped import RECIPES, committed_files


def main(argv: list[str]) -> int:
    Parser(prog="python -m parboil_tools regenerate", description=__doc__).parse_args(argv)
    for benchmark, recipes in RECIPES.items():
        for name in recipes:
            print(benchmark, name, flush=True)
            write_files(ROOT, committed_files(benchmark, name))
    return Status.DONE
