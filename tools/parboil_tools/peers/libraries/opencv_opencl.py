"""OpenCV's OpenCL kernels, on the device that we are timed on."""

import os
from collections.abc import Iterator

import cv2
import numpy as np

from ..job import Call, Device, FilterJob, UnavailableError
from .opencv_calls import Filter, filters


def start(device: Device) -> str:
    # OpenCV reads these at its first OpenCL call. It matches parts of names, and splits at colons.
    name = device["name"].partition(":")[0].strip()
    os.environ["OPENCV_OPENCL_DEVICE"] = f":{device['type']}:{name}"
    # Left to itself it opens libOpenCL.so, which may be another loader than the one that we link.
    os.environ["OPENCV_OPENCL_RUNTIME"] = "libOpenCL.so.1"
    # Without a pool, a separable filter allocates its intermediate image in every call.
    os.environ["OPENCV_OPENCL_BUFFERPOOL_LIMIT"] = "4096MB"
    if not cv2.ocl.useOpenCL():
        raise UnavailableError(f'OpenCV cannot use "{name}" through OpenCL')
    return str(cv2.__version__)


def _call(name: str, apply: Filter, job: FilterJob, source: cv2.UMat) -> Call:
    output = cv2.UMat(np.zeros_like(job.image))
    return Call(
        name, lambda: apply(source, output), lambda rows: output.get()[rows], cv2.ocl.finish
    )


def calls(job: FilterJob) -> Iterator[Call]:
    if found := filters(job, cv2.UMat):
        source = cv2.UMat(job.image)
        for name, apply in found.items():
            yield _call(name, apply, job, source)
