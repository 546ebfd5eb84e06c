"""Frames of any video that ffmpeg decodes, and of raw YUV."""

import json
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..errors import CommandError, Status

# By ffmpeg's names: how many pixels across and down share a pair of chroma samples.
_SUBSAMPLING = {"yuv420p": (2, 2), "yuv422p": (2, 1), "yuv444p": (1, 1), "gray": None}
RAW_FORMATS = {
    "nv12": ((2, 2), "u1"),
    **{
        name + depth: (subsampling, "<u2" if depth else "u1")
        for name, subsampling in _SUBSAMPLING.items()
        for depth in ("", "10le", "12le", "16le")
    },
}


def read_raw_luma(path: Path, number: int, size: tuple[int, int], pixel_format: str) -> Array:
    width, height = size
    subsampling, sample = RAW_FORMATS[pixel_format]
    chroma = 2 * -(-width // subsampling[0]) * -(-height // subsampling[1]) if subsampling else 0
    frame_bytes = (width * height + chroma) * np.dtype(sample).itemsize
    count, rest = divmod(path.stat().st_size, frame_bytes)
    if rest:
        raise CommandError(
            f"{path} holds {path.stat().st_size} bytes, which is no whole number of "
            f"{width}x{height} {pixel_format} frames of {frame_bytes}; "
            "check --size and --pixel-format"
        )
    if number >= count:
        raise _too_short(path, number)
    print(f"{path}: took the luma of frame {number} of {count}, read as {pixel_format}")
    luma = np.fromfile(path, sample, width * height, offset=number * frame_bytes)
    return luma.reshape(height, width)


def _too_short(path: Path, number: int) -> CommandError:
    return CommandError(f"{path} ends before frame {number}; choose with --frames, counting from 0")


@dataclass(frozen=True)
class _Stream:
    width: int
    height: int
    pixel_format: str
    depth: int
    is_rgb: bool
    is_grey: bool


def _run(program: str, path: Path, *arguments: str) -> bytes:
    if not shutil.which(program):
        raise CommandError(
            f"{path} is no picture that Pillow opens, and reading it as video needs {program}; "
            "get it with `sudo apt-get install ffmpeg`",
            Status.RUN_FAILED,
        )
    # With "file:", a name is never taken for an option or an address.
    command = [program, "-v", "error", "-i", f"file:{path}", *arguments]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    complaint = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if result.returncode:
        raise CommandError(
            f"{path} is no picture, .npy or video that can be read ({program}: {complaint}); "
            "if it is raw YUV, give --size"
        )
    if complaint:
        print(f"{path}: {program} warns: {complaint}")
    return result.stdout


def _probe(path: Path) -> _Stream:
    arguments = ("-select_streams", "V:0", "-show_streams", "-show_pixel_formats", "-of", "json")
    found = json.loads(_run("ffprobe", path, *arguments))
    formats = {each["name"]: each for each in found["pixel_formats"]}
    stream = found["streams"][0] if found["streams"] else {}
    # ffmpeg would play a text file, as a terminal's screen.
    if stream.get("pix_fmt") not in formats or stream["codec_name"] == "ansi":
        raise CommandError(f"{path} holds no picture or video")
    pixel_format = formats[stream["pix_fmt"]]
    width, height = stream["width"], stream["height"]
    if any(side.get("rotation", 0) % 180 == 90 for side in stream.get("side_data_list", [])):
        print(f"{path}: turned upright, as its rotation asks")
        width, height = height, width
    depth = max(component["bit_depth"] for component in pixel_format["components"])
    is_rgb = bool(pixel_format["flags"]["rgb"] or pixel_format["flags"]["palette"])
    is_grey = not is_rgb and pixel_format["nb_components"] < 3
    return _Stream(width, height, stream["pix_fmt"], min(max(depth, 8), 16), is_rgb, is_grey)


def _conversion(stream: _Stream, luma: bool) -> str:
    """ffmpeg's filters from the stream's pixels to planes of the same depth."""
    bits = f"{stream.depth}le" if stream.depth > 8 else ""
    if not luma:
        return f"format=gbrp{bits}"
    if stream.is_grey:
        return f"format=gray{bits}"
    # A conversion to grey would stretch the levels. The plane must be there to take, though.
    unpack = "" if stream.pixel_format.startswith("yuv") else f"format=yuv444p{bits},"
    return f"{unpack}extractplanes=y,format=gray{bits}"


def read_frames(path: Path, numbers: Sequence[int], *, prefer_luma: bool) -> list[Array]:
    """Frames at the video's own depth, as RGB or as the luma plane just as it is coded."""
    stream = _probe(path)
    in_order = sorted(set(numbers))
    luma = stream.is_grey or (prefer_luma and not stream.is_rgb)
    chosen = "+".join(rf"eq(n\,{number})" for number in in_order)
    filters = f"select={chosen},{_conversion(stream, luma)}"
    output = _run(
        "ffmpeg",
        path,
        *("-map", "0:V:0", "-vf", filters, "-fps_mode", "passthrough"),
        *("-frames:v", str(len(in_order)), "-s", f"{stream.width}x{stream.height}"),
        *("-f", "rawvideo", "-"),
    )
    samples = np.frombuffer(output, "<u2" if stream.depth > 8 else "u1")
    planes = samples.reshape(-1, 1 if luma else 3, stream.height, stream.width)
    if len(planes) < len(in_order):
        raise _too_short(path, in_order[len(planes)])
    listed = " and ".join(f"frame {number}" for number in numbers)
    print(f"{path}: decoded {listed} to {stream.depth}-bit {'luma' if luma else 'RGB'}")
    frames = [planes[in_order.index(number)] for number in numbers]
    return [frame[0] if luma else np.dstack(tuple(frame[[2, 0, 1]])) for frame in frames]
