"""Benchmark options: from the words that are typed to an oracle's Options, and back."""

import argparse
from dataclasses import asdict, fields
from typing import Any, TypeVar

from .errors import CommandError, Parser, Status
from .oracle import filter as filter_oracle
from .oracle import sad as sad_oracle

_Options = TypeVar("_Options", sad_oracle.Options, filter_oracle.Options)


def add_benchmark_options(parser: Parser) -> None:
    group = parser.add_argument_group("sad", argument_default=argparse.SUPPRESS)
    group.add_argument("--mode", choices=("table", "vectors"))
    group.add_argument("--range", type=int, metavar="R")
    group = parser.add_argument_group("conv2d, separable-conv", argument_default=argparse.SUPPRESS)
    group.add_argument("--border", choices=filter_oracle.BORDERS)
    group.add_argument("--type", choices=filter_oracle.IMAGE_TYPES)
    group.add_argument("--out-type", choices=filter_oracle.TYPES)
    group.add_argument("--rounding", choices=filter_oracle.ROUNDINGS)
    group.add_argument("--accumulate", choices=filter_oracle.ACCUMULATORS)


def given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Those of `add_benchmark_options` that were given."""
    known = (*fields(sad_oracle.Options), *fields(filter_oracle.Options))
    return {each.name: getattr(arguments, each.name) for each in known if each.name in arguments}


def make_options(kind: type[_Options], given: dict[str, Any]) -> _Options:
    own = [field.name for field in fields(kind)]
    for name in given:
        if name not in own:
            raise CommandError(
                f"this benchmark has no {_flag(name)}; it has {', '.join(map(_flag, own))}",
                Status.BAD_USAGE,
            )
    return kind(**given)


def options_text(options: sad_oracle.Options | filter_oracle.Options) -> str:
    """The options that are not at their defaults, as they are typed."""
    values, defaults = asdict(options), asdict(type(options)())
    return " ".join(
        f"{_flag(name)} {values[name]}" for name in values if values[name] != defaults[name]
    )


def _flag(field_name: str) -> str:
    return "--" + field_name.replace("_", "-")
