"""Repeaters: they delay a signal, stretch a short pulse, and can be locked from the side."""

from ticksim.game.blocks import BlockState, Cell
from ticksim.game.sides import AXIS, FLANKS, OPPOSITE, Side, beside, facing
from ticksim.systems.blocks.component import FULL_POWER, is_set, number, stepped, toggled, with_flag
from ticksim.systems.blocks.diodes import Diode, is_diode

# Priorities: the lowest runs first.
FEEDING_A_DIODE, TURNING_OFF, TURNING_ON = -3, -2, -1


class Repeater(Diode):
    def output(self, cell: Cell) -> int:
        return FULL_POWER

    def check_input(self, cell: Cell, state: BlockState) -> None:
        is_on = is_set(state, "powered")
        if is_on != (self.input(cell, state) > 0) and not self._is_locked(cell, state):
            usual = TURNING_OFF if is_on else TURNING_ON
            self._book(cell, state, FEEDING_A_DIODE if self.feeds_diode(cell, state) else usual)

    def on_booking(self, cell: Cell, state: BlockState) -> None:
        is_on, has_input = is_set(state, "powered"), self.input(cell, state) > 0
        if (is_on and has_input) or self._is_locked(cell, state):
            return
        self.updater.quietly(cell, toggled(state, "powered"))
        if not is_on and not has_input:
            self._book(cell, state, TURNING_OFF)

    def on_shape_update(self, cell: Cell, state: BlockState, side: Side, neighbour: BlockState) -> BlockState:
        state = super().on_shape_update(cell, state, side, neighbour)
        if state.air or AXIS[side] == AXIS[facing(state)]:
            return state
        return with_flag(state, "locked", self._is_locked(cell, state))

    def on_click(self, cell: Cell, state: BlockState) -> None:
        self.updater.loudly(cell, stepped(state, "delay"))

    def _book(self, cell: Cell, state: BlockState, priority: int) -> None:
        self.bookings.book(cell, state.name, 2 * number(state, "delay"), priority)

    def _is_locked(self, cell: Cell, state: BlockState) -> bool:
        for side in FLANKS[facing(state)]:
            flank = beside(cell, side)
            if is_diode(self.blocks[flank]) and self.power.strongly_given(flank, OPPOSITE[side]):
                return True
        return False
