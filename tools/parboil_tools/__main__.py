"""`python -m parboil_tools COMMAND ...` runs the `main` of the module named after the command."""

import importlib
import shlex
import signal
import sys

from .errors import CommandError, Status

COMMANDS = ("compare-output", "dataset", "generate", "peers", "picture", "regenerate", "report")
PACKAGES = {"numpy": "numpy", "PIL": "pillow", "jinja2": "jinja2"}


def run(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        raise CommandError(f"name one of these commands: {', '.join(COMMANDS)}", Status.BAD_USAGE)
    try:
        command = importlib.import_module(f".{arguments[0].replace('-', '_')}", __package__)
        return int(command.main(arguments[1:]))
    except ModuleNotFoundError as error:
        if error.name not in PACKAGES:
            raise
        package = PACKAGES[error.name]
        raise CommandError(
            f"{arguments[0]} needs the Python package {package}; get it with `make setup` "
            f"or `{shlex.quote(sys.executable)} -m pip install {package}`",
            Status.RUN_FAILED,
        ) from error
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise CommandError(f"{where}{error.strerror or error}") from error
    except MemoryError as error:
        raise CommandError(f"out of memory: {error}", Status.RUN_FAILED) from error


def main() -> int:
    # Being told to stop unwinds like Ctrl-C, so that half-made files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return run(sys.argv[1:])
    except CommandError as error:
        print(f"parboil: {error}", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        return Status.INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
