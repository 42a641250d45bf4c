"""One search for entities that serves many blocks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ticksim.game.blocks import Cell
from ticksim.game.entities import EVERY_KIND

if TYPE_CHECKING:
    from ticksim.world.body import Body
    from ticksim.world.level import Level


def entities_near(level: Level, cells: Iterable[Cell], margin: int, kinds: int = EVERY_KIND) -> list[Body]:
    """The entities within `margin` of the box around the cells."""
    xs, ys, zs = zip(*cells, strict=True)
    lo = (min(xs) - margin, min(ys) - margin, min(zs) - margin)
    hi = (max(xs) + 1 + margin, max(ys) + 1 + margin, max(zs) + 1 + margin)
    return level.entities.overlapping(lo, hi, kinds)
