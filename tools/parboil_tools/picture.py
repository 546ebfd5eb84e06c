"""Draws a benchmark's output: the filtered image, or sad's motion field over its frame."""

import sys
from pathlib import Path

import numpy as np
from PIL.Image import Image

from . import drawing
from .arrays import Array, is_npy, read_frame, read_npy, size_text
from .errors import CommandError, Parser, Status
from .folders import read_description
from .oracle import sad
from .problems import INPUT_NAMES, check_image_shape


def _macroblock_motion(output: Path, frame: Array | None) -> dict[int, Array]:
    """The dx and dy of each 16x16 block, for each macroblock row that the output holds."""
    if is_npy(output):
        vectors = read_npy(output)
        if vectors.shape[2:] != (len(sad.BLOCKS), 3) or vectors.dtype != np.int32:
            raise CommandError(f"{output} holds {vectors.dtype} {vectors.shape}, not sad's vectors")
        return dict(enumerate(vectors[:, :, 0, :2]))
    motion = sad.best_vectors(sad.read_table(output)[:, :, 0])[..., :2]
    print("A table file holds six macroblock rows; --mode vectors draws all.", file=sys.stderr)
    rows = len(motion) if frame is None else sad.macroblock_counts(frame)[0]
    return dict(zip(sad.stored_rows(rows), motion, strict=True))


def _motion_picture(output: Path, dataset: Path | None) -> Image:
    frame = read_frame(read_description(dataset).inputs[-1]) if dataset else None
    motion = _macroblock_motion(output, frame)
    rows, columns = max(motion) + 1, len(motion[0])
    if frame is None:
        frame = np.full((rows * sad.MACROBLOCK, columns * sad.MACROBLOCK), 64, np.uint8)
    if sad.macroblock_counts(frame) != (rows, columns):
        raise CommandError(f"{output} was not made from the {size_text(frame)} frames of {dataset}")
    return drawing.motion_field(frame, motion)


def main(argv: list[str]) -> int:
    parser = Parser(prog="python -m parboil_tools picture", description=__doc__)
    parser.add_argument("benchmark", choices=INPUT_NAMES)
    parser.add_argument("output", type=Path, help="a file written by -o")
    parser.add_argument("png", type=Path)
    parser.add_argument("--dataset", type=Path, metavar="FOLDER", help="has sad's frame")
    arguments = parser.parse(argv)

    if arguments.benchmark == "sad":
        picture = _motion_picture(arguments.output, arguments.dataset)
    else:
        image = read_npy(arguments.output)
        check_image_shape(image.shape)
        picture = drawing.visible(image)
    drawing.save(picture, arguments.png)
    return Status.DONE
