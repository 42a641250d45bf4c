"""The .schematic of MCEdit and old WorldEdit, with the numeric ids that the game had until 1.13.

The id tables come from PrismarineJS's minecraft-data (MIT); see data/NOTICE.
"""

import gzip
import re
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from ticksim.errors import InputError
from ticksim.game.blocks import Cell
from ticksim.game.catalogue import plain_id
from ticksim.schematics.nbt import Tags, shaped
from ticksim.schematics.saved import (
    FIRST_WITH_NAMES,
    Saved,
    SavedEntity,
    SavedState,
    Sized,
    Xyz,
    checked_volume,
    region_of,
    within_build,
)

_COLOURS = (
    *("white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray"),
    *("light_gray", "cyan", "purple", "blue", "brown", "green", "red", "black"),
)
_SKULLS = (
    "skeleton skull",
    "wither_skeleton skull",
    "zombie head",
    "player head",
    "creeper head",
    "dragon head",
)
_ENTITIES = {
    "primed_tnt": "tnt",
    "falling_sand": "falling_block",
    "thrown_enderpearl": "ender_pearl",
    "ender_crystal": "end_crystal",
    "minecart_rideable": "minecart",
    "minecart_tnt": "tnt_minecart",
    "minecart_chest": "chest_minecart",
    "minecart_hopper": "hopper_minecart",
    "minecart_furnace": "furnace_minecart",
    "villager_golem": "iron_golem",
    "snow_man": "snow_golem",
    "snowman": "snow_golem",
    "xporb": "experience_orb",
    "xp_orb": "experience_orb",
}


class _Tables(Struct):
    blocks: dict[str, str]  # by "id:data value"
    items: dict[str, str]
    item_numbers: dict[str, int]  # by the names of 1.8 to 1.12


class _File(Sized, rename="pascal"):
    blocks: bytes
    data: bytes
    add_blocks: bytes = b""
    materials: str = "Alpha"
    tile_entities: tuple[Tags, ...] = ()
    entities: tuple[Tags, ...] = ()
    x: int = field(name="WEOriginX", default=0)
    y: int = field(name="WEOriginY", default=0)
    z: int = field(name="WEOriginZ", default=0)


class _Extras(Xyz):
    """What block entities held that is now part of the state."""

    note: int | None = None
    powered: bool = False
    color: int | None = None
    skull: int | None = field(name="SkullType", default=None)
    rotation: int = field(name="Rot", default=0)


@cache
def _tables() -> _Tables:
    packed = (files("ticksim.schematics") / "data" / "legacy.json.gz").read_bytes()
    return msgspec.json.decode(gzip.decompress(packed), type=_Tables)


def read_legacy(root: Tags) -> Saved:
    file = shaped(root, _File)
    if file.materials != "Alpha":
        raise InputError(f"its block ids are those of {file.materials!r}, not of Java Edition")
    if any(file.add_blocks):
        raise InputError("it holds blocks of a mod, with ids above 255")
    if not len(file.blocks) == len(file.data) == checked_volume(file.size):
        raise InputError("it is cut off or damaged: its blocks do not fill its size")
    region = region_of((0, 0, 0), file.size, *_palette_and_indices(file))
    block_entities: dict[Cell, Tags] = {}
    for tags in file.tile_entities:
        extras = shaped(tags, _Extras)
        if all(0 <= value < side for value, side in zip(extras.cell, file.size, strict=True)):
            items = [_with_item_name(item) for item in shaped(tags.get("Items", []), list[Tags])]
            block_entities[extras.cell] = tags | {"Items": items}
            place = extras.y, extras.z, extras.x
            state = _with_extras(region.palette[region.indices[place]], extras)
            if state not in region.palette:
                region.palette.append(state)
            region.indices[place] = region.palette.index(state)
    origin = file.x, file.y, file.z
    entities = [SavedEntity(within_build(tags, origin, file.size), _entity(tags)) for tags in file.entities]
    return Saved(
        "legacy schematic",
        FIRST_WITH_NAMES,
        file.size,
        [region],
        block_entities,
        entities,
        lacks_connections=True,
    )


def _palette_and_indices(file: _File) -> tuple[list[SavedState], NDArray[np.uint16]]:
    ids, data = np.frombuffer(file.blocks, np.uint8), np.frombuffer(file.data, np.uint8)
    codes = ids.astype(np.uint16) << 4 | data & 15
    is_used = np.zeros(4096, bool)
    is_used[codes] = True
    palette = [_block(code >> 4, code & 15) for code in np.flatnonzero(is_used).tolist()]
    return palette, (np.cumsum(is_used) - 1).astype(np.uint16)[codes]


def _block(number: int, data: int) -> SavedState:
    """A data value that meant nothing gives the block's first state, as in the game."""
    for value in (data, *range(16)):
        if text := _tables().blocks.get(f"{number}:{value}"):
            return SavedState.parse(text)
    raise InputError(f"the game has no block with the numeric id {number}")


def _with_extras(state: SavedState, extras: _Extras) -> SavedState:
    if state.name == "note_block" and extras.note is not None:
        note = min(max(extras.note, 0), 24)
        return SavedState(state.name, {"note": str(note), "powered": str(extras.powered).lower()})
    if state.name == "red_bed" and extras.color is not None:
        return SavedState(f"{_COLOURS[extras.color & 15]}_bed", state.properties)
    if state.name.endswith("_skull") and extras.skull is not None:
        mob, noun = _SKULLS[extras.skull % len(_SKULLS)].split()
        if "facing" in state.properties:
            return SavedState(f"{mob}_wall_{noun}", state.properties)
        return SavedState(f"{mob}_{noun}", {"rotation": str(extras.rotation & 15)})
    return state


def _with_item_name(item: Tags) -> Tags:
    """`Damage` told the kinds of wool or dye apart, but was wear on a tool."""
    old, names = item.get("id"), _tables().items
    number = _tables().item_numbers.get(plain_id(old)) if isinstance(old, str) else old
    name = names.get(f"{number}:{item.get('Damage')}") or names.get(f"{number}:0")
    return item | {"id": name or str(old)} if item else item


def _entity(tags: Tags) -> Tags:
    name = plain_id(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", str(tags.get("id"))))
    modern: Tags = {"id": _ENTITIES.get(name, name)}
    if "Item" in tags:
        modern["Item"] = _with_item_name(shaped(tags["Item"], Tags))
    worn = shaped(tags.get("ArmorItems", tags.get("Equipment", [])), list[Tags])[-4:]
    modern["ArmorItems"] = [_with_item_name(item) for item in worn]
    if modern["id"] == "falling_block":
        number = tags.get("TileID") or _tables().item_numbers.get(plain_id(str(tags.get("Block", "sand"))))
        state = _block(shaped(number, int), shaped(tags.get("Data", 0), int))
        modern["BlockState"] = msgspec.to_builtins(state)
    return tags | modern
