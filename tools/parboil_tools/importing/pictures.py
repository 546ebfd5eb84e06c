"""From any file of pictures to the pixels that a benchmark takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Array, is_npy, read_frame, read_npy
from ..errors import CommandError, Status
from ..oracle.filter import convert
from ..problems import check_image_shape
from . import stills, video

_LUMA_THOUSANDTHS = (299, 587, 114)  # ITU-R BT.601


@dataclass(frozen=True)
class Source:
    path: Path
    frames: Sequence[int]
    size: tuple[int, int] | None  # Given for raw YUV alone.
    pixel_format: str

    def read(self, *, prefer_luma: bool) -> list[Array]:
        path, suffix = self.path, self.path.suffix.lower()
        if is_npy(path) or suffix == ".npy":
            return self._only_picture(read_npy(path))
        if self.size:
            size, pixel_format = self.size, self.pixel_format
            return [video.read_raw_luma(path, number, size, pixel_format) for number in self.frames]
        if suffix == ".yuv":
            raise CommandError(f"{path} is raw, so give its --size WxH", Status.BAD_USAGE)
        if stills.is_still(path):
            return [stills.read(path, number) for number in self.frames]
        if suffix == ".bin":
            frame = read_frame(path)
            return self._only_picture(frame.astype(np.uint8) if frame.max() <= 255 else frame)
        return video.read_frames(path, self.frames, prefer_luma=prefer_luma)

    def _only_picture(self, pixels: Array) -> list[Array]:
        if list(self.frames) != [0]:
            raise CommandError(f"{self.path} holds one picture; give a file for each frame")
        check_image_shape(pixels.shape)
        return [pixels]


def sad_frames(source: Source) -> list[Array]:
    return [_sad_frame(source.path, pixels) for pixels in source.read(prefer_luma=True)]


def _sad_frame(path: Path, pixels: Array) -> Array:
    whole = np.atleast_3d(convert(pixels, np.uint16))
    if (unfit := whole != np.atleast_3d(pixels)).any():
        raise CommandError(
            f"{path} holds the value {np.atleast_3d(pixels)[unfit][0]!s}, but sad takes whole "
            "numbers from 0 to 65535; scale and round it first"
        )
    if whole.shape[2] in (2, 4):
        print(f"{path}: left out the alpha channel")
    if whole.shape[2] < 3:
        return whole[..., 0]
    print(f"{path}: converted RGB to luma")
    return np.asarray((whole[..., :3] @ np.array(_LUMA_THOUSANDTHS) + 500) // 1000, np.uint16)


def filter_image(source: Source) -> Array:
    (pixels,) = source.read(prefer_luma=False)
    if pixels.dtype in (np.uint8, np.float16, np.float32):
        return pixels
    print(f"{source.path}: converted {pixels.dtype} to f32, with values unscaled")
    return convert(pixels, np.float32)
