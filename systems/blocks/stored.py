"""Data that a block keeps apart from its state, as components of its esper entity."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

import esper

from ticksim.game.blocks import Cell

if TYPE_CHECKING:
    from ticksim.world.blocks import Blocks

Data = TypeVar("Data")


def attach(blocks: Blocks, cell: Cell, data: object) -> None:
    esper.add_component(blocks.entity(cell), data)


def attached(blocks: Blocks, cell: Cell, kind: type[Data]) -> Data | None:
    entity = blocks.find_entity(cell)
    return None if entity is None else esper.try_component(entity, kind)
