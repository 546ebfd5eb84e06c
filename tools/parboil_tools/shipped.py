"""The recipe of every dataset that comes with the suite."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from . import scenes
from .arrays import Array
from .folders import DESCRIPTION, dataset_files
from .oracle import filter as filter_oracle
from .oracle import sad as sad_oracle
from .problems import FilterProblem, Problem, SadProblem

DIGESTS = "SHA256SUMS"
SCENE_SEED = 3


@dataclass(frozen=True)
class Recipe:
    prose: str
    make: Callable[[], Problem]
    committed: bool = True

    def files(self) -> dict[str, bytes]:
        return dataset_files(self.make(), self.prose)


def _sad(width: int, height: int, *, committed: bool = True) -> Recipe:
    def make() -> Problem:
        scene = scenes.moving_scene(width, height, SCENE_SEED)
        return SadProblem(scene.reference, scene.frame, sad_oracle.Options())

    prose = f"Two {width}x{height} frames of textured discs that move over a moving ground."
    return Recipe(prose, make, committed)


def _weights(height: int, width: int, seed: int) -> Array:
    """No symmetry, some negative weights, and a sum of 1, which keeps the picture's levels."""
    counts = scenes.noise(height, width, seed) - 48
    return np.asarray(counts / counts.sum(), np.float32)


def _plain_filter(benchmark: str, side: int, taps: int, *, committed: bool = True) -> Recipe:
    def make() -> Problem:
        masks = [_weights(taps, taps, 1)]
        if benchmark == "separable-conv":
            masks = [_weights(1, taps, 2)[0], _weights(1, taps, 3)[0]]
        return FilterProblem(scenes.still(side, side, SCENE_SEED), masks, filter_oracle.Options())

    prose = f"A {side}x{side} f32 picture and a filter of {taps}x{taps} taps with no symmetry."
    return Recipe(prose, make, committed)


def _amd_sobel(benchmark: str, row: list[int], column: list[int]) -> Recipe:
    def make() -> Problem:
        masks = [np.outer(column, row)]
        if benchmark == "separable-conv":
            masks = [np.array(row), np.array(column)]
        options = filter_oracle.Options(border="constant", out_type="i32", rounding="amd")
        return FilterProblem(scenes.still(512, 512, SCENE_SEED).astype(np.uint8), masks, options)

    prose = (
        f"A {len(row)}x{len(column)} Sobel filter on a 512x512 u8 picture, "
        "after AMD's SimpleConvolution sample."
    )
    return Recipe(prose, make)


def _nexus5() -> Problem:
    channels = [scenes.still(512, 512, SCENE_SEED + channel) for channel in range(4)]
    image = np.dstack(channels).astype(np.uint8)
    return FilterProblem(image, [_weights(9, 9, 1)], filter_oracle.Options(border="valid"))


def _filter_recipes(benchmark: str) -> dict[str, Recipe]:
    plain, amd_sobel = partial(_plain_filter, benchmark), partial(_amd_sobel, benchmark)
    return {
        "tiny": plain(32, 3),
        "default": plain(512, 9),
        "large": plain(4096, 9, committed=False),
        "amd-sobel3": amd_sobel([1, 0, -1], [1, 2, 1]),
        "amd-sobel5": amd_sobel([1, 2, 0, -2, -1], [1, 4, 6, 4, 1]),
    }


RECIPES = {
    "sad": {
        "tiny": _sad(32, 32),
        "default": _sad(176, 144),
        "large": _sad(1920, 1080, committed=False),
        "4k": _sad(3840, 2160, committed=False),
    },
    "conv2d": {
        **_filter_recipes("conv2d"),
        "nexus5": Recipe(
            "A 9x9 filter on a 512x512 u8 picture of 4 channels, after mvitez/OpenCLconv.", _nexus5
        ),
    },
    "separable-conv": _filter_recipes("separable-conv"),
}


def digests(files: Mapping[str, bytes]) -> bytes:
    """A list that `sha256sum -c` reads."""
    lines = (f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    return "".join(lines).encode()


def committed_files(benchmark: str, name: str) -> dict[str, bytes]:
    """What the repository holds of a dataset, by path from its root."""
    recipe = RECIPES[benchmark][name]
    files = recipe.files()
    if not recipe.committed:
        files = {DESCRIPTION: files[DESCRIPTION], DIGESTS: digests(files)}
    golden, folder = f"benchmarks/{benchmark}/golden/{name}", f"datasets/{benchmark}/{name}/"
    return {
        (folder + path).replace(folder + "output/out", golden): content
        for path, content in files.items()
    }
