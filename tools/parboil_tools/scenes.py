"""Seeded pictures, made by integer arithmetic alone so that every machine makes the same bytes.

NumPy's random generators are avoided, as their streams may change between versions.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .oracle.sad import MACROBLOCK

FASTEST_MOTION = 7
_DISCS = 6


def noise(height: int, width: int, seed: int) -> Array:
    """Independent values from 0 to 255: a multiply-and-shift hash of position and seed."""
    bits = np.arange(height * width, dtype=np.uint32)
    bits += np.uint32(seed * 0x9E3779B1 % 2**32)
    for multiplier in (0x85EBCA6B, 0xC2B2AE35):
        bits ^= bits >> np.uint32(15)
        bits *= np.uint32(multiplier)
    bits >>= np.uint32(24)
    return bits.view(np.int32).reshape(height, width)


def _doubled(coarse: Array, height: int, width: int) -> Array:
    """Twice the size, by linear interpolation."""
    tall = np.repeat(coarse, 2, axis=0)
    tall = tall[:height] + tall[1 : height + 1]
    wide = np.repeat(tall, 2, axis=1)
    return np.asarray((wide[:, :width] + wide[:, 1 : width + 1]) >> 2)


def _texture(height: int, width: int, seed: int, strength: int = 12) -> Array:
    """Clouds around zero, in 256ths of a level: fine noise over stronger noise of half the size."""
    texture = noise(height, width, 64 * seed + strength)
    texture -= 128
    texture *= strength
    if strength < 64:
        coarse = _texture(height // 2 + 1, width // 2 + 1, seed, strength * 3 // 2)
        texture += _doubled(coarse, height, width)
    return texture


@dataclass(frozen=True)
class _Layer:
    """A textured disc. The ground is one that covers the picture wherever it moves."""

    top: int
    left: int
    levels: Array  # in 256ths
    shape: Array
    motion: tuple[int, int]


def _layers(width: int, height: int, seed: int) -> list[_Layer]:
    layers = []
    for index, choices in enumerate(noise(1 + _DISCS, 6, seed).tolist()):
        x, y, size, brightness, dx, dy = choices
        if index == 0:
            top = left = -FASTEST_MOTION
            shape = np.ones((height - 2 * top, width - 2 * left), bool)
        else:
            radius = min(width, height) * (192 + size) // 2048
            top, left = height * y // 256 - radius, width * x // 256 - radius
            squares = np.arange(-radius, radius + 1) ** 2
            shape = squares[:, None] + squares <= radius**2
        levels = _texture(len(shape), shape.shape[1], 8 * seed + index)
        levels += 256 * (64 + brightness // 2 if index else 128)
        speeds = 2 * FASTEST_MOTION + 1
        motion = (dx % speeds - FASTEST_MOTION, dy % speeds - FASTEST_MOTION)
        layers.append(_Layer(top, left, levels, shape, motion))
    return layers


def _paint(width: int, height: int, layers: list[_Layer], moved: bool) -> tuple[Array, Array]:
    """The picture in 256ths of a level, and which layer shows at each pixel."""
    picture = np.zeros((height, width), np.int32)
    owners = np.zeros((height, width), np.int8)
    for index, layer in enumerate(layers):
        dx, dy = layer.motion if moved else (0, 0)
        top, left = layer.top + dy, layer.left + dx
        visible = np.s_[max(-top, 0) : max(height - top, 0), max(-left, 0) : max(width - left, 0)]
        shape = layer.shape[visible]
        top, left = max(top, 0), max(left, 0)
        place = np.s_[top : top + shape.shape[0], left : left + shape.shape[1]]
        np.copyto(picture[place], layer.levels[visible], where=shape)
        np.copyto(owners[place], index, where=shape)
    return np.clip(picture, 0, 255 * 256, out=picture), owners


def still(width: int, height: int, seed: int) -> Array:
    """A picture in f32, from 0 to 255 in steps of 1/256."""
    picture = _paint(width, height, _layers(width, height, seed), moved=False)[0]
    return picture.astype(np.float32) / np.float32(256)


@dataclass(frozen=True)
class MovingScene:
    """Two u8 frames. But for a little noise, frame(x, y) is reference(x + dx, y + dy)."""

    reference: Array
    frame: Array
    motion: Array  # dx and dy of each whole macroblock, by row and column
    known: Array  # whether the macroblock moves as one, and all of it shows in both frames


def moving_scene(width: int, height: int, seed: int) -> MovingScene:
    """Discs over a ground, each of which moves by up to FASTEST_MOTION along each axis."""
    layers = _layers(width, height, seed)
    reference, reference_owners = _paint(width, height, layers, moved=True)
    frame, frame_owners = _paint(width, height, layers, moved=False)
    frame += noise(height, width, seed + 1)

    rows, columns = height // MACROBLOCK, width // MACROBLOCK
    motion = np.zeros((rows, columns, 2), np.int32)
    known = np.zeros((rows, columns), bool)
    around = np.pad(reference_owners, FASTEST_MOTION, constant_values=-1)
    for index, layer in enumerate(layers):
        left, top = (FASTEST_MOTION + step for step in layer.motion)
        shows = (frame_owners == index) & (around[top : top + height, left : left + width] == index)
        shows = shows[: rows * MACROBLOCK, : columns * MACROBLOCK]
        whole = shows.reshape(rows, MACROBLOCK, columns, MACROBLOCK).all(axis=1).all(axis=2)
        motion[whole] = layer.motion
        known |= whole
    return MovingScene(
        (reference >> 8).astype(np.uint8), (frame >> 8).astype(np.uint8), motion, known
    )
