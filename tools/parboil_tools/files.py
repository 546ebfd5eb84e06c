"""Writing a file so that a reader sees all of it or nothing."""

from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import CommandError


def replace_file(path: Path, content: bytes) -> None:
    """A full disk leaves the old file as it was."""
    if path.exists() and not path.is_file():  # Such as /dev/stdout.
        path.write_bytes(content)
        return
    target = path.resolve()
    try:
        with TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as scratch:
            draft = Path(scratch, target.name)
            draft.write_bytes(content)
            draft.replace(target)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from error
