"""From a mask's name or file to the inputs of conv2d or separable-conv."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..arrays import Array, is_npy, read_npy
from ..errors import CommandError, Status
from ..problems import check_mask_side, check_weights
from . import mask_text

NAMES = "gaussian:N, box:N, sobel, sharpen"
_FIXED = {
    "sobel": [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]],
    "sharpen": [[0, -1, 0], [-1, 5, -1], [0, -1, 0]],
}
# As a share of the largest weight. It lets through a product whose weights were rounded in print.
_FACTORING_TOLERANCE = 1e-4


def _blur_taps(kind: str, count: int) -> Array:
    sigma = 0.3 * ((count - 1) / 2 - 1) + 0.8  # OpenCV's rule for a size given alone.
    distances = np.arange(count) - (count - 1) / 2
    taps = np.ones(count) if kind == "box" else np.exp(-((distances / sigma) ** 2) / 2)
    return np.asarray(taps / taps.sum())


def _weights(benchmark: str, name: str) -> Array:
    if name.lower() in _FIXED:
        return np.array(_FIXED[name.lower()], np.float64)
    if blur := re.fullmatch(r"(gaussian|box):(\d{1,9})", name.lower()):
        check_mask_side(benchmark, int(blur[2]))
        taps = _blur_taps(blur[1], int(blur[2]))
        return np.outer(taps, taps)

    path = Path(name)
    if not path.exists():
        status = Status.BAD_INPUT if path.suffix else Status.BAD_USAGE
        raise CommandError(f"the mask {name} is no file, and none of {NAMES}", status)
    mask = np.atleast_2d(read_npy(path) if is_npy(path) else mask_text.read(path))
    if mask.ndim > 2:
        raise CommandError(f"{path} has the shape {mask.shape}; a mask has one or two dimensions")
    check_mask_side(benchmark, max(mask.shape))
    check_weights(mask)
    return mask.astype(np.float64)


def _factor(name: str, mask: Array) -> list[Array]:
    """The row and column through the largest weight. A blur's two factors each sum to 1."""
    y, x = np.unravel_index(np.abs(mask).argmax(), mask.shape)
    if mask[y, x] == 0:
        return [mask[y], np.ones(len(mask))]
    total = np.abs(mask[:, x]).sum() * np.sign(mask[y, x])
    row, column = mask[y] * total / mask[y, x], mask[:, x] / total
    error = np.abs(np.outer(column, row) - mask).max()
    if error > _FACTORING_TOLERANCE * abs(mask[y, x]):
        raise CommandError(
            f"{name} does not separate: as a column times a row, a weight would be off by "
            f"{error:.3g}; add it to conv2d instead"
        )
    print(
        f"{name}: factored into a row of {row.size} and a column of {column.size}, "
        f"whose product is within {error:.1g} of each weight"
    )
    return [row, column]


def load(benchmark: str, names: Sequence[str]) -> list[Array]:
    """The benchmark's masks from one mask or, for separable-conv, from a row and a column."""
    masks = [_weights(benchmark, name) for name in names]
    if benchmark == "conv2d":
        return masks
    if len(masks) == 1:
        return _factor(names[0], masks[0])
    return [np.atleast_1d(mask.squeeze()) for mask in masks]
