"""Saved blocks and items in the terms of a later game version."""

from collections.abc import Container

from ticksim.game.blocks import BlockState
from ticksim.game.catalogue import Game, plain_id
from ticksim.game.items import item_id, stack_sizes
from ticksim.schematics.saved import SavedState

SIDES = ("north", "east", "south", "west")

_NOTHING = ("air", "cave_air", "void_air", "structure_void")
_RENAMED = {
    "sign": "oak_sign",
    "wall_sign": "oak_wall_sign",
    "grass_path": "dirt_path",
    "grass": "short_grass",
    "chain": "iron_chain",
    "scute": "turtle_scute",
    "rose_red": "red_dye",
    "cactus_green": "green_dye",
    "dandelion_yellow": "yellow_dye",
    "chest_boat": "oak_chest_boat",
    "zombie_pigman": "zombified_piglin",
    "zombie_pigman_spawn_egg": "zombified_piglin_spawn_egg",
}
_OLD_NAMES = {new: old for old, new in _RENAMED.items()}

# The data versions from which on a name or a state means what it does today.
_SMOOTH_SLAB_RENAMED = 1802
_DUST_HAS_OUTLINE = 2531


def renamed(text: str, known: Container[str], data_version: int | None) -> str:
    """The name among `known` of a saved block, item or entity."""
    name = plain_id(text)
    if name == "stone_slab" and data_version and data_version < _SMOOTH_SLAB_RENAMED:
        return "smooth_stone_slab"
    if name not in known and _OLD_NAMES.get(name) in known:
        return _OLD_NAMES[name]
    return name if name in known else _RENAMED.get(name, name)


def upgraded_item(text: str, game: Game, data_version: int | None) -> str:
    return item_id(renamed(text, stack_sizes(game.version), data_version), game.version)


def upgraded_state(saved: SavedState, game: Game, data_version: int | None) -> BlockState | None:
    """None where the file puts nothing. A property that is new since then takes its default."""
    name = renamed(saved.name, game.block_names, data_version)
    if name in _NOTHING:
        return None
    properties = dict(saved.properties)
    if name == "redstone_wire" and data_version and data_version < _DUST_HAS_OUTLINE:
        properties |= dust_outline({side: properties.get(side, "none") for side in SIDES})
    elif name.endswith("_wall"):
        heights = {"true": "low", "false": "none"}
        properties |= {side: heights[properties[side]] for side in SIDES if properties.get(side) in heights}
    elif name == "cauldron" and "water_cauldron" in game.block_names:
        level = properties.pop("level", "0")
        name, properties = (name, {}) if level == "0" else ("water_cauldron", {"level": level})
    elif name == "jigsaw" and (facing := properties.pop("facing", None)):
        properties["orientation"] = {"up": "up_north", "down": "down_south"}.get(facing, f"{facing}_up")
    elif name == "creaking_heart" and (active := properties.pop("active", None)):
        properties["creaking_heart_state"] = "awake" if active == "true" else "uprooted"
    block = game.block(name)
    # A newer file fits an older game as long as it makes no use of what is new, such as waterlogged rails.
    return block.state(
        {key: value for key, value in properties.items() if key in block.properties or value != "false"}
    )


def dust_outline(links: dict[str, str]) -> dict[str, str]:
    """Since 1.16, dust with one link is stored as a line and dust with none as a cross."""
    outline = dict(links)
    for along, across in ((SIDES[::2], SIDES[1::2]), (SIDES[1::2], SIDES[::2])):
        if all(links[side] == "none" for side in across):
            outline |= {side: "side" for side in along if links[side] == "none"}
    return outline
