"""How much redstone power reaches a cell."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ticksim.game.blocks import BlockState, Cell
from ticksim.game.sides import OPPOSITE, Side, neighbours
from ticksim.systems.blocks.component import Component

if TYPE_CHECKING:
    from ticksim.world.level import Level


class Power:
    def __init__(self, level: Level, sources: Mapping[BlockState, Component | None]) -> None:
        """Only the states for which `sources` has a component give power."""
        self._blocks = level.blocks
        self._sources = sources

    def given(self, cell: Cell, toward: Side) -> int:
        """The weak power that a block gives one neighbour, as a source or as a conductor."""
        state = self._blocks[cell]
        source = self._sources[state]
        if source is None:
            return self._conducted(cell) if state.conductor else 0
        own = source.weak_power(cell, state, toward)
        return max(own, self._conducted(cell)) if state.conductor else own

    def strongly_given(self, cell: Cell, toward: Side) -> int:
        state = self._blocks[cell]
        source = self._sources[state]
        return source.strong_power(cell, state, toward) if source else 0

    def best(self, cell: Cell) -> int:
        """The most that any neighbour gives a cell."""
        blocks, sources = self._blocks, self._sources
        best = 0
        for side, neighbour in enumerate(neighbours(cell)):
            state = blocks[neighbour]
            if state.conductor or sources[state]:
                power = self.given(neighbour, OPPOSITE[side])
                best = power if power > best else best
        return best

    def reaches(self, cell: Cell, but_from: Side | None = None) -> bool:
        """Whether a cell is powered."""
        blocks, sources = self._blocks, self._sources
        for side, neighbour in enumerate(neighbours(cell)):
            state = blocks[neighbour]
            may_give = state.conductor or sources[state]
            if may_give and side != but_from and self.given(neighbour, OPPOSITE[side]):
                return True
        return False

    def _conducted(self, cell: Cell) -> int:
        blocks, sources = self._blocks, self._sources
        best = 0
        for side, neighbour in enumerate(neighbours(cell)):
            if source := sources[state := blocks[neighbour]]:
                best = max(best, source.strong_power(neighbour, state, OPPOSITE[side]))
        return best
