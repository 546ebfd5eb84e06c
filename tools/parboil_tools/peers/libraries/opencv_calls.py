"""OpenCV's filters, which take host arrays and OpenCL's UMats alike."""

from collections.abc import Callable
from typing import Any

import cv2

from ..inputs import sigma
from ..job import FilterJob

Filter = Callable[[Any, Any], object]  # from a source into a destination


def filters(job: FilterJob, place: Callable[[Any], Any]) -> dict[str, Filter]:
    """`place` puts weights where the pixels are."""
    if job.cell.type == "f16":
        return {}
    weights = [place(one_pass) for one_pass in job.passes]
    border = {"borderType": cv2.BORDER_REPLICATE}
    if not job.cell.separable:
        return {"filter2D": lambda source, out: cv2.filter2D(source, -1, *weights, out, **border)}
    found: dict[str, Filter] = {}
    if job.is_square_blur:
        taps = job.cell.mask_width
        blur = ((taps, taps), sigma(taps))
        found["GaussianBlur"] = lambda source, out: cv2.GaussianBlur(source, *blur, out, **border)
    found["sepFilter2D"] = lambda source, out: cv2.sepFilter2D(source, -1, *weights, out, **border)
    return found
