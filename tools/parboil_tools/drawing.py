"""Pictures of results: a filtered image, a motion field, and where two outputs differ."""

import colorsys
import math
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from .arrays import Array
from .files import replace_file
from .oracle.sad import MACROBLOCK

_SMALLEST_SIDE = 720  # Marks on a smaller picture are hard to see, so it is enlarged.


def visible(values: Array) -> Image.Image:
    """Shows u8 as it is, and stretches other types from their least value to their greatest.

    A second or fourth channel is left out: an edge filter turns alpha to zero, hiding everything.
    """
    values = np.atleast_3d(values)
    values = values[..., :3] if values.shape[2] >= 3 else values[..., 0]
    if values.dtype != np.uint8:
        levels = values.astype(np.float32)
        finite = np.isfinite(levels)
        low = levels.min(initial=np.inf, where=finite)
        high = levels.max(initial=-np.inf, where=finite)
        with np.errstate(all="ignore"):
            levels -= low
            levels *= 255 / (high - low)
        values = np.nan_to_num(levels, copy=False).clip(0, 255).round().astype(np.uint8)
    return Image.fromarray(values)


def _backdrop(ground: Array) -> tuple[Image.Image, int]:
    """The ground, grey and dim so that marks stand out, and how many times it was enlarged."""
    zoom = math.ceil(_SMALLEST_SIDE / max(ground.shape[:2]))
    grey = visible(ground).convert("L").point(lambda level: level * 0.6)
    size = (grey.width * zoom, grey.height * zoom)
    return grey.resize(size, Image.Resampling.NEAREST).convert("RGB"), zoom


def _middle(macroblock: int, side: int) -> float:
    """Of the part that lies inside the frame."""
    start = macroblock * MACROBLOCK
    return (start + min(start + MACROBLOCK, side)) / 2


def motion_field(frame: Array, motion_by_row: dict[int, Array]) -> Image.Image:
    """A dot on each macroblock, and a line to its match in a hue that shows the direction."""
    picture, zoom = _backdrop(frame)
    draw = ImageDraw.Draw(picture)
    thickness = min(zoom + 1, 4)
    for row, motion in motion_by_row.items():
        for column, (dx, dy) in enumerate(motion.tolist()):
            x, y = _middle(column, frame.shape[1]) * zoom, _middle(row, frame.shape[0]) * zoom
            hue = math.atan2(dy, dx) / math.tau % 1
            colour = tuple(map(int, colorsys.hsv_to_rgb(hue, 0.8 if dx or dy else 0, 255)))
            draw.line((x, y, x + dx * zoom, y + dy * zoom), colour, thickness)
            draw.ellipse((x - thickness, y - thickness, x + thickness, y + thickness), colour)
    return picture


def differences(ground: Array, wrong: Array) -> Image.Image:
    """Red where a pixel is wrong, with a yellow box around them all, as one is easily missed."""
    picture, zoom = _backdrop(ground)
    marks = Image.fromarray(wrong).resize(picture.size, Image.Resampling.NEAREST)
    if box := marks.getbbox():
        gap = 2 * zoom + 6
        around = (box[0] - gap, box[1] - gap, box[2] + gap, box[3] + gap)
        ImageDraw.Draw(picture).rectangle(around, outline="yellow", width=2)
    picture.paste("red", mask=marks)
    return picture


def save(picture: Image.Image, path: Path) -> None:
    content = BytesIO()
    picture.save(content, "PNG", compress_level=1)
    replace_file(path, content.getvalue())
