"""What the tests of the sad benchmark share."""

import numpy as np

from parboil_tools.arrays import frame_bytes, npy_bytes
from parboil_tools.oracle import sad

VERSIONS = ["base", "cpu", "opencl_base", "opencl_base_tex", "opencl_tuned"]
VECTOR_VERSIONS = [version for version in VERSIONS if version != "opencl_base_tex"]


def frame_arguments(folder, reference, frame):
    """Saves two pictures, or any bytes in their place, and gives the arguments that read them."""
    paths = [folder / "reference.bin", folder / "frame.bin"]
    for path, content in zip(paths, (reference, frame), strict=True):
        path.write_bytes(content if isinstance(content, bytes) else frame_bytes(content))
    return ["-i", f"{paths[0]},{paths[1]}"]


def noise_pair(width, height, seed=1, levels=256):
    return np.random.default_rng(seed).integers(0, levels, (2, height, width), dtype=np.uint16)


def oracle_file(reference, frame, mode, search_range):
    if mode == "table":
        return sad.table_file(reference, frame, search_range)
    return npy_bytes(sad.vectors(reference, frame, search_range))


def run_once(serve, *arguments, env=None):
    return serve("sad", [[*arguments, "--samples", 1]], env=env)[0]


def output_of(serve, folder, *arguments, env=None):
    """The file that a run writes. The run must pass."""
    path = folder / "output"
    path.unlink(missing_ok=True)
    record = run_once(serve, *arguments, "-o", path, env=env)
    assert record["status"] == "pass", record["reason"]
    return path.read_bytes()
