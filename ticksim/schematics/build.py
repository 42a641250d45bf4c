"""A saved build in the terms of one game version, whatever format it came in."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ticksim.game.blocks import BlockState, Cell
from ticksim.scene.model import Spawn


@dataclass(frozen=True)
class Region:
    """A box of blocks. Regions are put down in order; a None in the palette leaves its cell alone."""

    corner: Cell
    palette: list[BlockState | None]
    indices: NDArray[np.uint16]  # into the palette, as [y, z, x]


@dataclass(frozen=True)
class PendingTick:
    cell: Cell
    name: str  # of a block, or water, flowing_water, lava or flowing_lava
    delay: int
    priority: int
    is_fluid: bool


@dataclass(frozen=True)
class Build:
    """Positions are those in the world, once the build is placed."""

    size: Cell
    regions: list[Region]
    contents: dict[Cell, dict[int, tuple[str, int]]] = field(default_factory=dict)  # slot: item, count
    comparator_outputs: dict[Cell, int] = field(default_factory=dict)
    entities: list[Spawn] = field(default_factory=list)
    pending_ticks: list[PendingTick] = field(default_factory=list)
