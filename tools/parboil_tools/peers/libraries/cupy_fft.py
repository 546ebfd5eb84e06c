"""Convolution by cuFFT. Plans, buffers and the mask's spectrum are made ahead."""

from collections.abc import Iterator
from typing import Any

import cupy
import numpy as np
from cupyx.scipy.fft import get_fft_plan, next_fast_len

from ..job import Call, Device, FilterJob
from .cupy_calls import call_into, synchronize


def start(_: Device) -> str:
    synchronize()
    return f"cuFFT {cupy.cuda.cufft.getVersion()}"


def _pad(padded: Any, planes: Any, margins: tuple[int, int, int, int]) -> None:
    """Repeats the edges, which a transform would wrap round."""
    left, right, top, bottom = margins
    end_y, end_x = top + planes.shape[1], left + planes.shape[2]
    padded[:, top:end_y, left:end_x] = planes
    padded[:, top:end_y, :left] = planes[:, :, :1]
    padded[:, top:end_y, end_x : end_x + right] = planes[:, :, -1:]
    padded[:, :top] = padded[:, top : top + 1]
    padded[:, end_y : end_y + bottom] = padded[:, end_y - 1 : end_y]


def calls(job: FilterJob) -> Iterator[Call]:
    cell, cufft = job.cell, cupy.cuda.cufft
    height = next_fast_len(cell.height + cell.mask_height - 1)
    width = 2 * next_fast_len((cell.width + cell.mask_width) // 2)  # Real transforms like it even.
    padded = cupy.zeros((cell.channels, height, width), np.float32)
    filtered = cupy.empty_like(padded)
    spectrum = cupy.empty((cell.channels, height, width // 2 + 1), np.complex64)
    forward = get_fft_plan(padded, axes=(1, 2), value_type="R2C")
    inverse = get_fft_plan(spectrum, shape=(height, width), axes=(1, 2), value_type="C2R")

    # The conjugate makes it a correlation, and the scale is the one that cuFFT leaves out.
    padded[:, : cell.mask_height, : cell.mask_width] = cupy.asarray(job.mask / (height * width))
    forward.fft(padded, spectrum, cufft.CUFFT_FORWARD)
    response = spectrum[0].conj()

    source = cupy.asarray(job.image)
    output = cupy.empty_like(source)
    planes = source.transpose(2, 0, 1)
    result = filtered[:, : cell.height, : cell.width].transpose(1, 2, 0)

    def run() -> None:
        _pad(padded, planes, job.margins)
        forward.fft(padded, spectrum, cufft.CUFFT_FORWARD)
        cupy.multiply(spectrum, response, out=spectrum)
        inverse.fft(spectrum, filtered, cufft.CUFFT_INVERSE)
        output[...] = result

    yield call_into(output, "cuFFT", run)
