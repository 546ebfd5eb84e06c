"""Makes a dataset, with its golden output, from your own pictures or video."""

import argparse
import os
import re
import shlex
from dataclasses import replace
from pathlib import Path

from . import ROOT
from .arrays import size_text
from .errors import CommandError, Parser, Status
from .folders import create_folder, dataset_files
from .importing import masks, pictures
from .importing.video import RAW_FORMATS
from .options import add_benchmark_options, given_options, make_options, options_text
from .oracle import filter as filter_oracle
from .oracle import sad as sad_oracle
from .problems import INPUT_NAMES, FilterProblem, Problem, SadProblem, check_image_shape

_DEFAULT_MASK = "gaussian:9"


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([1-9]\d*) *[xX\N{MULTIPLICATION SIGN}] *([1-9]\d*)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text} is no size like 1920x1080")
    check_image_shape((int(match[2]), int(match[1])))
    return int(match[1]), int(match[2])


def _frames(text: str) -> list[int]:
    if not re.fullmatch(r"\d+(, *\d+)?", text):
        raise argparse.ArgumentTypeError(f"{text} is not one frame or two, like 600,601")
    return [int(number) for number in text.split(",")]


def _parser() -> Parser:
    parser = Parser(prog="parboil dataset", description=__doc__)
    parser.add_argument("action", choices=["add"])
    parser.add_argument("benchmark", choices=INPUT_NAMES)
    parser.add_argument("name")
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="sad: a video, or the reference and the frame; filters: a picture or video",
    )
    parser.add_argument("--root", type=Path, default=Path(), help=argparse.SUPPRESS)
    parser.add_argument(
        "--mask", help=f"{masks.NAMES}, a .npy or a text file (default: {_DEFAULT_MASK})"
    )
    parser.add_argument("--frames", type=_frames, metavar="A[,B]", help="counted from 0")
    parser.add_argument("--size", type=_size, metavar="WxH", help="of raw YUV")
    parser.add_argument(
        "--pixel-format",
        choices=RAW_FORMATS,
        default="yuv420p",
        metavar="NAME",
        help="of raw YUV, as ffmpeg names it (default: %(default)s)",
    )
    parser.add_argument("--force", action="store_true", help="replace a dataset of that name")
    add_benchmark_options(parser)
    return parser


def _new_folder(arguments: argparse.Namespace) -> Path:
    name = arguments.name
    if not name or "/" in name or name.startswith((".", "random:")) or not name.isprintable():
        raise CommandError(
            f"{name!r} cannot name a dataset; use no `/`, and start with neither `.` nor `random:`",
            Status.BAD_USAGE,
        )
    shipped = ROOT / "datasets" / arguments.benchmark / name
    if shipped.exists() and not os.environ.get("PARBOIL_DATASETS"):
        raise CommandError(
            f"{name} is a shipped dataset, which would hide yours; choose another name",
            Status.BAD_USAGE,
        )
    folder: Path = arguments.root / arguments.benchmark / name
    if folder.exists() and not arguments.force:
        raise CommandError(
            f"{folder} exists; choose another name, or replace it with --force", Status.BAD_USAGE
        )
    return folder


def _source(arguments: argparse.Namespace, file: str, frames: list[int]) -> pictures.Source:
    return pictures.Source(Path(file), frames, arguments.size, arguments.pixel_format)


def _sad_problem(arguments: argparse.Namespace) -> SadProblem:
    files = arguments.files
    numbers = arguments.frames or ([0, 1] if len(files) == 1 else [0, 0])
    if len(files) > 2 or len(numbers) != 2 or arguments.mask:
        raise CommandError(
            "sad takes two pictures, or one video with --frames A,B; and no --mask",
            Status.BAD_USAGE,
        )
    given = given_options(arguments)
    options = make_options(sad_oracle.Options, given)
    shares = [numbers] if len(files) == 1 else [numbers[:1], numbers[1:]]
    reference, frame = (
        picture
        for file, share in zip(files, shares, strict=True)
        for picture in pictures.sad_frames(_source(arguments, file, share))
    )
    if "mode" not in given and max(reference.max(), frame.max()) > 255:
        print("The pixels have more than 8 bits, so the dataset uses --mode vectors")
        options = replace(options, mode="vectors")
    return SadProblem(reference, frame, options)


def _filter_problem(arguments: argparse.Namespace) -> FilterProblem:
    file, *mask_names = arguments.files
    mask_names += [arguments.mask] if arguments.mask else []
    numbers = arguments.frames or [0]
    if len(mask_names) >= len(INPUT_NAMES[arguments.benchmark]) or len(numbers) != 1:
        raise CommandError(
            f"{arguments.benchmark} takes one picture, or one frame of a video, and one filter",
            Status.BAD_USAGE,
        )
    options = make_options(filter_oracle.Options, given_options(arguments))
    if not mask_names:
        print(f"No --mask was given, so it is {_DEFAULT_MASK}")
    weights = masks.load(arguments.benchmark, mask_names or [_DEFAULT_MASK])
    return FilterProblem(pictures.filter_image(_source(arguments, file, numbers)), weights, options)


def _summary(problem: Problem) -> str:
    if isinstance(problem, SadProblem):
        text = f"two {size_text(problem.frame)} frames"
    else:
        image, (width, height) = problem.image, problem.mask_size
        channels = f" of {image.shape[2]} channels" if image.ndim == 3 else ""
        text = f"a {size_text(image)} {image.dtype} image{channels} and a {width}x{height} mask"
    return f"{text} {options_text(problem.options)}".strip()


def main(argv: list[str]) -> int:
    arguments = _parser().parse(argv)
    folder = _new_folder(arguments)
    problem = (_sad_problem if arguments.benchmark == "sad" else _filter_problem)(arguments)

    # repr keeps a line break in a file's name from starting a line of the DESCRIPTION.
    origin = ", ".join(repr(Path(file).name) for file in arguments.files)
    files = dataset_files(problem, f"Made from {origin}: {_summary(problem)}.")
    create_folder(folder, files, replace=arguments.force)
    print(f"Added {folder}: {_summary(problem)}")
    print(f"Run it: parboil run {arguments.benchmark} opencl_tuned {shlex.quote(arguments.name)}")
    return Status.DONE
