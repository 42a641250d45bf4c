"""Bamboo and dripstone stand off the middle of their cell, by an amount that their position decides."""

from functools import cache

from ticksim.game.blocks import BlockState, Cell, Shape
from ticksim.game.versions import single


def has_offset(state: BlockState) -> bool:
    return "position" in state.type.shape_depends_on


def shape_at(state: BlockState, cell: Cell) -> Shape:
    # The game's hash of a column: the first product is a 32-bit one.
    mixed = ((cell[0] * 3129871 + 2**31) % 2**32 - 2**31) ^ (cell[2] * 116129781)
    bits = (mixed * mixed * 42317861 + mixed * 11) >> 16
    return _moved(state, bits & 15, bits >> 8 & 15)


@cache
def _moved(state: BlockState, x_step: int, z_step: int) -> Shape:
    most = state.type.facts.get("max_offset", 0.25)
    dx, dz = (max(-most, min(most, (single(step / 15) - 0.5) * 0.5)) for step in (x_step, z_step))
    xs, ys, zs = state.shape.planes
    return Shape(
        tuple((b[0] + dx, b[1], b[2] + dz, b[3] + dx, b[4], b[5] + dz) for b in state.shape.boxes),
        (tuple(x + dx for x in xs), ys, tuple(z + dz for z in zs)),
    )
