"""Runs the scoreboard: kernels are built first, in parallel; then one thing is timed at a time."""

import os
import sys
import tempfile
import time
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import ours
from .cells import Cell, SadCell
from .inputs import Case, make_case
from .job import Device
from .libraries import Peer
from .measure import Timing, fastest_ms
from .score import Score
from .worker import Worker, build_kernels

_MOST_JOBS = 8  # Each holds a cell's data on the device.


@dataclass(frozen=True)
class Board:
    executables: Path
    device: Device
    cells: list[Cell]
    peers: list[Peer]
    sad_kernel: Path | None = None
    rounds: int = 1


@contextmanager
def _stopwatch(seconds: dict[str, float], name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[name] = round(time.perf_counter() - start, 3)


def _build(board: Board, cases: list[Case]) -> list[ours.Record]:
    jobs = min(len(os.sched_getaffinity(0)), _MOST_JOBS)
    with ThreadPoolExecutor(1) as pool:
        records = pool.submit(ours.build_all, board.executables, board.device, cases, jobs)
        build_kernels(board.peers, board.device, cases, jobs)
        return records.result()


class _Contest:
    """The processes of both sides, with the peers that turned out to be installed."""

    def __init__(self, board: Board, servers: ours.Servers, workers: list[Worker]) -> None:
        self._board, self._servers = board, servers
        self._workers = []
        self._states = {}
        for worker in workers:
            try:
                self._states[worker.peer.name] = worker.version()
                self._workers.append(worker)
            except RuntimeError as error:
                self._states[worker.peer.name] = f"missing ({error})"

    def score(self, case: Case, built: ours.Record) -> Score:
        cell, kernel = case.cell, self._board.sad_kernel
        workers = [worker for worker in self._workers if worker.peer.takes(cell)]
        seconds: dict[str, float] = {}
        with _stopwatch(seconds, "ours"):
            record = self._servers.time(case, built, keep_output=bool(workers))
        timings: list[Timing] = []
        if record["status"] == "pass":
            for worker in workers:
                with _stopwatch(seconds, worker.peer.name):
                    timings += worker.measure(case, fastest_ms(timings))
            if kernel and isinstance(cell, SadCell) and cell.mode == "table":
                timings.append(self._servers.time_sad_kernel(case, built, kernel))
        case.output.unlink(missing_ok=True)
        return Score(cell.name, record, timings, self._states, seconds)


def run(board: Board) -> Generator[Score, None, None]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="parboil-peers-")))
        needed = [peer for peer in board.peers if any(map(peer.takes, board.cells))]
        workers = [stack.enter_context(closing(Worker(peer, board.device))) for peer in needed]
        seconds: dict[str, float] = {}
        with _stopwatch(seconds, "setup"):
            cases = [make_case(cell, folder) for cell in board.cells]
            records = _build(board, cases)
            servers = stack.enter_context(closing(ours.Servers(board.executables, board.device)))
            contest = _Contest(board, servers, workers)
        print(f"Data and kernels took {seconds['setup']:.0f} s", file=sys.stderr)
        for _ in range(board.rounds):
            yield from map(contest.score, cases, records)
