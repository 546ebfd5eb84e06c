"""conv2d and separable-conv, summed in float64, and the results that the error bound allows.

`masks` is always the benchmark's inputs after the image: [mask], or [row, column].
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, on_all_cores

TYPES: dict[str, Any] = {"u8": np.uint8, "f16": np.float16, "f32": np.float32, "i32": np.int32}
IMAGE_TYPES = ("u8", "f16", "f32")
PAD_MODES: dict[str, Any] = {
    "constant": "constant",
    "nearest": "edge",
    "reflect": "symmetric",
    "mirror": "reflect",
    "wrap": "wrap",
}
BORDERS = (*PAD_MODES, "valid")
ROUNDINGS = ("nearest", "amd")
# Each accumulator's unit roundoff, and the size below which a device may flush it to zero.
ACCUMULATORS = {"f32": (2.0**-24, 2.0**-126), "f16": (2.0**-11, 2.0**-14)}

_STRIP_VALUES = 1 << 16  # A strip's sums and terms stay in a core's own cache.


@dataclass(frozen=True)
class Options:
    border: str = "nearest"
    type: str | None = None
    out_type: str | None = None
    rounding: str = "nearest"
    accumulate: str = "f32"


def convert(values: Array, dtype: Any, rounding: str = "nearest") -> Array:
    """Values, unscaled, in another type. Integers saturate, and NaN gives 0."""
    if values.dtype != dtype and np.issubdtype(dtype, np.integer):
        values = values.astype(np.float64)
        whole = np.trunc(values + 0.5) if rounding == "amd" else np.rint(values)
        values = np.clip(np.nan_to_num(whole), np.iinfo(dtype).min, np.iinfo(dtype).max)
    with np.errstate(over="ignore"):
        return values.astype(dtype, copy=False)


def largest_finite(values: Array) -> float:
    return float(np.abs(values).max(initial=0, where=np.isfinite(values)))


class _Filter:
    """A padded image and the 2-D masks to pass over it: one, or a row and then a column."""

    def __init__(self, image: Array, masks: Sequence[Array], options: Options) -> None:
        if options.type:
            image = convert(image, TYPES[options.type])
        if len(masks) == 2:
            masks = [np.reshape(masks[0], (1, -1)), np.reshape(masks[1], (-1, 1))]
        self.passes = [np.atleast_2d(mask).astype(np.float32).astype(np.float64) for mask in masks]
        self.out_type = TYPES[options.out_type] if options.out_type else image.dtype
        self.mask_height, mask_width = self.passes[-1].shape[0], self.passes[0].shape[1]

        if options.border != "valid":
            # Old NumPy repeats a small image wrongly if the two sides' widths differ, so pad both
            # alike and cut off what an even mask leaves unread.
            widths = [(self.mask_height // 2,) * 2, (mask_width // 2,) * 2, (0, 0)]
            padded = np.pad(image, widths[: image.ndim], PAD_MODES[options.border])
            image = padded[: len(image) + self.mask_height - 1, : image.shape[1] + mask_width - 1]
        self.padded = image
        height, width, *channels = image.shape
        self.shape = (height - self.mask_height + 1, width - mask_width + 1, *channels)

    def for_each_strip(self, work: Callable[[slice, Array], None]) -> None:
        """Calls `work` with some rows of the output and the pixels that they depend on."""
        overlap = self.mask_height - 1
        # A row pass is repeated where strips overlap, so strips must be taller than that.
        step = max(1, _STRIP_VALUES // self.padded[0].size, 4 * overlap * (len(self.passes) - 1))

        def run(top: int) -> None:
            with np.errstate(invalid="ignore"):
                pixels = self.padded[top : top + step + overlap].astype(np.float64)
                work(slice(top, top + step), pixels)

        on_all_cores(run, range(0, self.shape[0], step))


def _correlate(pixels: Array, passes: Sequence[Array]) -> Array:
    """Zero weights are not skipped, since they must spread NaN."""
    for mask in passes:
        height, width = len(pixels) - len(mask) + 1, pixels.shape[1] - mask.shape[1] + 1
        sums = np.zeros((height, width, *pixels.shape[2:]))
        step = max(1, _STRIP_VALUES // sums[0].size)
        for top in range(0, height, step):
            part, source = sums[top : top + step], pixels[top:]
            term = np.empty_like(part)
            for (v, u), weight in np.ndenumerate(mask):
                part += np.multiply(source[v : v + len(part), u : u + width], weight, out=term)
        pixels = sums
    return pixels


def filtered(image: Array, masks: Sequence[Array], options: Options) -> Array:
    """The golden output: each exact sum, rounded once to the output's type."""
    job = _Filter(image, masks, options)
    output = np.empty(job.shape, job.out_type)

    def fill(rows: slice, pixels: Array) -> None:
        output[rows] = convert(_correlate(pixels, job.passes), job.out_type, options.rounding)

    job.for_each_strip(fill)
    return output


@dataclass(frozen=True)
class Allowed:
    """For each output value: the best answer, and the least and greatest that are right."""

    best: Array
    low: Array
    high: Array

    def rejects(self, output: Array) -> Array:
        inside = (self.low <= output) & (output <= self.high)
        return np.asarray(~(inside | (np.isnan(output) & np.isnan(self.best))))

    def widened(self) -> "Allowed":
        """With the one more unit in the last place that a golden output may differ by."""
        if self.best.dtype.kind != "f":
            return Allowed(self.best, self.low - 1.0, self.high + 1.0)
        with np.errstate(over="ignore"):
            low, high = np.nextafter(self.low, -np.inf), np.nextafter(self.high, np.inf)
        return Allowed(self.best, low, high)


def allowed(image: Array, masks: Sequence[Array], options: Options) -> Allowed:
    """Applies the error bound.

    Rounding never reorders values, so rounding both ends of a sum's interval accounts for the
    half unit in the last place, for saturation and for either way of rounding to integers.
    """
    job = _Filter(image, masks, options)
    result = Allowed(*(np.empty(job.shape, job.out_type) for _ in range(3)))
    roundoff, smallest_normal = ACCUMULATORS[options.accumulate]
    taps = sum(mask.size for mask in job.passes)
    flushed = taps * smallest_normal * max(1.0, *map(largest_finite, [job.padded, *job.passes]))

    def fill(rows: slice, pixels: Array) -> None:
        exact = _correlate(pixels, job.passes)
        magnitude = _correlate(np.abs(pixels), [np.abs(mask) for mask in job.passes])
        bound = np.where(np.isfinite(exact), (taps + 8) * roundoff * magnitude + flushed, 0)
        result.best[rows] = convert(exact, job.out_type, options.rounding)
        result.low[rows] = convert(exact - bound, job.out_type, options.rounding)
        result.high[rows] = convert(exact + bound, job.out_type, options.rounding)

    job.for_each_strip(fill)
    return result
