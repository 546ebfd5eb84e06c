"""Runs our own executables."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from ..errors import CommandError, Status
from .cells import SadCell
from .inputs import Case
from .job import Device
from .measure import LONGEST_BURST, SAMPLES, Timing

Record = dict[str, Any]

# A burst takes about 10 ms at these operations, where a byte moved counts as several.
_BURST_OPERATIONS = {"cpu": 2e9, "gpu": 5e11}
_OPERATIONS_PER_BYTE = 16


def find_device(folder: Path, choice: str) -> Device:
    if not (folder / "sad").exists():
        raise CommandError(
            f"{folder} has no executables; run `make`, or name their folder with --bin",
            Status.RUN_FAILED,
        )
    command = [str(folder / "sad"), "devices", "--json", "--device", choice]
    listing = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if listing.returncode != 0:
        raise CommandError(f'there is no device "{choice}" to time', Status.BAD_USAGE)
    return dict(json.loads(listing.stdout)[0])


def kind_of(device: Device) -> str:
    return "cpu" if device["type"] == "cpu" else "gpu"


class Servers:
    """One `serve` process for each benchmark, started when it is first needed."""

    def __init__(self, folder: Path, device: Device) -> None:
        self._folder = folder
        self._device = device
        self._processes: dict[str, subprocess.Popen[str]] = {}

    def close(self) -> None:
        for process in self._processes.values():
            process.communicate()
        self._processes.clear()

    def _ask(self, benchmark: str, arguments: list[str]) -> Record:
        if benchmark not in self._processes:
            self._processes[benchmark] = subprocess.Popen(
                [self._folder / benchmark, "serve"],
                env=os.environ | {"PARBOIL_OPTIONS": ""},  # Defaults would change what is timed.
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        process = self._processes[benchmark]
        assert process.stdin
        assert process.stdout
        with suppress(BrokenPipeError):
            print(json.dumps(arguments), file=process.stdin, flush=True)
        if line := process.stdout.readline():
            record: Record = json.loads(line)
            return record | {"device": self._device}  # A case that is refused may name none.
        reason = f"{benchmark} ended with status {process.wait()}"
        return {"status": "failed", "reason": reason, "device": self._device}

    def _run(self, case: Case, *options: str) -> Record:
        cell = case.cell
        arguments = ["--device", str(self._device["index"]), "--settings", "builtin"]
        arguments += ["-i", ",".join(map(str, case.inputs)), *options]
        if isinstance(cell, SadCell):
            arguments += ["--mode", cell.mode, "--range", str(cell.search_range)]
        record = self._ask(cell.benchmark, arguments)
        if record["status"] == "failed":  # A kernel that faults can spoil the whole process.
            self._processes.pop(cell.benchmark).communicate()
        return record

    def build(self, case: Case) -> Record:
        """Runs once, since some drivers compile at the first launch."""
        return self._run(case, "--impl", "opencl_tuned", "--samples", "1", "--no-check")

    def _burst(self, built: Record) -> int:
        if not (work := built.get("work")):
            return 1
        operations = max(work["operations"], work["bytes"] * _OPERATIONS_PER_BYTE)
        return min(int(_BURST_OPERATIONS[kind_of(self._device)] / operations) + 1, LONGEST_BURST)

    def _time(self, case: Case, burst: int, *options: str) -> Record:
        timing = ("--clock", "host", "--burst", str(burst), "--samples", str(SAMPLES))
        return self._run(case, *timing, *options)

    def time(self, case: Case, built: Record, keep_output: bool) -> Record:
        """Measures the limit afresh too, as a shared machine's can change from cell to cell."""
        output = ("-o", str(case.output)) if keep_output else ()
        return self._time(case, self._burst(built), "--impl", "opencl_tuned", "--no-cache", *output)

    def time_sad_kernel(self, case: Case, built: Record, kernel: Path) -> Timing:
        """Parboil's three kernels take several times as long as ours, so bursts are shorter."""
        burst = self._burst(built) // 4 + 1
        record = self._time(case, burst, "--impl", "opencl_base", "--kernel", str(kernel))
        if record["status"] != "pass":
            return Timing("sad-kernel", kernel.name, problem=outcome(record))
        return Timing("sad-kernel", kernel.name, ms=record["kernel_ms"]["median"])


def outcome(record: Record) -> str:
    return f"{record['status']}: {record['reason']}"


def build_all(folder: Path, device: Device, cases: list[Case], jobs: int) -> list[Record]:
    """Fills the driver's cache in parallel. Gives each case's record, which counts its work."""

    def build_share(first: int) -> list[Record]:
        with closing(Servers(folder, device)) as servers:
            return [servers.build(case) for case in cases[first::jobs]]

    with ThreadPoolExecutor(jobs) as pool:
        shares = list(pool.map(build_share, range(jobs)))
    return [shares[index % jobs][index // jobs] for index in range(len(cases))]
