"""A saved build in the terms of one game version, whatever format it came in."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ticksim.game.blocks import BlockState, Cell
from ticksim.scene.model import Spawn, Vec


@dataclass(frozen=True)
class Region:
    """A box of blocks. A None in the palette leaves its cell alone. No cell has a block in two regions."""

    corner: Cell
    palette: list[BlockState | None]
    indices: NDArray[np.uint16]  # into the palette, as [y, z, x]

    @property
    def size(self) -> Cell:
        height, length, width = self.indices.shape
        return width, height, length

    @property
    def highest(self) -> Cell:
        (x, y, z), (width, height, length) = self.corner, self.size
        return x + width - 1, y + height - 1, z + length - 1


@dataclass(frozen=True)
class PendingTick:
    cell: Cell
    name: str  # of a block, or water, flowing_water, lava or flowing_lava
    delay: int
    priority: int
    is_fluid: bool


@dataclass(frozen=True)
class Unsimulated:
    """An entity or a moving piston that ticksim cannot carry on from the file."""

    name: str
    pos: Vec
    cause: str


@dataclass(frozen=True)
class Build:
    """Positions are those in the world, once the build is placed."""

    size: Cell
    regions: list[Region]
    contents: dict[Cell, dict[int, tuple[str, int]]] = field(default_factory=dict)  # slot: item, count
    comparator_outputs: dict[Cell, int] = field(default_factory=dict)
    entities: list[Spawn] = field(default_factory=list)
    pending_ticks: list[PendingTick] = field(default_factory=list)
    unsimulated: list[Unsimulated] = field(default_factory=list)

    def block(self, cell: Cell) -> BlockState | None:
        for region in self.regions:
            x, y, z = (value - low for value, low in zip(cell, region.corner, strict=True))
            width, height, length = region.size
            is_inside = 0 <= x < width and 0 <= y < height and 0 <= z < length
            if is_inside and (state := region.palette[region.indices.item(y, z, x)]):
                return state
        return None

    def find(self, is_wanted: Callable[[BlockState], bool]) -> list[tuple[Cell, BlockState]]:
        """Sorted by position."""
        found = []
        for region in self.regions:
            wanted = {n: state for n, state in enumerate(region.palette) if state and is_wanted(state)}
            if wanted:
                x0, y0, z0 = region.corner
                mask = np.isin(np.arange(len(region.palette)), list(wanted))[region.indices]
                for y, z, x in np.argwhere(mask).tolist():
                    found.append(((x0 + x, y0 + y, z0 + z), wanted[region.indices.item(y, z, x)]))
        return sorted(found, key=lambda pair: pair[0])

    def block_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for state, total in self.state_counts.items():
            counts[state.name] += total
        return counts

    @cached_property
    def state_counts(self) -> Counter[BlockState]:
        counts: Counter[BlockState] = Counter()
        for region in self.regions:
            # Layer by layer, as bincount makes an eight-byte copy of each index.
            layers = [np.bincount(layer.ravel(), minlength=len(region.palette)) for layer in region.indices]
            for state, total in zip(region.palette, np.sum(layers, axis=0).tolist(), strict=True):
                if state and total:
                    counts[state] += total
        return counts
