"""Failures that end a command with one message and one of the suite's exit statuses."""

import argparse
from collections.abc import Sequence
from enum import IntEnum
from typing import NoReturn


class Status(IntEnum):
    DONE = 0
    RUN_FAILED = 2
    MISMATCH = 3
    UNKNOWN_DATASET = 5
    INTERRUPTED = 6
    BAD_USAGE = 64
    BAD_INPUT = 65


class CommandError(Exception):
    """Its message says what is wrong, with the values, and what to do."""

    def __init__(self, message: str, status: Status = Status.BAD_INPUT) -> None:
        super().__init__(message)
        self.status = status


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors have the status for bad usage."""

    def error(self, message: str) -> NoReturn:
        raise CommandError(f"{message}; see `{self.prog} --help`", Status.BAD_USAGE)

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        """Takes options anywhere, even after the `--` that people know from `run`."""
        return self.parse_intermixed_args([word for word in words if word != "--"])
