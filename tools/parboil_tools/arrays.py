"""Arrays, and the two files that hold them: NumPy's .npy and Parboil's frame."""

import io
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tokenize import TokenError
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .errors import CommandError

Array: TypeAlias = NDArray[Any]


def is_npy(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(np.lib.format.MAGIC_PREFIX)) == np.lib.format.MAGIC_PREFIX


def read_npy(path: Path) -> Array:
    """Maps the file, so that a header that lies costs no memory."""
    try:
        array = np.asarray(np.lib.format.open_memmap(path, mode="r"))
    except (ValueError, OverflowError, SyntaxError, TokenError) as error:
        raise CommandError(
            f"{path} is not a whole .npy file of numbers ({error}); write it with numpy.save"
        ) from error
    if array.dtype.kind not in "buif" or array.size == 0:
        raise CommandError(
            f"{path} holds {array.dtype} of shape {array.shape}; save integers or floats, "
            "one at least"
        )
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def npy_bytes(array: Array) -> bytes:
    file = io.BytesIO()
    np.save(file, np.ascontiguousarray(array, array.dtype.newbyteorder("<")))
    return file.getvalue()


def read_frame(path: Path) -> Array:
    """A frame is little-endian u16 throughout: width, height, then the pixels by rows."""
    size = path.stat().st_size
    if size < 4:
        raise CommandError(f"{path} holds {size} bytes, too few for a frame's header")
    width, height = np.fromfile(path, "<u2", count=2).tolist()
    if width * height == 0:
        raise CommandError(f"{path} has no pixels: its header says {width}x{height}")
    if size != 4 + 2 * width * height:
        raise CommandError(
            f"{path} holds {size} bytes, but its header ({width}x{height}) "
            f"calls for {4 + 2 * width * height}"
        )
    return np.fromfile(path, "<u2", offset=4).reshape(height, width)


def frame_bytes(frame: Array) -> bytes:
    return np.array(frame.shape[::-1], "<u2").tobytes() + frame.astype("<u2").tobytes()


def size_text(picture: Array) -> str:
    return f"{picture.shape[1]}x{picture.shape[0]}"


def on_all_cores(work: Callable[[int], None], items: Iterable[int]) -> None:
    """Threads are enough, as NumPy lets go of the interpreter's lock in its loops."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        list(pool.map(work, items))
