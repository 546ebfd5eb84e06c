"""The peers. Each has a module here, which imports its library and fits the seam in job.py."""

from dataclasses import dataclass

from ..cells import Cell, FilterCell, SadCell


@dataclass(frozen=True)
class Peer:
    name: str
    module: str
    kind: str  # of device
    searches: bool = False  # whether it finds motion vectors, in place of filtering
    caches_kernels: bool = False  # on disk, so that they can be built ahead and in parallel

    def takes(self, cell: Cell) -> bool:
        if self.searches:
            return isinstance(cell, SadCell) and cell.mode == "vectors"
        return isinstance(cell, FilterCell)


# The likely winners come first, so that the others can be dismissed after one call.
PEERS = (
    Peer("halide", "halide_filters", "cpu"),
    Peer("opencv", "opencv_host", "cpu"),
    Peer("libavutil", "libavutil", "cpu", searches=True),
    Peer("npp", "npp", "gpu"),
    Peer("opencv-opencl", "opencv_opencl", "gpu", caches_kernels=True),
    Peer("fft", "cupy_fft", "gpu", caches_kernels=True),
    Peer("cupy", "cupy_ndimage", "gpu", caches_kernels=True),
    Peer("pytorch", "pytorch", "gpu"),
)
