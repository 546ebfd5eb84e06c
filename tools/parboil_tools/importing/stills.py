"""Pictures that Pillow opens."""

import re
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError

from ..arrays import Array
from ..errors import CommandError
from ..problems import check_image_shape

Image.MAX_IMAGE_PIXELS = None  # The suite's own, larger limit is checked before decoding.

_PLAIN_MODES = ("L", "LA", "RGB", "RGBA", "I", "F", "I;16", "I;16L", "I;16B", "I;16N")

# Pillow has no 16-bit colour: it keeps each sample's high byte. Told that the bytes are in the
# other order, it keeps the low ones.
_OTHER_ORDER = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}
_LOW_BYTE_LAYOUTS = {
    "LA;16B": "ARGB",
    **{
        f"{mode};16{order}": f"{mode};16{other}"
        for mode in ("RGB", "RGBA")
        for order, other in _OTHER_ORDER.items()
    },
}


@contextmanager
def _open(path: Path) -> Iterator[ImageFile.ImageFile]:
    """Given a name, Pillow maps a plain TIFF into memory, and scrambles one that is on its side."""
    with path.open("rb") as file, Image.open(file) as image:
        yield image


def is_still(path: Path) -> bool:
    try:
        with _open(path) as image:
            return image.format != "MPEG"  # Pillow knows that video's header, and no more.
    except UnidentifiedImageError:
        return False
    except (OSError, ValueError):
        return True  # A damaged picture, which `read` reports.


def read(path: Path, number: int) -> Array:
    """One picture of the file, upright, with the values that it stores."""
    try:
        with _open(path) as image:
            count = getattr(image, "n_frames", 1)
            if number >= count:
                raise CommandError(
                    f"{path} holds {count} picture(s), so it has no frame {number}; "
                    "give a file for each frame, or lower numbers in --frames"
                )
            image.seek(number)
            check_image_shape(image.size[::-1])
            return _decode(path, image)
    except (OSError, ValueError, SyntaxError, EOFError, struct.error) as error:
        raise CommandError(f"{path} is damaged or cut short: {error}") from error


def _decode(path: Path, image: ImageFile.ImageFile) -> Array:
    layout = _layout(image)  # Decoding forgets it.
    if layout not in _LOW_BYTE_LAYOUTS and (loss := _loss(image)):
        print(f"{path}: Pillow {loss}; a PNG or .npy file would keep its values")
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        print(f"{path}: turned upright, as its EXIF data asks")
    upright = ImageOps.exif_transpose(image)
    if layout in _LOW_BYTE_LAYOUTS:
        high, low = np.asarray(upright, np.uint16), _low_bytes(path, image.tell())
        if layout == "LA;16B":
            high, low = high[..., [0, 3]], low[..., [0, 2]]
        return np.asarray(high << 8 | low)
    if image.mode not in _PLAIN_MODES:
        mode = "L" if image.mode == "1" else "RGBA" if image.has_transparency_data else "RGB"
        print(f"{path}: converted {'its palette' if image.mode == 'P' else image.mode} to {mode}")
        upright = upright.convert(mode)
    pixels = np.asarray(upright)
    return pixels.astype(pixels.dtype.newbyteorder("="), copy=False)


def _loss(image: ImageFile.ImageFile) -> str | None:
    """What decoding will do to the values that the file stores."""
    codec, _, _, arguments = image.tile[0] if image.tile else ("", None, None, None)
    most = 65535 if image.mode.startswith("I") else 255
    if codec.startswith("ppm") and isinstance(arguments, tuple) and arguments[-1] != most:
        return f"scales its levels of 0 to {arguments[-1]} to 0 to {most}"
    if most == 255 and (codec == "SGI16" or re.search(r";16[BLN]$", _layout(image))):
        return "cuts its 16 bits to 8"
    if most == 255 and image.format in ("AVIF", "JPEG2000"):  # Their depth is not made known.
        return f"reads {image.format} at 8 bits, even if it has more"
    return None


def _layout(image: ImageFile.ImageFile) -> str:
    """How the file's bytes are laid out: its decoder's first or only argument."""
    arguments = image.tile[0][3] if image.tile else None
    return str(arguments[0] if isinstance(arguments, tuple) and arguments else arguments)


def _low_bytes(path: Path, number: int) -> Array:
    with _open(path) as image:
        image.seek(number)
        layout = _LOW_BYTE_LAYOUTS[_layout(image)]
        for index, tile in enumerate(image.tile):
            arguments = (layout, *tile[3][1:]) if isinstance(tile[3], tuple) else layout
            image.tile[index] = tile._replace(args=arguments)
        return np.asarray(ImageOps.exif_transpose(image))
