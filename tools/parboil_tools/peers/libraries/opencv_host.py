"""OpenCV on the host's cores."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise

import cv2
import numpy as np

from ...arrays import Array
from ..job import Call, Device, FilterJob
from .opencv_calls import Filter, filters


def start(_: Device) -> str:
    return str(cv2.__version__)


def _in_strips(name: str, apply: Filter, job: FilterJob, image: Array) -> Iterator[Call]:
    """Some of OpenCV's filters use one thread, so each core gets a strip and its margins."""
    cores = cv2.getNumThreads()
    top, bottom = job.margins[2:]
    sources, outputs, wanted = [], [], []
    for first, end in pairwise(np.linspace(0, len(image), min(cores, len(image)) + 1, dtype=int)):
        above = min(top, first)
        sources.append(image[first - above : end + bottom])
        outputs.append(np.zeros_like(sources[-1]))
        wanted.append(outputs[-1][above : above + end - first])
    with ThreadPoolExecutor(cores) as pool:
        cv2.setNumThreads(1)
        yield Call(
            f"{name} in strips",
            run=lambda: list(pool.map(apply, sources, outputs)),
            read=lambda rows: np.concatenate(wanted)[rows],
        )
        cv2.setNumThreads(cores)


def calls(job: FilterJob) -> Iterator[Call]:
    image = np.array(job.image)
    for name, apply in filters(job, np.asarray).items():
        yield from _in_strips(name, apply, job, image)
        output = np.zeros_like(image)
        yield Call(name, partial(apply, image, output), output.__getitem__)
