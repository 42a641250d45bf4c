"""Note blocks. They matter for their changes of state, which observers see and pistons feel."""

import re
from functools import cache

from ticksim.game.blocks import BlockState, BlockType, Cell
from ticksim.game.catalogue import Game
from ticksim.game.sides import DOWN, UP, Side, beside
from ticksim.systems.blocks.component import Component, is_set, stepped, toggled
from ticksim.systems.blocks.materials import NETHER_WOOD, STONE_LIKE, WOODEN

_COPPER = re.compile(
    r"(?:waxed_)?(?:(exposed|weathered|oxidized)_)?(?:cut_|chiseled_)?copper(?:_block|_slab|_stairs)?"
)
_HEAD = re.compile(r"(zombie|skeleton|creeper|dragon|wither_skeleton|piglin|player)_(?:head|skull)")
_INSTRUMENTS = {  # by the block below; the first match counts
    "flute": "clay",
    "bell": "gold_block",
    "chime": "packed_ice",
    "xylophone": "bone_block",
    "iron_xylophone": "iron_block",
    "cow_bell": "soul_sand",
    "didgeridoo": "pumpkin",
    "bit": "emerald_block",
    "banjo": "hay_block",
    "pling": "glowstone",
    "guitar": ".*_wool",
    "snare": "(red_|suspicious_)?(sand|gravel)|.*_concrete_powder|heavy_core",
    "hat": "(.*_)?glass(_pane)?|sea_lantern|beacon|conduit",
    "bass": WOODEN,
    "basedrum": STONE_LIKE,
}


@cache
def _instrument_on(name: str, game: Game) -> str:
    behaviour = game.behaviour
    if behaviour.copper_has_instruments and (copper := _COPPER.fullmatch(name)):
        return f"trumpet_{copper[1]}" if copper[1] else "trumpet"
    if behaviour.nether_wood_sounds_wooden and re.fullmatch(NETHER_WOOD, name):
        return "bass"
    return next((sound for sound, names in _INSTRUMENTS.items() if re.fullmatch(names, name)), "harp")


class NoteBlock(Component):
    def on_neighbour_update(self, cell: Cell, state: BlockState, sender: BlockType) -> None:
        if is_set(state, "powered") != self.power.reaches(cell):
            self.updater.loudly(cell, toggled(state, "powered"))

    def on_click(self, cell: Cell, state: BlockState) -> None:
        self.updater.loudly(cell, stepped(state, "note"))

    def on_shape_update(self, cell: Cell, state: BlockState, side: Side, neighbour: BlockState) -> BlockState:
        if self.behaviour.note_block_reads_above and side in (DOWN, UP):
            if head := _HEAD.fullmatch(self.blocks[beside(cell, UP)].name):
                return state.but("instrument", "custom_head" if head[1] == "player" else head[1])
            neighbour = self.blocks[beside(cell, DOWN)]
        elif side != DOWN:
            return state
        return state.but("instrument", _instrument_on(neighbour.name, self.level.game))
