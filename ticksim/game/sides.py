"""The six sides of a cell, and the orders in which the game visits them."""

from functools import cache, lru_cache
from typing import TypeAlias

from ticksim.game.blocks import BlockState, Cell

Side: TypeAlias = int

DOWN, UP, NORTH, SOUTH, WEST, EAST = SIDES = (0, 1, 2, 3, 4, 5)
NAMES = ("down", "up", "north", "south", "west", "east")
STEPS: tuple[Cell, ...] = ((0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0))
OPPOSITE = (UP, DOWN, SOUTH, NORTH, EAST, WEST)
AXIS = (1, 1, 2, 2, 0, 0)
SIGN = (-1, 1, -1, 1, -1, 1)
BY_NAME = dict(zip(NAMES, SIDES, strict=True))

COMPASS = (NORTH, EAST, SOUTH, WEST)
RING_ORDER = (WEST, EAST, DOWN, UP, NORTH, SOUTH)
SHAPE_ORDER = (WEST, EAST, NORTH, SOUTH, DOWN, UP)
LEFT = {NORTH: WEST, WEST: SOUTH, SOUTH: EAST, EAST: NORTH}
FLANKS = {side: (left, OPPOSITE[left]) for side, left in LEFT.items()}


@lru_cache(maxsize=1 << 15)
def neighbours(cell: Cell) -> tuple[Cell, ...]:
    """The six adjacent cells, indexed by side."""
    x, y, z = cell
    return (x, y - 1, z), (x, y + 1, z), (x, y, z - 1), (x, y, z + 1), (x - 1, y, z), (x + 1, y, z)


def beside(cell: Cell, side: Side) -> Cell:
    return neighbours(cell)[side]


@cache
def facing(state: BlockState) -> Side:
    return BY_NAME[state.properties["facing"]]


@cache
def behind(state: BlockState) -> Side:
    return OPPOSITE[facing(state)]


def hash_slot(cell: Cell) -> int:
    """Where the game's hash tables keep a cell. Dust and pistons update their cells in this order."""
    code = (cell[0] + 31 * cell[1] + 961 * cell[2]) & 0xFFFFFFFF
    return (code ^ code >> 16) % 16
