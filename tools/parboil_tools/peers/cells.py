"""The cells of the scoreboard. A cell's name says all there is to know about it."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import product

from ..errors import CommandError, Status
from ..oracle.filter import IMAGE_TYPES
from ..problems import MAX_IMAGE_SIDE


@dataclass(frozen=True)
class FilterCell:
    name: str
    benchmark: str
    type: str
    width: int
    height: int
    channels: int
    mask_width: int
    mask_height: int

    @property
    def separable(self) -> bool:
        return self.benchmark == "separable-conv"


@dataclass(frozen=True)
class SadCell:
    name: str
    mode: str
    width: int
    height: int
    search_range: int
    benchmark: str = "sad"


Cell = FilterCell | SadCell

_NUMBER = "([1-9][0-9]{0,4})"
_TAPS = "([1-9][0-9]{0,2})"
_FILTER = re.compile(
    f"(conv2d|separable-conv)/({'|'.join(IMAGE_TYPES)})/{_NUMBER}x{_NUMBER}(?:x([1-4]))?"
    f"/{_TAPS}(?:x{_TAPS})?"
)
_SAD = re.compile(f"sad/(table|vectors)/{_NUMBER}x{_NUMBER}/{_NUMBER}")

# Each size meets each number of channels; types and masks go round.
_SELECTION = """
    conv2d/f32/512x512/5        separable-conv/u8/512x512/3
    conv2d/f16/512x512x3/3      separable-conv/f32/512x512x3/9
    conv2d/u8/512x512x4/9       separable-conv/f16/512x512x4/5
    conv2d/u8/1920x1080/5       separable-conv/f16/1920x1080/9
    conv2d/u8/1920x1080x3/3     separable-conv/u8/1920x1080x3/5
    conv2d/f16/1920x1080x4/9    separable-conv/f32/1920x1080x4/17
    conv2d/f32/2731x1537/17     separable-conv/f32/2731x1537/5
    conv2d/f32/2731x1537x3/3    separable-conv/f16/2731x1537x3/31
    conv2d/u8/2731x1537x4/5     separable-conv/u8/2731x1537x4/9

    conv2d/f32/1920x1080/4x6    separable-conv/f32/1920x1080/127
    conv2d/f32/1920x1080/63     separable-conv/u8/1920x1080/127
    conv2d/u8/1920x1080/63
"""

# Few and small, yet they reach every call of every peer.
_SMOKE = """
    conv2d/u8/512x512x4/9  conv2d/f16/512x512x3/3  conv2d/f32/1920x1080/4x6
    separable-conv/u8/512x512/3  separable-conv/f16/512x512x4/5  separable-conv/f32/512x512x3/9
    sad/table/176x144/16  sad/vectors/176x144/16
"""


def _spelled(name: str) -> Cell | None:
    if match := _FILTER.fullmatch(name):
        benchmark, pixel_type, width, height, channels, across, down = match.groups()
        sizes = (width, height, channels or 1, across, down or across)
        return FilterCell(name, benchmark, pixel_type, *map(int, sizes))
    if match := _SAD.fullmatch(name):
        return SadCell(name, match[1], int(match[2]), int(match[3]), int(match[4]))
    return None


def parse(name: str) -> Cell:
    cell = _spelled(name)
    if cell and max(cell.width, cell.height) <= MAX_IMAGE_SIDE:
        return cell
    raise CommandError(
        f'"{name}" is no cell; give all, main, smoke, a pattern such as "conv2d/u8/*", or a name '
        "such as conv2d/u8/1920x1080x3/9x5 or sad/table/176x144/16, "
        f"with sides of up to {MAX_IMAGE_SIDE}",
        Status.BAD_USAGE,
    )


def main_names(kind: str) -> list[str]:
    """The large cells, over which the geometric mean is taken."""
    side = 4096 if kind == "cpu" else 8192
    choices = product(IMAGE_TYPES, ("conv2d", "separable-conv"), (3, 5, 9, 17, 31))
    return [f"{benchmark}/{type_}/{side}x{side}/{mask}" for type_, benchmark, mask in choices]


def all_names(kind: str) -> list[str]:
    choices = product(("table", "vectors"), ("176x144", "1920x1080", "3840x2160"), (8, 16, 32))
    sad = [f"sad/{mode}/{size}/{search_range}" for mode, size, search_range in choices]
    return main_names(kind) + _SELECTION.split() + sad


def choose(words: list[str], kind: str) -> list[Cell]:
    """Each word is a group, a pattern over the board's names, or any cell's name."""
    groups = {"all": all_names(kind), "main": main_names(kind), "smoke": _SMOKE.split()}
    names = []
    for word in words:
        matches = [name for name in groups["all"] if fnmatchcase(name, word)]
        names += groups.get(word) or matches or [word]
    return [parse(name) for name in dict.fromkeys(names)]
