"""CuPy's counterpart of SciPy's ndimage."""

from collections.abc import Iterator

import cupy
from cupyx.scipy import ndimage

from ..job import Call, Device, FilterJob
from .cupy_calls import call_into, synchronize


def start(_: Device) -> str:
    synchronize()
    return str(cupy.__version__)


def calls(job: FilterJob) -> Iterator[Call]:
    # An axis of one channel would cost each thread some index arithmetic.
    image = job.image[..., 0] if job.cell.channels == 1 else job.image
    passes = [weights if image.ndim == 2 else weights[..., None] for weights in job.passes]
    masks = [cupy.asarray(weights) for weights in passes]
    stages = [cupy.asarray(image), *(cupy.empty(image.shape, image.dtype) for _ in masks)]

    def run() -> None:
        for index, mask in enumerate(masks):
            ndimage.correlate(stages[index], mask, output=stages[index + 1], mode="nearest")

    yield call_into(stages[-1], "ndimage.correlate", run)
