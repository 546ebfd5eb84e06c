"""Arrays as conv2d and separable-conv cases, for the tests of both."""

import numpy as np

VERSIONS = {
    "conv2d": ["base", "cpu", "opencl_base", "opencl_base_tex", "opencl_vector", "opencl_tuned"],
    "separable-conv": ["base", "cpu", "opencl_base", "opencl_base_tex", "opencl_tuned"],
}


def benchmark_for(masks):
    return "conv2d" if len(masks) == 1 else "separable-conv"


def saved(folder, image, masks):
    """Saves the inputs, and gives the arguments that name them."""
    names = ["image", "mask"] if len(masks) == 1 else ["image", "row", "column"]
    paths = [folder / f"{name}.npy" for name in names]
    for path, array in zip(paths, [image, *masks], strict=True):
        np.save(path, array)
    return ["-i", ",".join(map(str, paths))]


def flags(options):
    """The oracle's Options as arguments."""
    given = {name: value for name, value in vars(options).items() if value}
    return [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]


def once(version, *arguments):
    return ["--impl", version, "--samples", 1, "--no-cache", *arguments]


def outcome(record):
    """To compare with PASSED, so that a failure shows its reason."""
    return record["status"], record["reason"]


PASSED = ("pass", None)
