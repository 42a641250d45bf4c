"""Blocks' searches for entities."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ticksim.game.blocks import Cell
from ticksim.game.entities import EVERY_KIND
from ticksim.scene.model import Vec

if TYPE_CHECKING:
    from ticksim.world.body import Body
    from ticksim.world.level import Level


def entities_in(level: Level, lo: Vec, hi: Vec, kinds: int) -> list[Body]:
    if not level.world.kinds_present & kinds:
        return []  # so that a heap of TNT on a stone plate is not searched for each of them
    return [body for body in level.entities.overlapping(lo, hi) if body.kind & kinds]


def entities_near(level: Level, cells: Iterable[Cell], margin: int, kinds: int = EVERY_KIND) -> list[Body]:
    """The entities within `margin` of the box around the cells: one search serves many blocks."""
    xs, ys, zs = zip(*cells, strict=True)
    lo = (min(xs) - margin, min(ys) - margin, min(zs) - margin)
    hi = (max(xs) + 1 + margin, max(ys) + 1 + margin, max(zs) + 1 + margin)
    return entities_in(level, lo, hi, kinds)
