"""The seam between the scoreboard and a peer.

A peer's module has two functions. `start(device)` readies the library and returns its version.
`calls(job)` yields each way that the library has of doing the job, and none if it lacks the type.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, read_frame, read_npy
from .cells import FilterCell
from .inputs import Case

Device = dict[str, Any]  # as in a record


class UnavailableError(Exception):
    """The peer cannot run on this machine at all."""


@dataclass(frozen=True)
class Call:
    """One way to do a job, with the data already where the library wants it."""

    name: str
    run: Callable[[], object]  # may return before the work is done
    read: Callable[[Array], Array]  # these rows of the result, on the host
    finish: Callable[[], object] = lambda: None  # waits for the work


@dataclass(frozen=True)
class FilterJob:
    """A correlation with the `nearest` border, into the image's own type."""

    cell: FilterCell
    image: Array  # height x width x channels
    passes: list[Array]  # the mask; or the row (1 x n), then the column (n x 1)

    @property
    def mask(self) -> Array:
        return self.passes[1] @ self.passes[0] if self.cell.separable else self.passes[0]

    @property
    def is_square_blur(self) -> bool:
        """Whether a library's Gaussian blur of `mask_width` taps does this job."""
        cell = self.cell
        return cell.separable and cell.mask_width == cell.mask_height and cell.mask_width % 2 == 1

    @property
    def margins(self) -> tuple[int, int, int, int]:
        """How far the mask reaches to the left, right, top and bottom."""
        width, height = self.cell.mask_width, self.cell.mask_height
        return width // 2, (width - 1) // 2, height // 2, (height - 1) // 2


@dataclass(frozen=True)
class SearchJob:
    """Finds dx, dy and cost of each 16x16 block."""

    reference: Array
    frame: Array
    search_range: int


def load(case: Case) -> FilterJob | SearchJob:
    cell = case.cell
    if not isinstance(cell, FilterCell):
        reference, frame = (read_frame(path).astype(np.uint8) for path in case.inputs)
        return SearchJob(reference, frame, cell.search_range)
    image, *passes = map(read_npy, case.inputs)
    if cell.separable:
        passes = [passes[0][None, :], passes[1][:, None]]
    return FilterJob(cell, np.atleast_3d(image), [np.array(weights) for weights in passes])
