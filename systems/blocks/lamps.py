"""Lamps, copper bulbs, and other blocks that only show their power."""

from ticksim.game.blocks import BlockState, BlockType, Cell
from ticksim.systems.blocks.component import FULL_POWER, Component, Eager, is_set, toggled

FADE_TICKS = 4


class Lamp(Component):
    def on_neighbour_update(self, cell: Cell, state: BlockState, sender: BlockType) -> None:
        is_lit = is_set(state, "lit")
        if is_lit == self.power.reaches(cell):
            return
        if is_lit:
            self.bookings.book(cell, state.name, FADE_TICKS)
        else:
            self.updater.quietly(cell, toggled(state, "lit"))

    def on_booking(self, cell: Cell, state: BlockState) -> None:
        if is_set(state, "lit") and not self.power.reaches(cell):
            self.updater.quietly(cell, toggled(state, "lit"))


class CopperBulb(Eager):
    """Toggles each time that its power comes on."""

    is_readable = True

    def reading(self, cell: Cell, state: BlockState) -> int:
        return FULL_POWER * is_set(state, "lit")

    def on_neighbour_update(self, cell: Cell, state: BlockState, sender: BlockType) -> None:
        is_powered = self.power.reaches(cell)
        if is_powered != is_set(state, "powered"):
            self.updater.loudly(cell, toggled(toggled(state, "lit") if is_powered else state, "powered"))


class MobHead(Component):
    """In the versions that give it the property, `powered` follows the power."""

    @classmethod
    def is_inert(cls, state: BlockState) -> bool:
        return "powered" not in state.properties

    def on_neighbour_update(self, cell: Cell, state: BlockState, sender: BlockType) -> None:
        if "powered" in state.properties and is_set(state, "powered") != self.power.reaches(cell):
            self.updater.quietly(cell, toggled(state, "powered"))
