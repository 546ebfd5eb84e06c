"""PyTorch's conv2d, which calls cuDNN."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from ...arrays import Array
from ..job import Call, Device, FilterJob


def start(_: Device) -> str:
    torch.cuda.synchronize()
    torch.backends.cudnn.allow_tf32 = False  # Its 10 bits would use up the tolerance.
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.benchmark_limit = 4  # The rest of cuDNN's list is far slower to try.
    return f"{torch.__version__}, cuDNN {torch.backends.cudnn.version()}"


def calls(job: FilterJob) -> Iterator[Call]:
    if job.cell.type == "u8":
        return
    channels = job.cell.channels
    # PyTorch users keep their images as planes, so that change of layout is not timed.
    planes = torch.from_numpy(np.array(job.image)).cuda().permute(2, 0, 1)[None].contiguous()
    masks = [torch.from_numpy(mask).to(planes).repeat(channels, 1, 1, 1) for mask in job.passes]
    result = planes

    def run() -> None:
        nonlocal result  # conv2d takes no output, but the caching allocator reuses the last one.
        result = functional.pad(planes, job.margins, mode="replicate")
        for mask in masks:
            result = functional.conv2d(result, mask, groups=channels)

    def read(rows: Array) -> Any:
        return result[0].permute(1, 2, 0)[rows.tolist()].cpu().numpy()

    yield Call("pad, conv2d", run, read, torch.cuda.synchronize)
