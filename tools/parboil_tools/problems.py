"""A benchmark's inputs and options, checked against its limits before an oracle sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeAlias

import numpy as np

from .arrays import Array, frame_bytes, npy_bytes, read_frame, read_npy, size_text
from .errors import CommandError, Status
from .options import make_options
from .oracle import filter as filter_oracle
from .oracle import sad as sad_oracle

INPUT_NAMES = {
    "sad": ("reference.bin", "frame.bin"),
    "conv2d": ("image.npy", "mask.npy"),
    "separable-conv": ("image.npy", "row.npy", "column.npy"),
}
MAX_IMAGE_SIDE = 32768
MAX_MASK_SIDE = {"conv2d": 63, "separable-conv": 511}
MAX_F16_TAPS = 121


@dataclass(frozen=True)
class SadProblem:
    benchmark: ClassVar[str] = "sad"
    reference: Array
    frame: Array
    options: sad_oracle.Options

    def __post_init__(self) -> None:
        if not 1 <= self.options.range <= sad_oracle.MAX_RANGE:
            raise CommandError(
                f"--range is {self.options.range}; give 1 to {sad_oracle.MAX_RANGE}",
                Status.BAD_USAGE,
            )
        if self.reference.shape != self.frame.shape:
            raise CommandError(
                f"the reference is {size_text(self.reference)} but the frame is "
                f"{size_text(self.frame)}; give two pictures of one size"
            )
        brightest = max(self.reference.max(), self.frame.max())
        if self.options.mode == "table" and brightest > 255:
            raise CommandError(
                f"a pixel is {brightest}, but --mode table takes 255 at most, as its costs have "
                "16 bits; use --mode vectors"
            )

    @property
    def output_suffix(self) -> str:
        return ".bin" if self.options.mode == "table" else ".npy"

    def input_files(self) -> list[bytes]:
        return [frame_bytes(self.reference), frame_bytes(self.frame)]

    def golden_file(self) -> bytes:
        if self.options.mode == "table":
            return sad_oracle.table_file(self.reference, self.frame, self.options.range)
        return npy_bytes(sad_oracle.vectors(self.reference, self.frame, self.options.range))


@dataclass(frozen=True)
class FilterProblem:
    output_suffix: ClassVar[str] = ".npy"
    image: Array
    masks: Sequence[Array]  # [mask], or [row, column]
    options: filter_oracle.Options

    def __post_init__(self) -> None:
        self._check_image()
        for mask in self.masks:
            self._check_mask(mask)
        width, height = self.mask_size
        fits = width <= self.image.shape[1] and height <= len(self.image)
        if self.options.border == "valid" and not fits:
            raise CommandError(
                f"--border valid leaves nothing of a {size_text(self.image)} image under a "
                f"{width}x{height} mask; choose another border"
            )
        taps = sum(mask.size for mask in self.masks)
        if self.options.accumulate == "f16" and taps > MAX_F16_TAPS:
            raise CommandError(
                f"--accumulate f16 takes {MAX_F16_TAPS} taps at most, not {taps}; use f32",
                Status.BAD_USAGE,
            )

    def _check_image(self) -> None:
        check_image_shape(self.image.shape)
        if self.image.dtype not in (np.uint8, np.float16, np.float32):
            raise CommandError(
                f"the image is {self.image.dtype}; convert it to uint8, float16 or float32"
            )

    def _check_mask(self, mask: Array) -> None:
        if mask.ndim > 2 or (len(self.masks) == 2 and mask.size not in mask.shape):
            wanted = "a 2-D mask" if len(self.masks) == 1 else "a 1-D row and a 1-D column"
            raise CommandError(f"a mask has the shape {mask.shape}; give {wanted}")
        check_mask_side(self.benchmark, max(mask.shape, default=1))
        check_weights(mask)

    @property
    def benchmark(self) -> str:
        return "conv2d" if len(self.masks) == 1 else "separable-conv"

    @property
    def mask_size(self) -> tuple[int, int]:
        """Width, then height."""
        if len(self.masks) == 2:
            return self.masks[0].size, self.masks[1].size
        height, width = np.atleast_2d(self.masks[0]).shape
        return width, height

    def input_files(self) -> list[bytes]:
        return [npy_bytes(self.image), *(npy_bytes(mask.astype(np.float32)) for mask in self.masks)]

    def golden_file(self) -> bytes:
        return npy_bytes(filter_oracle.filtered(self.image, self.masks, self.options))


Problem: TypeAlias = SadProblem | FilterProblem


def check_image_shape(shape: tuple[int, ...]) -> None:
    if len(shape) < 2 or shape[2:] not in ((), (1,), (2,), (3,), (4,)):
        raise CommandError(
            f"the image has the shape {shape}; give height x width, "
            "or height x width x 1 to 4 channels"
        )
    if max(shape) > MAX_IMAGE_SIDE:
        raise CommandError(
            f"the image is {shape[1]}x{shape[0]}; crop it to {MAX_IMAGE_SIDE} on a side at most"
        )


def check_mask_side(benchmark: str, side: int) -> None:
    if not 1 <= side <= MAX_MASK_SIDE[benchmark]:
        limits = " and ".join(f"1 to {most} in {name}" for name, most in MAX_MASK_SIDE.items())
        raise CommandError(f"the mask has {side} taps on a side; the limits are {limits}")


def check_weights(mask: Array) -> None:
    finite = np.isfinite(filter_oracle.convert(mask, np.float32))
    if not finite.all():
        raise CommandError(f"the mask holds {mask[~finite][0]}; every weight must be a finite f32")


def read_problem(benchmark: str, paths: Sequence[Path], options: dict[str, Any]) -> Problem:
    if len(paths) != len(INPUT_NAMES[benchmark]):
        raise CommandError(
            f"the dataset names {len(paths)} inputs, but {benchmark} reads "
            + " ".join(INPUT_NAMES[benchmark])
        )
    if benchmark == "sad":
        reference, frame = map(read_frame, paths)
        return SadProblem(reference, frame, make_options(sad_oracle.Options, options))
    image, *masks = map(read_npy, paths)
    return FilterProblem(image, masks, make_options(filter_oracle.Options, options))
