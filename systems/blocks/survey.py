"""What can set a build off, and what could stop its run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ticksim.game.blocks import BlockState, Cell
from ticksim.systems.blocks.component import is_set
from ticksim.systems.blocks.kinds import kind_of
from ticksim.systems.blocks.pistons import Piston, is_active

if TYPE_CHECKING:
    from ticksim.schematics.build import Build
    from ticksim.systems.blocks.updates import BlockUpdates

SWITCHES = ("_button", "lever", "note_block")  # how the names end of the blocks that start a machine


def is_piston(state: BlockState) -> bool:
    return kind_of(state) is Piston


def is_usable(state: BlockState) -> bool:
    """Whether a click changes the block: a lever, button, note block, repeater, comparator, door or gate."""
    return kind_of(state).is_usable(state)


def is_lacking(state: BlockState) -> bool:
    """Whether ticksim lacks what the block is for, as with a hopper or a sculk sensor."""
    return kind_of(state).lacks


def waiting_pistons(updates: BlockUpdates, build: Build) -> list[tuple[Cell, BlockState]]:
    """Those that are powered but not extended: an update would start them."""
    retracted = build.find(lambda state: is_piston(state) and not is_set(state, "extended"))
    return [(cell, state) for cell, state in retracted if is_active(updates.power, cell, state)]
