"""Redstone torches: they invert their support's power, and burn out if they toggle too fast."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from ticksim.game.blocks import BlockState, BlockType, Cell
from ticksim.game.sides import OPPOSITE, UP, Side, beside
from ticksim.systems.blocks.component import FULL_POWER, is_set, toggled
from ticksim.systems.blocks.support import Torch

if TYPE_CHECKING:
    from ticksim.systems.blocks.updater import Updater

DELAY = 2
BURNS_OUT_AFTER = 8  # turnings off
REMEMBERED_TICKS = 60
RECOVERY_TICKS = 160


class RedstoneTorch(Torch):
    is_source = True

    def __init__(self, updater: Updater) -> None:
        super().__init__(updater)
        self._turned_off: dict[Cell, deque[int]] = {}  # the ticks; they outlast the torch

    def weak_power(self, cell: Cell, state: BlockState, toward: Side) -> int:
        return FULL_POWER if toward != self.support_side(state) else 0

    def strong_power(self, cell: Cell, state: BlockState, toward: Side) -> int:
        return FULL_POWER if toward == UP else 0

    def on_arrive(self, cell: Cell, state: BlockState, old: BlockState) -> None:
        self.updater.wide_ring(cell, state.type)

    def on_leave(self, cell: Cell, state: BlockState, new: BlockState, by_piston: bool) -> None:
        if not by_piston and (new.type is not state.type or self.behaviour.toggled_torches_also_leave):
            self.updater.wide_ring(cell, state.type)

    def on_neighbour_update(self, cell: Cell, state: BlockState, sender: BlockType) -> None:
        if self._is_wrong(cell, state) and not self.bookings.is_imminent(cell, state.name):
            self.bookings.book(cell, state.name, DELAY)

    def on_booking(self, cell: Cell, state: BlockState) -> None:
        if not self._is_wrong(cell, state):
            return
        turned_off = self._turned_off.setdefault(cell, deque())
        while turned_off and self.level.tick - turned_off[0] > REMEMBERED_TICKS:
            turned_off.popleft()
        if is_set(state, "lit"):
            self.updater.loudly(cell, toggled(state, "lit"))
            turned_off.append(self.level.tick)
            if len(turned_off) >= BURNS_OUT_AFTER:
                self.bookings.book(cell, state.name, RECOVERY_TICKS)
        elif len(turned_off) < BURNS_OUT_AFTER:
            self.updater.loudly(cell, toggled(state, "lit"))

    def _is_wrong(self, cell: Cell, state: BlockState) -> bool:
        side = self.support_side(state)
        return is_set(state, "lit") == (self.power.given(beside(cell, side), OPPOSITE[side]) > 0)
