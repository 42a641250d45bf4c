"""What the faces of a block can hold up, and whether fluid passes between two blocks."""

from __future__ import annotations

from functools import cache
from itertools import pairwise, product
from typing import TYPE_CHECKING, TypeAlias

from ticksim.game.blocks import BlockState, Cell, Cuboid
from ticksim.game.sides import AXIS, OPPOSITE, SIGN, UP, Side

if TYPE_CHECKING:
    from ticksim.systems.blocks.updater import Updater

Rectangle: TypeAlias = tuple[float, float, float, float]  # u0, v0, u1, v1; on a top, u is x and v is z
Area: TypeAlias = tuple[Rectangle, ...]

WHOLE: Area = ((0, 0, 1, 1),)
RIM: Area = ((0, 0, 1, 0.125), (0, 0.875, 1, 1), (0, 0, 0.125, 1), (0.875, 0, 1, 1))
CENTRE: Area = ((0.4375, 0.4375, 0.5625, 0.5625),)
_JUST_INSIDE = 1e-7


@cache
def footprint(boxes: tuple[Cuboid, ...], side: Side) -> Area:
    """The part of a shape that lies at one face of its cell."""
    axis = AXIS[side]
    u, v = (other for other in range(3) if other != axis)
    depth = 1 - _JUST_INSIDE if SIGN[side] > 0 else _JUST_INSIDE
    return tuple(
        (box[u], box[v], box[u + 3], box[v + 3]) for box in boxes if box[axis] <= depth < box[axis + 3]
    )


@cache
def covers(cover: Area, area: Area) -> bool:
    def holds(rectangles: Area, u: float, v: float) -> bool:
        return any(u0 < u < u1 and v0 < v < v1 for u0, v0, u1, v1 in rectangles)

    def middles(axis: int) -> list[float]:
        edges = sorted({edge for rectangle in cover + area for edge in rectangle[axis::2]})
        return [(low + high) / 2 for low, high in pairwise(edges)]

    return all(holds(cover, u, v) for u, v in product(middles(0), middles(1)) if holds(area, u, v))


@cache
def is_open(state: BlockState, side: Side, neighbour: BlockState) -> bool:
    """Whether the two blocks leave a gap in the face between them."""
    both = footprint(state.shape.boxes, side) + footprint(neighbour.shape.boxes, OPPOSITE[side])
    return not covers(both, WHOLE)


class Faces:
    def __init__(self, updater: Updater) -> None:
        self._blocks = updater.level.blocks
        self._moving = updater.moving

    def is_full(self, cell: Cell, side: Side) -> bool:
        return self._bears(cell, side, WHOLE)

    def has_rim(self, cell: Cell) -> bool:
        return self._bears(cell, UP, RIM)

    def has_centre(self, cell: Cell, side: Side = UP) -> bool:
        return self._bears(cell, side, CENTRE)

    def area(self, cell: Cell, side: Side) -> Area:
        """What a block has at one face now: a moving block's shape changes as it goes."""
        block = self._moving.get(cell) or self._blocks[cell]
        return footprint(block.shape.boxes, side)

    def _bears(self, cell: Cell, side: Side, needed: Area) -> bool:
        state = self._blocks[cell]
        if state.sturdy >> side & 1:
            return True
        if cell not in self._moving and (needed is WHOLE or state.name.endswith("_leaves")):
            return False
        return covers(self.area(cell, side), needed)
