"""Builds and calls full_search.c."""

import ctypes
import functools
import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...oracle.sad import MACROBLOCK, macroblock_counts
from ..job import Call, Device, SearchJob, UnavailableError


@functools.cache
def _library() -> ctypes.CDLL:
    source = Path(__file__).with_name("full_search.c")
    with tempfile.TemporaryDirectory() as folder:
        target = f"{folder}/full_search.so"
        flags = ["-std=gnu23", "-O3", "-march=native", "-fopenmp", "-fPIC", "-shared"]
        compiler = shlex.split(os.environ.get("CC", "cc"))
        command = [*compiler, *flags, "-o", target, str(source), "-lavutil"]
        build = subprocess.run(command, capture_output=True, text=True, check=False)
        if build.returncode != 0:
            raise UnavailableError(f"install libavutil-dev ({build.stderr.splitlines()[0]})")
        return ctypes.CDLL(target)


def start(_: Device) -> str:
    _library().start.restype = ctypes.c_char_p
    version: bytes | None = _library().start()
    if version is None:
        raise UnavailableError("this libavutil was built without pixelutils")
    return version.decode()


def calls(job: SearchJob) -> Iterator[Call]:
    """An encoder keeps its frames as padded bytes, so making those is not timed."""
    rows, columns = macroblock_counts(job.frame)
    extension = [(0, -length % MACROBLOCK) for length in job.frame.shape]
    frame = np.pad(job.frame, extension, "edge")
    reference = np.pad(np.pad(job.reference, extension, "edge"), job.search_range, "edge")
    vectors = np.zeros((rows, columns, 3), np.int32)
    arguments = (frame.ctypes, reference.ctypes, rows, columns, job.search_range, vectors.ctypes)
    yield Call("16x16 full search", lambda: _library().search(*arguments), vectors.__getitem__)
