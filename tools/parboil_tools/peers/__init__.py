"""`peers`: times `opencl_tuned` and each installed library on the same data and the same clock."""

import argparse
import sys
from contextlib import closing
from pathlib import Path

from .. import ROOT
from ..errors import CommandError, Parser, Status
from . import board, cells, ours, table
from .libraries import PEERS, Peer
from .results import open_to_append, read_scores
from .score import Score

_BUILD = ROOT / "build"


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = Parser(prog="python -m parboil_tools peers", description=__doc__)
    add = parser.add_argument
    add("--device", default="-", help="as for `run`; default: the first GPU, else the first device")
    add("--cells", type=_words, default="all", help="all, main, smoke, patterns or names: A,B,...")
    add("--peers", type=_words, help="none, or names: A,B,...; default: all that suit the device")
    add("--rounds", type=int, default=1, help="time each cell this often, and keep the best")
    add("--sad-kernel", type=Path, metavar="FILE.cl", help="Parboil kernels to time as a peer")
    add("--results", type=Path, default=_BUILD / "peers.jsonl", help="the file to append to")
    add("--show", action="store_true", help="time nothing; print the results file's tables")
    add("--bin", type=Path, default=_BUILD / "default/bin", help="the executables' folder")
    return parser.parse_args(argv)


def _choose_peers(names: list[str] | None, kind: str) -> list[Peer]:
    peers = [peer for peer in PEERS if peer.kind == kind]
    known = ["none", *(peer.name for peer in peers)]
    for name in names or ():
        if name not in known:
            raise CommandError(
                f'"{name}" is no peer on a {kind.upper()}; choose from {", ".join(known)}',
                Status.BAD_USAGE,
            )
    return [peer for peer in peers if names is None or peer.name in names]


def _show(path: Path) -> None:
    """Each device's table, with the latest score of each cell."""
    tables: dict[str, dict[str, Score]] = {}
    for score in read_scores(path):
        tables.setdefault(score.record["device"]["name"], {})[score.cell] = score
    if not tables:
        raise CommandError(f"{path} has no scores; `make peers` adds them")
    print("\n\n".join(table.markdown(list(scores.values())) for scores in tables.values()))


def _run(chosen: board.Board, path: Path) -> list[Score]:
    """Prints the table of the finished cells, even if it is interrupted."""
    scores: dict[str, Score] = {}
    total = len(chosen.cells) * chosen.rounds
    with open_to_append(path) as results, closing(board.run(chosen)) as running:
        try:
            for count, latest in enumerate(running, start=1):
                earlier = scores.get(latest.cell)
                score = scores[latest.cell] = latest.best_with(earlier) if earlier else latest
                print(score.to_json(), file=results, flush=True)
                print(f"{count}/{total} {table.row(score)}", file=sys.stderr)
        finally:
            if scores:
                print(table.markdown(list(scores.values())), flush=True)
    return list(scores.values())


def main(argv: list[str]) -> int:
    options = _parse(argv)
    if options.show:
        _show(options.results)
        return Status.DONE
    if options.rounds < 1:
        raise CommandError(f"--rounds must be 1 or more, not {options.rounds}", Status.BAD_USAGE)
    if options.sad_kernel and not options.sad_kernel.is_file():
        raise CommandError(f"--sad-kernel {options.sad_kernel} is not a file")
    device = ours.find_device(options.bin, options.device)
    kind = ours.kind_of(device)
    chosen_cells, peers = cells.choose(options.cells, kind), _choose_peers(options.peers, kind)
    chosen = board.Board(
        options.bin, device, chosen_cells, peers, options.sad_kernel, options.rounds
    )
    statuses = {score.record["status"] for score in _run(chosen, options.results)}
    if "mismatch" in statuses:
        return Status.MISMATCH
    return Status.DONE if statuses <= {"pass", "skipped"} else Status.RUN_FAILED
