"""Keeps each peer in its own process, so that a crash, a hang or a GPU fault costs one entry."""

import importlib
import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from types import ModuleType
from typing import Any

from ..arrays import read_npy
from . import job
from .inputs import Case
from .libraries import Peer
from .measure import Timing, describe, fastest_ms, measure

_PATIENCE_SECONDS = 60


def _module(peer: Peer) -> ModuleType:
    return importlib.import_module(f".libraries.{peer.module}", __package__)


def _guarded(function: Callable[..., Any], *arguments: Any) -> Any:
    """The alarm ends a process that hangs. Errors go back as text, since few can be pickled."""
    signal.alarm(_PATIENCE_SECONDS)
    try:
        return function(*arguments)
    except Exception as error:
        raise RuntimeError(describe(error)) from None
    finally:
        signal.alarm(0)


def _start(peer: Peer, device: job.Device) -> str:
    return str(_module(peer).start(device))


def _build_kernels(peer: Peer, device: job.Device, case: Case) -> None:
    _start(peer, device)
    for call in _module(peer).calls(job.load(case)):
        call.run()
        call.finish()


def _measure(peer: Peer, case: Case, best_ms: float) -> list[Timing]:
    expected = read_npy(case.output)
    if peer.searches:
        expected = expected[:, :, 0]
    timings: list[Timing] = []
    for call in _module(peer).calls(job.load(case)):
        timings.append(measure(peer.name, call, expected, min(best_ms, fastest_ms(timings))))
        call.finish()  # Raises again after a fault that leaves the device of no use.
    return timings


def _pool(size: int) -> ProcessPoolExecutor:
    """Spawned, as a fork would copy the state of threads. Ctrl-C just ends these processes."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(size, context, signal.signal, (signal.SIGINT, signal.SIG_DFL))


def build_kernels(peers: list[Peer], device: job.Device, cases: list[Case], jobs: int) -> None:
    """Fills the peers' caches. Whatever fails here fails again, and is reported, when timed."""
    pool = _pool(jobs)
    try:
        builds = [
            pool.submit(_guarded, _build_kernels, peer, device, case)
            for case in cases
            for peer in peers
            if peer.caches_kernels and peer.takes(case.cell)
        ]
        for build in builds:
            build.exception()
    finally:
        pool.shutdown(cancel_futures=True)


class Worker:
    def __init__(self, peer: Peer, device: job.Device) -> None:
        self.peer = peer
        self._device = device
        self._open()

    def _open(self) -> None:
        self._pool = _pool(1)
        self._started: Future[str] = self._pool.submit(_guarded, _start, self.peer, self._device)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def version(self) -> str:
        """Waits for the library to load. Raises RuntimeError if it does not."""
        return self._started.result()

    def measure(self, case: Case, best_ms: float) -> list[Timing]:
        try:
            return list(self._pool.submit(_guarded, _measure, self.peer, case, best_ms).result())
        except RuntimeError as error:
            self.close()
            self._open()
            with suppress(RuntimeError):
                self.version()  # Nothing may be loading while the next peer is timed.
            return [Timing(self.peer.name, "any call", problem=str(error))]
