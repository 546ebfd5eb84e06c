"""Calls a Python command in this process, which is far quicker than starting one for each case."""

import contextlib
import io
from typing import NamedTuple

from parboil_tools.__main__ import run
from parboil_tools.errors import CommandError


class Outcome(NamedTuple):
    status: int
    text: str


def tool(*arguments):
    """The exit status, and what was printed followed by any error's message."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            return Outcome(run([str(word) for word in arguments]), printed.getvalue())
        except CommandError as error:
            return Outcome(error.status, f"{printed.getvalue()}{error}")
