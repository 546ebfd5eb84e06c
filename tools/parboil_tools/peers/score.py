"""One cell's figures, as a line of the results file, and the goal that they are held to."""

import json
import math
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from .measure import Timing

GOAL_RATIO = 2
GOAL_SHARE = 0.85


@dataclass(frozen=True)
class Score:
    cell: str
    record: dict[str, Any]  # ours
    timings: list[Timing]  # every call of every peer
    peers: dict[str, str]  # each peer's version, or why it is missing
    seconds: dict[str, float]  # how long the scoreboard spent on us and on each peer
    other_limits_ms: list[float] = field(default_factory=list)  # from rounds where we were slower

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, line: bytes) -> Self:
        fields = json.loads(line)
        if "name" not in fields["record"]["device"]:
            raise ValueError("it names no device")
        return cls(**{**fields, "timings": [Timing(**timing) for timing in fields["timings"]]})

    def best_with(self, earlier: Self) -> Self:
        """Each side's best of two rounds. A round that we did not pass is never made good."""
        better, worse = sorted((earlier, self), key=lambda score: score.ms or 0)
        if better.ms is None:
            return better
        timings = sorted(earlier.timings + self.timings, key=lambda t: -(t.ms or math.inf))
        return replace(
            better,
            timings=list({(timing.peer, timing.call): timing for timing in timings}.values()),
            other_limits_ms=better.other_limits_ms + worse.limits_ms,
        )

    @property
    def limits_ms(self) -> list[float]:
        return [ms for ms in (self.record["limit_ms"], *self.other_limits_ms) if ms]

    @property
    def ms(self) -> float | None:
        return self.record["kernel_ms"]["median"] if self.record["status"] == "pass" else None

    @property
    def best(self) -> Timing | None:
        return min((t for t in self.timings if t.ms), key=lambda t: t.ms or 0, default=None)

    @property
    def ratio(self) -> float | None:
        """How many times as fast as the best peer we are."""
        return self.best.ms / self.ms if self.ms and self.best and self.best.ms else None

    @property
    def share(self) -> float | None:
        return min(self.limits_ms) / self.ms if self.ms and self.limits_ms else None

    @property
    def progress(self) -> float:
        """1 or more meets the goal: either target reached, and no peer ahead."""
        nearest = max((self.ratio or 0) / GOAL_RATIO, (self.share or 0) / GOAL_SHARE)
        return min(nearest, self.ratio) if self.ratio and self.ratio < 1 else nearest

    @property
    def meets_goal(self) -> bool:
        return self.progress >= 1
