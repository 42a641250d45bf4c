"""What a dispenser's bucket does to the cell in front."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ticksim.game.blocks import Cell
from ticksim.systems.blocks.component import is_set, with_flag
from ticksim.systems.blocks.fluids import WATER_PLANTS, is_waterloggable, waterlog

if TYPE_CHECKING:
    from ticksim.systems.blocks.updater import Updater

POURED = {"water_bucket": "water", "lava_bucket": "lava", "powder_snow_bucket": "powder_snow"}


def pour(updater: Updater, cell: Cell, fluid: str) -> bool:
    """Empty a bucket into a cell. False if that cannot be done."""
    state = updater.blocks[cell]
    if fluid == "powder_snow":
        if state.air:
            updater.loudly(cell, updater.level.game.state(fluid))
        return state.air
    gives_way = state.replaceable or not state.solid
    if fluid == "water" and is_waterloggable(state):
        if not state.fluid:
            waterlog(updater, cell, state)
        return not state.fluid or gives_way or updater.behaviour.water_bucket_wasted_on_waterlogged
    if gives_way and not (fluid == "water" and state.name in WATER_PLANTS):
        if state.name not in ("water", "lava", "bubble_column"):
            updater.break_block(cell)
        updater.loudly(cell, updater.level.game.state(fluid))
    return gives_way


def scoop(updater: Updater, cell: Cell) -> str | None:
    """Fill a bucket from a cell, and say with what."""
    state = updater.blocks[cell]
    if is_set(state, "waterlogged"):
        updater.loudly(cell, with_flag(state, "waterlogged", False))
    elif state.name == "powder_snow" or (state.fluid_source and state.name not in WATER_PLANTS):
        updater.loudly(cell, updater.level.game.air)
    else:
        return None
    return state.fluid or state.name
