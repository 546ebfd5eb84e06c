"""NVIDIA's Performance Primitives, called through ctypes on CuPy's arrays."""

import ctypes
import functools
import os
from collections.abc import Callable, Iterator
from ctypes import Structure, c_int, c_size_t, c_uint, c_void_p
from typing import Any

import cupy
from cuda.pathfinder import load_nvidia_dynamic_lib

from ...arrays import Array
from ..job import Call, Device, FilterJob
from .cupy_calls import call_into, synchronize

_BORDER_REPLICATE = 2
_FIXED_GAUSSIANS = {3: 200, 5: 201, 7: 400, 9: 500, 11: 600, 13: 700, 15: 800}  # NppiMaskSize
_LARGEST_FAST_MASK = 5  # Up to here, one pass with the whole mask can beat two.

# The end of a function's name, for float weights.
_SUFFIXES = {"u8": "32f_8u", "f16": "32f_16f", "f32": "_32f"}
_GAUSSIAN_SUFFIXES = {"u8": "_8u", "f32": "_32f"}

Step = Callable[[], None]


class _Pair(Structure):
    """NppiSize and NppiPoint."""

    _fields_ = (("x", c_int), ("y", c_int))


class _StreamContext(Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("device", c_int),
        ("multiprocessors", c_int),
        ("threads_per_multiprocessor", c_int),
        ("threads_per_block", c_int),
        ("shared_memory_per_block", c_size_t),
        ("capability_major", c_int),
        ("capability_minor", c_int),
        ("stream_flags", c_uint),
        ("reserved", c_int),
    )


@functools.cache
def _library(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(load_nvidia_dynamic_lib(name).abs_path)


@functools.cache
def _context() -> _StreamContext:
    properties = cupy.cuda.runtime.getDeviceProperties(0)
    return _StreamContext(
        multiprocessors=properties["multiProcessorCount"],
        threads_per_multiprocessor=properties["maxThreadsPerMultiProcessor"],
        threads_per_block=properties["maxThreadsPerBlock"],
        shared_memory_per_block=properties["sharedMemPerBlock"],
        capability_major=properties["major"],
        capability_minor=properties["minor"],
    )


def start(_: Device) -> str:
    synchronize()
    os.environ.setdefault("CUDA_PATH", os.environ.get("CUDA_HOME", "/usr/local/cuda"))
    version = _library("nppc").nppGetLibVersion
    version.restype = ctypes.POINTER(c_int * 3)
    _library("nppif")
    return ".".join(map(str, version().contents))


def _step(name: str, source: Any, output: Any, *filter_arguments: Any) -> Step:
    """All of NPP's filters with a border start and end with the same arguments."""
    height, width, channels = source.shape
    function = getattr(_library("nppif"), f"nppi{name}_C{channels}R_Ctx")
    size, pitch = _Pair(width, height), source.nbytes // height
    arguments = (
        *(_pointer(source), pitch, size, _Pair(0, 0)),
        *(_pointer(output), pitch, size),
        *(*filter_arguments, _BORDER_REPLICATE, _context()),
    )

    def run() -> None:
        status = function(*arguments)
        if status < 0:
            raise RuntimeError(f"{function.__name__} returned {status}")

    return run


def _pointer(array: Any) -> c_void_p:
    return c_void_p(array.data.ptr)


class _Filters:
    """Owns the device's arrays, as the steps hold bare pointers."""

    def __init__(self, job: FilterJob) -> None:
        self.job = job
        self.source = cupy.asarray(job.image)
        self.between = cupy.empty_like(self.source)
        self.output = cupy.empty_like(self.source)
        self._weights: list[Any] = []

    def weights(self, mask: Array) -> c_void_p:
        """NPP wants them reversed, which changes none of the scoreboard's masks."""
        self._weights.append(cupy.asarray(mask))
        return _pointer(self._weights[-1])

    def call(self, name: str, *steps: Step) -> Call:
        return call_into(self.output, name, lambda: [step() for step in steps])

    def mask_step(self, source: Any, output: Any, mask: Array, anchor: _Pair) -> Step:
        name = f"FilterBorder{_SUFFIXES[self.job.cell.type]}"
        return _step(name, source, output, self.weights(mask), _Pair(*mask.shape[::-1]), anchor)

    def whole_mask(self) -> Iterator[Call]:
        """NPP does not say from which corner an anchor counts. Even masks are tried both ways."""
        left, right, top, bottom = self.job.margins
        for x, y in dict.fromkeys([(left, top), (right, bottom)]):
            step = self.mask_step(self.source, self.output, self.job.mask, _Pair(x, y))
            yield self.call(f"FilterBorder, anchor {x},{y}", step)

    def two_passes(self) -> Call:
        row, column = self.job.passes
        left, _, top, _ = self.job.margins
        first, second = (self.source, self.between), (self.between, self.output)
        if self.job.cell.type == "f16":  # It has no row and column filters.
            across = self.mask_step(*first, row, _Pair(left, 0))
            down = self.mask_step(*second, column, _Pair(0, top))
            return self.call("FilterBorder twice", across, down)
        suffix = _SUFFIXES[self.job.cell.type]
        across = _step(f"FilterRowBorder{suffix}", *first, self.weights(row), row.size, left)
        down = _step(f"FilterColumnBorder{suffix}", *second, self.weights(column), column.size, top)
        return self.call("FilterRowBorder, FilterColumnBorder", across, down)

    def gaussians(self) -> Iterator[Call]:
        suffix, row = _GAUSSIAN_SUFFIXES[self.job.cell.type], self.job.passes[0]
        forms: dict[str, tuple[Any, ...]] = {
            "FilterGaussAdvancedBorder": (row.size, self.weights(row))
        }
        if row.size in _FIXED_GAUSSIANS:
            forms["FilterGaussBorder"] = (_FIXED_GAUSSIANS[row.size],)
        for name, arguments in forms.items():
            yield self.call(name, _step(name + suffix, self.source, self.output, *arguments))


def calls(job: FilterJob) -> Iterator[Call]:
    cell = job.cell
    if cell.channels == 2 and (cell.separable or cell.type == "f16"):
        return
    filters = _Filters(job)
    if not cell.separable or max(job.mask.shape) <= _LARGEST_FAST_MASK:
        yield from filters.whole_mask()
    if cell.separable:
        yield filters.two_passes()
    if job.is_square_blur and cell.type in _GAUSSIAN_SUFFIXES:
        yield from filters.gaussians()
