"""What comes back from a worker, and goes into the journal."""

from typing import TypeAlias

from msgspec import Struct

from ticksim.game.blocks import Cell
from ticksim.scene.model import Vec

Sighting: TypeAlias = tuple[Vec, int, str]  # where, in which tick, and what became of it


class Run(Struct, array_like=True, gc=False):
    failed: list[int] = []  # the expectations, counted from 1
    checked: bool = False  # the scene has any
    explosions: int = 0
    destroyed: int = 0
    last_explosion: Sighting | None = None
    ends: list[Sighting | None] = []  # by Plan.names
    error: str = ""


class Batch(Struct, array_like=True):
    """Runs in a row, from number `first` on."""

    first: int
    runs: list[Run]
    broken: dict[int, list[tuple[Cell, int]]]  # by variant: in how many runs a cell was destroyed
    seconds: float

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + len(self.runs))
