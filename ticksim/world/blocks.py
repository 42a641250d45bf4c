"""Python's side of the block grid, and the esper entities of the blocks that something deals with."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import product
from operator import is_not
from typing import Any

import esper
import numpy as np
from numpy.typing import NDArray

from ticksim.compiled import Table, kernel
from ticksim.game.blocks import BlockState, Cell, Shape
from ticksim.game.catalogue import Game
from ticksim.game.offsets import has_offset, shape_at
from ticksim.schematics.build import Region
from ticksim.world import grid
from ticksim.world.events import Stop
from ticksim.world.facts import direction_code
from ticksim.world.geometry import NO_CELLS
from ticksim.world.palette import LEAVE_ALONE, Palette
from ticksim.world.state import World

_MOST_REMEMBERED = 1_000_000


@dataclass(frozen=True)
class Block:
    """The component that makes an esper entity a block."""

    cell: Cell


@kernel
def _fill(world: World, lo: Cell, hi: Cell, state: int) -> None:
    """Fill a box with one state or, for a negative one, with the staged states."""
    index = 0
    for y in range(lo[1], hi[1] + 1):
        for z in range(lo[2], hi[2] + 1):
            for x in range(lo[0], hi[0] + 1):
                chosen = state if state >= 0 else world.staged[index]
                if chosen != LEAVE_ALONE:
                    grid.put(world, (x, y, z), chosen)
                index += 1


_state_at = kernel(grid.state_at)
_directory_entry = kernel(grid.directory_entry)


class Blocks(dict[Cell, BlockState]):
    """`blocks[cell]` is the state there. As a dict it remembers what it read: redstone reads a great deal."""

    def __init__(self, world: World, game: Game, behaviour_flags: Callable[[BlockState], int]) -> None:
        self.palette = Palette(world, game.air, behaviour_flags)
        self._world = world
        self._heights = range(game.behaviour.min_y, game.behaviour.max_y + 1)
        self._sections: set[Cell] = set()
        self._entities: dict[Cell, int] = {}
        world.occupied = NO_CELLS
        world.directory.extend_with_zeros(64)
        self._add_storage(1)  # section 0 stays air

    def __missing__(self, cell: Cell) -> BlockState:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        state = self[cell] = self.palette.states[_state_at(self._world, cell)]
        return state

    def store(self, cell: Cell, state: BlockState) -> bool:
        """Set a cell with no updates. False for one above or below the world."""
        if has_offset(state):
            shape = shape_at(state, cell)
            return self._store(cell, state, self.palette.variant(state, shape, shape, 0))
        return self._store(cell, state, self.palette.number(state))

    def store_moving(
        self, cell: Cell, state: BlockState, shape: Shape, shape_during_shove: Shape, direction: Cell
    ) -> bool:
        """Set a moving piston, which has another shape while an entity is shoved along its `direction`."""
        number = self.palette.variant(state, shape, shape_during_shove, direction_code(direction))
        return self._store(cell, state, number)

    def _store(self, cell: Cell, state: BlockState, number: int) -> bool:
        if cell[1] not in self._heights:
            return False
        section = (cell[0] >> 4, cell[1] >> 4, cell[2] >> 4)
        if section not in self._sections and number:
            self._allocate([section])
        self._world.changes.reserve(1)
        _fill(self._world, cell, cell, number)
        self[cell] = state
        return True

    def fill(self, lo: Cell, hi: Cell, state: BlockState) -> None:
        """Put down a box of the build, before any change is recorded."""
        for cell in [lo] if lo == hi else list(self._entities):
            if all(low <= at <= high for low, at, high in zip(lo, cell, hi, strict=True)):
                self.forget_entity(cell)
        if lo == hi or has_offset(state):
            for x, y, z in product(*(range(a, b + 1) for a, b in zip(lo, hi, strict=True))):
                self.store((x, y, z), state)
            return
        number = self.palette.number(state)
        xs, ys, zs = (range(a >> 4, (b >> 4) + 1) for a, b in zip(lo, hi, strict=True))
        if number and (missing := set(product(xs, ys, zs)) - self._sections):
            self._allocate(missing)
        _fill(self._world, lo, hi, number)
        self.clear()

    def paste(self, region: Region) -> None:
        """Put down a region of the build, before any change is recorded."""
        numbers = [LEAVE_ALONE if state is None else self.palette.number(state) for state in region.palette]
        staged = np.array(numbers, np.uint16)[region.indices]
        x0, y0, z0 = region.corner
        filled = (staged != 0) & (staged != LEAVE_ALONE)
        for axis, start in enumerate((y0, z0, x0)):
            cuts = np.maximum(np.arange(-(start & 15), staged.shape[axis], 16), 0)
            filled = np.logical_or.reduceat(filled, cuts, axis)
        sections = np.argwhere(filled)[:, (2, 0, 1)] + (x0 >> 4, y0 >> 4, z0 >> 4)
        self._allocate({(x, y, z) for x, y, z in sections.tolist()} - self._sections)
        height, depth, width = staged.shape
        self._world.staged.extend(staged.reshape(-1))
        _fill(self._world, region.corner, (x0 + width - 1, y0 + height - 1, z0 + depth - 1), -1)
        self._world.staged.truncate(0)
        self.clear()
        for index, state in enumerate(region.palette):
            if state and has_offset(state):
                for y, z, x in np.argwhere(region.indices == index).tolist():
                    self.store((x0 + x, y0 + y, z0 + z), state)

    def _add_storage(self, sections: int) -> None:
        self._world.cells.extend_with_zeros(sections * grid.CELLS_PER_SECTION)
        self._world.rows.extend_with_zeros(sections * grid.ROWS_PER_SECTION)
        self._world.marks.extend_with_zeros(sections * grid.ROWS_PER_SECTION)

    def _allocate(self, positions: Collection[Cell]) -> None:
        world, directory = self._world, self._world.directory
        needed = 4 * (len(self._sections) + len(positions))  # sparse, so that a miss ends at once
        if needed > len(directory):
            entries = directory.array[directory.array["index"] != 0]
            directory.truncate(0)
            directory.extend_with_zeros(2 << needed.bit_length())
            for entry in entries:
                directory.array[_directory_entry(world, tuple(entry["position"].tolist()))] = entry
        self._add_storage(len(positions))
        for position in sorted(positions):
            self._sections.add(position)
            section = directory[_directory_entry(world, position)]
            section.position, section.index, section.occupied = position, len(self._sections), NO_CELLS

    def catch_up(self, removed: Table[Stop], first: int, end: int) -> None:
        """Forget what was in the cells that a kernel has turned to air."""
        if self or self._entities:
            for x, y, z in removed.array["cell"][first:end].tolist():
                self.pop((x, y, z), None)
                self.forget_entity((x, y, z))

    def net_changes(self) -> NDArray[Any]:
        """One `Change` for each cell that differs from the frame before, by position."""
        changes = self._world.changes.array
        changes = changes.take(np.lexsort(changes["cell"].T[::-1]))  # stable, so each cell's stay in order
        is_first = np.ones(len(changes) + 1, bool)
        is_first[1:-1] = (changes["cell"][1:] != changes["cell"][:-1]).any(axis=1)
        net = changes.compress(is_first[:-1])
        net["after"] = changes["after"][is_first[1:]]
        # One state has several numbers if its shape varies.
        before, after = (
            map(self.palette.states.__getitem__, net[key].tolist()) for key in ("before", "after")
        )
        return net.compress(list(map(is_not, before, after)))

    def sections_before_changes(self) -> tuple[list[BlockState], NDArray[np.int32], NDArray[np.uint16]]:
        """The palette, each section's lowest corner, and a copy of its state numbers as [y, z, x]."""
        entries = self._world.directory.array
        entries = entries[np.argsort(entries["index"])][len(entries) - len(self._sections) :]
        cells = self._world.cells.array.reshape(-1, 16, 16, 16)[1:].copy()
        corners = entries["position"] * 16
        numbers = {(x, y, z): number for number, (x, y, z) in enumerate(corners.tolist())}
        changes = self.net_changes()
        for (x, y, z), before in zip(changes["cell"].tolist(), changes["before"].tolist(), strict=True):
            cells[numbers[x & ~15, y & ~15, z & ~15], y & 15, z & 15, x & 15] = before
        return list(self.palette.states), corners.astype(np.int32), cells

    def entity(self, cell: Cell) -> int:
        """The block's esper entity, made if it has none."""
        if cell not in self._entities:
            self._entities[cell] = esper.create_entity(Block(cell))
        return self._entities[cell]

    def find_entity(self, cell: Cell) -> int | None:
        return self._entities.get(cell)

    def forget_entity(self, cell: Cell) -> None:
        if cell in self._entities:
            esper.delete_entity(self._entities.pop(cell), immediate=True)
