"""What the peers that keep their data in CuPy's arrays share. All use CUDA's default stream."""

from collections.abc import Callable
from typing import Any

import cupy

from ...arrays import Array
from ..job import Call


def synchronize() -> None:
    cupy.cuda.runtime.deviceSynchronize()


def call_into(output: Any, name: str, run: Callable[[], object]) -> Call:
    """Clears the output, so that no call passes on what an earlier one wrote."""
    output.data.memset(0, output.nbytes)

    def read(rows: Array) -> Any:
        return output.take(cupy.asarray(rows), axis=0).get()

    return Call(name, run, read, synchronize)
