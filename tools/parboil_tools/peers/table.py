"""The scoreboard as Markdown."""

import re
import statistics
from collections import defaultdict

from .cells import main_names
from .ours import kind_of, outcome
from .score import Score

_HEADER = """\
| Cell | Ours, ms | Best peer | Its time, ms | Ratio | Share of limit | Goal |
| --- | ---: | --- | ---: | ---: | ---: | --- |"""
_CELLS_IN_A_NOTE = 4


def _plain(text: str) -> str:
    """Device names and libraries' messages must not become markup."""
    return re.sub(r"([\\`*\[\]<>|&])", r"\\\1", " ".join(text.split()))


def _time(ms: float | None) -> str:
    if ms is None:
        return ""
    return f"{ms:.0f}" if ms >= 99.95 else f"{ms:#.3g}"


def row(score: Score) -> str:
    columns = (
        score.cell,
        _time(score.ms) or score.record["status"],
        score.best.peer if score.best else "",
        _time(score.best.ms) if score.best else "",
        f"{score.ratio:.2f}" if score.ratio else "",
        f"{score.share:.0%}" if score.share else "",
        "met" if score.meets_goal else "**short**",
    )
    return f"| {' | '.join(columns)} |"


def _count(title: str, scores: list[Score]) -> list[str]:
    if not scores:
        return []
    met = sum(score.meets_goal for score in scores)
    slower = sum(score.ratio < 1 for score in scores if score.ratio)
    return [
        f"{title} that meet the goal: {met} of {len(scores)} ({met / len(scores):.0%}); "
        f"slower than a peer: {slower}."
    ]


def _summary(scores: list[Score], kind: str) -> list[str]:
    vectors = [score for score in scores if score.cell.startswith("sad/vectors/")]
    lines = _count("Convolution and sad-table cells", [s for s in scores if s not in vectors])
    lines += _count("Vector cells", vectors)
    main = main_names(kind)
    if ratios := [score.ratio for score in scores if score.cell in main and score.ratio]:
        lines.append(
            f"Geometric mean over the fastest peer, in {len(ratios)} of the {len(main)} main "
            f"cells: {statistics.geometric_mean(ratios):.2f}."
        )
    return lines


def _notes(scores: list[Score]) -> list[str]:
    """One for each call that had a problem, with the first such problem."""
    problems: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for score in scores:
        if score.ms is None:
            problems["opencl_tuned"].append((score.cell, outcome(score.record)))
        for timing in score.timings:
            if timing.problem:
                problems[f"{timing.peer}, {timing.call}"].append((score.cell, timing.problem))
    notes = []
    for who, ((cell, problem), *others) in problems.items():
        notes.append(f"{who} has no time in {cell}: {problem}.")
        if others:
            more = (
                f" and {len(others[_CELLS_IN_A_NOTE:])} more" if others[_CELLS_IN_A_NOTE:] else ""
            )
            notes[-1] += f" Nor in {', '.join(c for c, _ in others[:_CELLS_IN_A_NOTE])}{more}."
    return notes


def markdown(scores: list[Score]) -> str:
    """Of one device."""
    device = scores[0].record["device"]
    peers = {name: state for score in scores for name, state in score.peers.items()}
    facts = [f"Device: {device['name']}, driver {device['driver']}."]
    facts += [f"Peer {name}: {state}." for name, state in peers.items()]
    facts = [*_summary(scores, kind_of(device)), *facts, *_notes(scores)]
    rows = map(row, sorted(scores, key=lambda score: score.progress))
    return "\n".join([_HEADER, *rows, "", *(f"- {_plain(fact)}" for fact in facts)])
