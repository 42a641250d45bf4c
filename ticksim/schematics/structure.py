"""What structure blocks save, as .nbt or as the .snbt text of game tests."""

import numpy as np
from msgspec import Struct, field

from ticksim.errors import InputError
from ticksim.game.blocks import Cell
from ticksim.scene.model import Vec
from ticksim.schematics.nbt import Tags, shaped
from ticksim.schematics.saved import (
    FIRST_WITH_NAMES,
    LARGEST_PALETTE,
    Saved,
    SavedEntity,
    SavedState,
    checked_volume,
    region_of,
)


class _Block(Struct):
    pos: Cell
    state: int | str
    nbt: Tags | None = None


class _Entity(Struct):
    pos: Vec
    nbt: Tags


class _File(Struct):
    size: Cell
    blocks: list[_Block] = []
    data: list[_Block] = []  # the text form's name for `blocks`
    palette: list[SavedState | str] = []
    palettes: list[list[SavedState | str]] = []  # variants, of which the game picks one
    entities: list[_Entity] = []
    data_version: int | None = field(name="DataVersion", default=None)


def read_structure(root: Tags) -> Saved:
    file = shaped(root, _File)
    if file.data_version is not None and file.data_version < FIRST_WITH_NAMES:
        raise InputError("it was saved before 1.13; load it in a newer game and save it again")
    checked_volume(file.size)
    listed = file.palette or next(iter(file.palettes), [])
    by_number = [SavedState.parse(state) if isinstance(state, str) else state for state in listed]
    palette = [SavedState("structure_void")]  # for the cells that the file leaves out
    places: dict[int | str, int] = {}
    width, height, length = file.size
    indices = np.zeros((height, length, width), np.uint16)
    blocks = file.blocks + file.data
    for block in blocks:
        x, y, z = block.pos
        if not (0 <= x < width and 0 <= y < height and 0 <= z < length):
            raise InputError(f"it is damaged: the block at {list(block.pos)} lies outside its size")
        if block.state not in places:
            places[block.state] = min(len(palette), LARGEST_PALETTE)
            palette.append(_state(block.state, by_number))
        indices[y, z, x] = places[block.state]
    return Saved(
        "structure",
        file.data_version,
        file.size,
        [region_of((0, 0, 0), file.size, palette, indices)],
        {block.pos: block.nbt for block in blocks if block.nbt},
        [SavedEntity(entity.pos, entity.nbt) for entity in file.entities],
    )


def _state(state: int | str, by_number: list[SavedState]) -> SavedState:
    if isinstance(state, str):
        return SavedState.parse(state)
    if not 0 <= state < len(by_number):
        raise InputError("it is damaged: a block is not in its palette")
    return by_number[state]
