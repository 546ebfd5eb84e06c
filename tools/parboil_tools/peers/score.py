"""One cell's figures, as a line of the results file, and the goal that they are held to."""

import json
from dataclasses import asdict, dataclass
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

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, line: bytes) -> Self:
        fields = json.loads(line)
        return cls(**{**fields, "timings": [Timing(**timing) for timing in fields["timings"]]})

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
        return self.record["limit_ms"] / self.ms if self.ms and self.record["limit_ms"] else None

    @property
    def progress(self) -> float:
        """1 or more meets the goal: either target reached, and no peer ahead."""
        nearest = max((self.ratio or 0) / GOAL_RATIO, (self.share or 0) / GOAL_SHARE)
        return min(nearest, self.ratio) if self.ratio and self.ratio < 1 else nearest

    @property
    def meets_goal(self) -> bool:
        return self.progress >= 1
