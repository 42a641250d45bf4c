"""What is asked of a shot."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from ticksim import limits
from ticksim.errors import InputError
from ticksim.limits import require_between

Rank: TypeAlias = Literal["miss", "tnt", "lag"]

DEFAULT_TICKS = 10_000
MOST_TICKS = 100_000
MOST_TNT = 1_000_000  # in one stack
MOST_MISS = 500
MOST_SHOTS = 1000


@dataclass(frozen=True)
class Goal:
    x: float
    z: float
    max_tnt: tuple[int, ...]  # by stack
    max_ticks: int
    min_height: float
    max_height: float
    max_miss: float
    rank: Rank
    top: int

    def check(self) -> None:
        for axis, value in (("x", self.x), ("z", self.z)):
            require_between(f"{axis} of the target", value, -limits.WORLD_RADIUS, limits.WORLD_RADIUS)
        for most in self.max_tnt:
            require_between("the most TNT in a stack", most, 0, MOST_TNT)
        require_between("the most ticks", self.max_ticks, 1, MOST_TICKS)
        require_between("the greatest miss", self.max_miss, 0, MOST_MISS)
        require_between("the number of shots", self.top, 1, MOST_SHOTS)
        if not self.min_height <= self.max_height:
            raise InputError(f"no height is at least {self.min_height:g} and at most {self.max_height:g}")
        if self.rank not in get_args(Rank):
            raise InputError(f"shots are ranked by {' or '.join(get_args(Rank))}, not by {self.rank!r}")

    def miss(self, x: float, z: float) -> float:
        return math.hypot(x - self.x, z - self.z)

    def order(self, tnt: int, miss: float) -> tuple[float, float]:
        """Less is better. Lag grows with TNT, so it is judged later, among the smallest shots."""
        return (miss, tnt) if self.rank == "miss" else (tnt, miss)


def usual_miss(rank: Rank, distance: float) -> float:
    """The least TNT is none at all, unless the shot must come close."""
    return min(50.0 if rank == "miss" else 5.0, distance / 2)
