"""The layout of rails: where their ends are, and how a new rail fits itself to the others."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from ticksim.game.blocks import BlockState, Cell
from ticksim.game.sides import BY_NAME, COMPASS, DOWN, EAST, NORTH, SOUTH, UP, WEST, Side, beside

if TYPE_CHECKING:
    from ticksim.systems.blocks.updater import Updater

_CURVES = {  # in order of preference
    "south_east": (EAST, SOUTH),
    "south_west": (WEST, SOUTH),
    "north_east": (EAST, NORTH),
    "north_west": (WEST, NORTH),
}
_ENDS = {
    **dict.fromkeys(("north_south", "ascending_north", "ascending_south"), (NORTH, SOUTH)),
    **dict.fromkeys(("east_west", "ascending_east", "ascending_west"), (WEST, EAST)),
    **_CURVES,
}
_SLOPES = {"north_south": ("south", "north"), "east_west": ("west", "east")}  # in order of preference


def is_rail(state: BlockState) -> bool:
    return state.name in ("rail", "powered_rail", "activator_rail", "detector_rail")


@cache
def end_sides(rail: BlockState) -> tuple[Side, Side]:
    return _ENDS[rail.properties["shape"]]


@cache
def high_side(rail: BlockState) -> Side | None:
    """The side that a slope rises toward."""
    return BY_NAME.get(rail.properties["shape"].removeprefix("ascending_"))


def end_cell(cell: Cell, rail: BlockState, side: Side) -> Cell:
    return beside(beside(cell, side), UP) if side == high_side(rail) else beside(cell, side)


def _same_column(a: Cell, b: Cell) -> bool:
    return a[0] == b[0] and a[2] == b[2]


class Track:
    def __init__(self, updater: Updater) -> None:
        self._updater = updater
        self._blocks = updater.blocks

    def rail_near(self, cell: Cell) -> Cell | None:
        """The rail in a cell, or one up, or one down."""
        column = cell, beside(cell, UP), beside(cell, DOWN)
        return next((other for other in column if is_rail(self._blocks[other])), None)

    def fit(self, cell: Cell, rail: BlockState, has_arrived: bool) -> BlockState:
        """Turn a rail toward the rails beside it, and those toward it."""
        willing = {side for side in COMPASS if self._willing_rail(beside(cell, side), cell)}
        fitted = rail
        if willing:
            fitted = rail.but("shape", self._sloped(cell, self._shape_among(cell, rail, willing)))
        if has_arrived or fitted is not self._blocks[cell]:
            self._updater.loudly(cell, fitted)
            for side in end_sides(fitted):
                if other := self._willing_rail(end_cell(cell, fitted, side), cell):
                    self._join(other, cell)
        return fitted

    def _shape_among(self, cell: Cell, rail: BlockState, willing: set[Side]) -> str:
        if willing <= {NORTH, SOUTH}:
            return "north_south"
        if willing <= {WEST, EAST}:
            return "east_west"
        if rail.name != "rail":
            return rail.properties["shape"]
        curves = [shape for shape, ends in _CURVES.items() if willing.issuperset(ends)]
        return curves[-1 if self._updater.power.reaches(cell) else 0]

    def _sloped(self, cell: Cell, shape: str) -> str:
        for name in _SLOPES.get(shape, ()):
            if is_rail(self._blocks[beside(beside(cell, BY_NAME[name]), UP)]):
                return f"ascending_{name}"
        return shape

    def _joins(self, cell: Cell) -> list[Cell]:
        """The rails at this one's ends that have an end at it too."""
        rail = self._blocks[cell]
        at_ends = (self.rail_near(end_cell(cell, rail, side)) for side in end_sides(rail))
        return [
            other
            for other in at_ends
            if other
            and any(_same_column(beside(other, side), cell) for side in end_sides(self._blocks[other]))
        ]

    def _willing_rail(self, near: Cell, newcomer: Cell) -> Cell | None:
        rail = self.rail_near(near)
        if rail is None:
            return None
        joins = self._joins(rail)
        return rail if len(joins) < 2 or any(_same_column(join, newcomer) for join in joins) else None

    def _join(self, cell: Cell, newcomer: Cell) -> None:
        rail = self._blocks[cell]
        joins = [*self._joins(cell), newcomer]
        sides = {side for side in COMPASS if any(_same_column(beside(cell, side), join) for join in joins)}
        shape = "east_west" if sides & {WEST, EAST} else "north_south"
        if rail.name == "rail":
            shape = next((curve for curve, ends in _CURVES.items() if sides == set(ends)), shape)
        self._updater.loudly(cell, rail.but("shape", self._sloped(cell, shape)))
