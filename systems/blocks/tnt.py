"""The TNT block."""

from ticksim.game.blocks import BlockState, BlockType, Cell
from ticksim.systems.blocks.component import Component


class Tnt(Component):
    def on_arrive(self, cell: Cell, state: BlockState, old: BlockState) -> None:
        if old.type is not state.type:
            self.on_neighbour_update(cell, state, state.type)

    def on_neighbour_update(self, cell: Cell, state: BlockState, sender: BlockType) -> None:
        if self.power.reaches(cell):
            self.level.entities.prime_tnt(cell)
            self.updater.remove(cell)
