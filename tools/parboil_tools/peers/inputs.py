"""The files that both sides read. Each is made once, however many cells use it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Array, frame_bytes
from ..oracle.filter import TYPES
from ..scenes import moving_scene
from .cells import Cell, FilterCell, SadCell

FULL_SCALE = 255


@dataclass(frozen=True)
class Case:
    """A cell and its files."""

    cell: Cell
    inputs: tuple[Path, ...]
    output: Path  # ours, against which the peers' are checked


def sigma(taps: int) -> float:
    """That of NPP's fixed Gaussians, so that every library's special call for a blur applies."""
    return 0.4 + 0.6 * (taps // 2)


def _gaussian(taps: int) -> Array:
    weights = np.exp(-0.5 * ((np.arange(taps) - (taps - 1) / 2) / sigma(taps)) ** 2)
    return np.asarray(weights / weights.sum(), np.float32)


def _mask(width: int, height: int) -> Array:
    """Arbitrary weights that a half turn leaves alone, so convolving equals correlating."""
    weights = np.random.default_rng(1).random((height, width))
    weights = weights + weights[::-1, ::-1]
    return np.asarray(weights / weights.sum(), np.float32)


def _image(cell: FilterCell) -> Array:
    """Noise over a checkerboard, whose edges show a shift even after the widest blur."""
    image = np.random.default_rng(1).random((cell.height, cell.width, cell.channels), np.float32)
    rows, columns = (np.arange(length) // 96 % 2 == 1 for length in image.shape[:2])
    image += (rows[:, None] ^ columns)[..., None]
    image *= FULL_SCALE / 2
    return (image[..., 0] if cell.channels == 1 else image).astype(TYPES[cell.type], copy=False)


def _saved(path: Path, make: Callable[[], Array]) -> Path:
    if not path.exists():
        np.save(path, make())
    return path


def _filter_inputs(cell: FilterCell, folder: Path) -> tuple[Path, ...]:
    name = f"{cell.type}-{cell.width}x{cell.height}x{cell.channels}.npy"
    image = _saved(folder / name, lambda: _image(cell))
    width, height = cell.mask_width, cell.mask_height
    if not cell.separable:
        return image, _saved(folder / f"mask-{width}x{height}.npy", lambda: _mask(width, height))
    row = _saved(folder / f"taps-{width}.npy", lambda: _gaussian(width))
    return image, row, _saved(folder / f"taps-{height}.npy", lambda: _gaussian(height))


def _sad_inputs(cell: SadCell, folder: Path) -> tuple[Path, ...]:
    reference = folder / f"reference-{cell.width}x{cell.height}.bin"
    frame = folder / f"frame-{cell.width}x{cell.height}.bin"
    if not frame.exists():
        scene = moving_scene(cell.width, cell.height, seed=1)
        reference.write_bytes(frame_bytes(scene.reference))
        frame.write_bytes(frame_bytes(scene.frame))
    return reference, frame


def make_case(cell: Cell, folder: Path) -> Case:
    if isinstance(cell, FilterCell):
        return Case(cell, _filter_inputs(cell, folder), folder / "output.npy")
    return Case(cell, _sad_inputs(cell, folder), folder / "output.npy")
