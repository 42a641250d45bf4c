"""What can set a build off, and what could stop its run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ticksim.game.blocks import BlockState, Cell
from ticksim.systems.blocks.component import is_set
from ticksim.systems.blocks.kinds import kind_of
from ticksim.systems.blocks.pistons import Piston, is_active

if TYPE_CHECKING:
    from ticksim.systems.blocks.updates import BlockUpdates


def is_usable(state: BlockState) -> bool:
    """Whether a click changes the block: a lever, button, note block, repeater, comparator, door or gate."""
    return kind_of(state).is_usable(state)


def is_lacking(state: BlockState) -> bool:
    """Whether ticksim lacks what the block is for, as with a hopper or a sculk sensor."""
    return kind_of(state).lacks


def waiting_pistons(updates: BlockUpdates, cells: Iterable[Cell]) -> list[Cell]:
    """Those of the cells with a piston that is powered but not extended: an update would start it."""
    states = ((cell, updates.blocks[cell]) for cell in cells)
    return [
        cell
        for cell, state in states
        if kind_of(state) is Piston
        and not is_set(state, "extended")
        and is_active(updates.power, cell, state)
    ]
