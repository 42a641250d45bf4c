"""How the commands of each game version spell an entity's tags."""

import logging
from dataclasses import dataclass
from functools import cache

from ticksim.errors import InputError
from ticksim.game.catalogue import Game
from ticksim.scene.model import DEFAULT_FUSE
from ticksim.schematics.nbt import Tags
from ticksim.schematics.snbt import Singles


@dataclass(frozen=True)
class Dialect:
    default_fuse: int
    minecart_fuse_tag: str
    oak_boat: str
    has_components: bool  # `count`, `components` and `equipment`, for `Count`, `tag` and `ArmorItems`
    converts_numbers: bool  # takes any number where a double belongs
    places_without_updates: bool  # has the mode `strict`


_BEFORE_1_20_3 = Dialect(0, "TNTFuse", "boat", False, False, False)
_SINCE_1_21_5 = Dialect(DEFAULT_FUSE, "fuse", "oak_boat", True, True, True)
_DATA_VERSION_OF_1_21_5 = 4325


def dialect_of(game: Game) -> Dialect:
    return _SINCE_1_21_5 if game.behaviour.data_version >= _DATA_VERSION_OF_1_21_5 else _BEFORE_1_20_3


def as_read(tags: Tags, subject: str, game: Game) -> Tags:
    """The tags that this version would notice on an entity or a block: it passes over other spellings."""
    dialect = dialect_of(game)
    unknown = {"ArmorItems" if dialect.has_components else "equipment"}
    if subject in ("tnt", "tnt_minecart"):
        fuse_tag = game.behaviour.fuse_tag if subject == "tnt" else dialect.minecart_fuse_tag
        other_spellings = {"Fuse", "fuse", "TNTFuse"} - {fuse_tag}
        unknown |= other_spellings
        for spelling in sorted(other_spellings & tags.keys()) if fuse_tag not in tags else ():
            _say_once(f"Game {game.version} ignores {spelling} on {subject}; its tag is {fuse_tag}.")
    if not dialect.converts_numbers and not _is_list_of_doubles(tags.get("Motion", []), game):
        unknown.add("Motion")
    read = {key: value for key, value in tags.items() if key not in unknown}
    if subject == "tnt":
        read.setdefault(game.behaviour.fuse_tag, dialect.default_fuse)
    if "Item" in read:
        read["Item"] = _item_as_read(read["Item"], dialect)
    for key in ("Items", "ArmorItems"):
        if isinstance(read.get(key), list):
            read[key] = [_item_as_read(item, dialect) for item in read[key]]
    if isinstance(read.get("equipment"), dict):
        read["equipment"] = {part: _item_as_read(item, dialect) for part, item in read["equipment"].items()}
    return read


@cache
def _say_once(remark: str) -> None:
    logging.getLogger(__name__).warning(remark)


def _is_list_of_doubles(value: object, game: Game) -> bool:
    types = set(map(type, value)) if isinstance(value, list) else set()
    if len(types) > 1:
        raise InputError(f"game {game.version} refuses a Motion of mixed types; write each number like 1.0")
    return types == {float} and not isinstance(value, Singles)


def _item_as_read(item: object, dialect: Dialect) -> object:
    if not isinstance(item, dict):
        return item
    if dialect.has_components:
        return {key: value for key, value in item.items() if key not in ("Count", "tag")}
    return {"Count": 0} | {key: value for key, value in item.items() if key not in ("count", "components")}
