"""Entities and items from their NBT tags, in the spelling of any version."""

import json
from contextlib import suppress
from typing import Any

from msgspec import Struct, field

from ticksim.errors import InputError
from ticksim.game.armor import ARMOR
from ticksim.game.catalogue import Game, plain_id
from ticksim.game.entities import EntityType
from ticksim.scene.entries import ENCHANTMENTS, keys_of
from ticksim.scene.model import DEFAULT_FUSE, Armor, Spawn, Vec
from ticksim.schematics.nbt import Tags, shaped
from ticksim.schematics.saved import SavedState
from ticksim.schematics.upgrades import upgraded_item, upgraded_state

FASTEST_LOADED = 10.0  # the game sets a larger part of a loaded motion to 0
WORN = ("feet", "legs", "chest", "head")  # the order of ArmorItems

_ENCHANTMENT_NUMBERS = {
    "0": "protection",
    "1": "fire_protection",
    "2": "feather_falling",
    "3": "blast_protection",
}

# Tags that change how an entity moves or is hurt, each with the one value that ticksim simulates.
_PLAIN_VALUES: dict[str, object] = {
    **dict.fromkeys(("Invulnerable", "NoAI", "Marker", "Small", "IsBaby", "AbsorptionAmount", "Fixed"), 0),
    **{key: [] for key in ("Passengers", "ActiveEffects", "active_effects")},
    "explosion_power": 4,
    "explosion_speed_factor": 1,
    "ExplosionRadius": 3,
    "CancelDrop": 0,
}
_PLAIN_ATTRIBUTES = {
    "armor_toughness": 0.0,
    "explosion_knockback_resistance": 0.0,
    "gravity": 0.08,
    "scale": 1.0,
}


class SavedItem(Struct):
    id: str = "air"
    slot: int = field(name="Slot", default=0)
    count: int = 1
    old_count: int | None = field(name="Count", default=None)
    tag: Tags = {}
    components: Tags = {}

    @property
    def amount(self) -> int:
        if plain_id(self.id) == "air":
            return 0
        return max(0, self.count if self.old_count is None else self.old_count)

    @property
    def enchantments(self) -> dict[str, int]:
        listed = shaped(self.tag.get("Enchantments", self.tag.get("ench", [])), list[Tags])
        levels: object = {str(entry.get("id")): entry.get("lvl", 0) for entry in listed}
        for key, value in self.components.items():
            if plain_id(key) == "enchantments":
                levels = shaped(value, Tags).get("levels", value)
        return {
            _ENCHANTMENT_NUMBERS.get(name, plain_id(name)): level
            for name, level in shaped(levels, dict[str, int]).items()
        }


def read_contents(tags: Tags, game: Game, data_version: int | None) -> dict[int, tuple[str, int]]:
    """A container's stacks by slot."""
    return {
        item.slot: (upgraded_item(item.id, game, data_version), item.amount)
        for item in shaped(tags.get("Items", []), list[SavedItem])
        if item.amount
    }


def read_spawn(entity_type: EntityType, pos: Vec, tags: Tags, game: Game, data_version: int | None) -> Spawn:
    """Tags that make no difference to a run are passed over."""

    def read(layout: Any, *keys: str, default: object = None) -> Any:
        key = next((key for key in keys if key in tags), None)
        if key is None:
            return default
        with suppress(InputError):
            if not isinstance(tags[key], str):  # the game would not take "40" for 40
                return shaped(tags[key], layout)
        raise InputError(f"the tag {key} cannot be {tags[key]!r:.60}")

    if tag := _unsimulated_tag(entity_type, tags):
        raise InputError(f"ticksim does not simulate a {entity_type.name} with this {tag}")
    keys = keys_of(entity_type)
    motion = read(Vec, "Motion", default=(0.0,) * 3)
    x, y, z = (0.0 if abs(part) > FASTEST_LOADED else part for part in motion)
    spawn = Spawn(entity_type.name, pos, (x, y, z), no_gravity=read(bool, "NoGravity", default=False))
    if entity_type.name == "tnt":
        spawn.fuse = max(0, _as_short(read(int, "fuse", "Fuse", default=DEFAULT_FUSE)))
    elif "fuse" in keys and (fuse := read(int, "fuse", "TNTFuse", default=-1)) >= 0:
        spawn.fuse = fuse
    if "block" in keys and "BlockState" in tags:
        spawn.block = (upgraded_state(read(SavedState, "BlockState"), game, data_version) or game.air).text
    if "item" in keys:
        item = read(SavedItem, "Item", default=SavedItem())
        if not item.amount:
            raise InputError("the game removes an item whose Item tag lacks an id or a count")
        spawn.item, spawn.item_count = upgraded_item(item.id, game, data_version), item.amount
    if "health" in keys and "Health" in tags:
        spawn.health = min(read(float, "Health"), entity_type.max_health)
    if "armor" in keys:
        equipment = read(dict[str, SavedItem], "equipment", default={})
        worn = read(list[SavedItem], "ArmorItems") or [equipment.get(part, SavedItem()) for part in WORN]
        spawn.armor = [
            _armor(item) for item, slot in zip(worn, (3, 2, 1, 0), strict=False) if _protects(item, slot)
        ]
    if "ignited" in keys:
        spawn.ignited = read(bool, "ignited", default=False)
        spawn.charged = read(bool, "powered", default=False)
    return spawn


def read_name(tags: Tags) -> str | None:
    """The text of CustomName, or else the first of Tags."""
    name = tags.get("CustomName")
    if isinstance(name, str) and name.startswith(('"', "{")):  # JSON, until 1.21.5
        try:
            name = json.loads(name)
        except (ValueError, RecursionError):
            raise InputError(f"CustomName is not valid JSON text: {name!r:.60}") from None
    if isinstance(name, dict):
        name = name.get("text")
    labels = tags.get("Tags")
    name = name or (labels[0] if isinstance(labels, list) and labels else None)
    return name if isinstance(name, str) else None


def _as_short(number: int) -> int:
    return (number + 2**15) % 2**16 - 2**15


def _protects(item: SavedItem, slot: int) -> bool:
    facts = ARMOR.get(plain_id(item.id))
    return bool(item.amount) and facts is not None and facts.slot == slot


def _armor(item: SavedItem) -> Armor:
    levels = item.enchantments
    return Armor(plain_id(item.id), *(levels.get(name, 0) for name in ENCHANTMENTS))


def _unsimulated_tag(entity_type: EntityType, tags: Tags) -> str | None:
    plain_values = _PLAIN_VALUES | ({"Fuse": 30} if entity_type.name == "creeper" else {})
    for key, plain in plain_values.items():
        if tags.get(key, plain) != plain:
            return key
    if entity_type.max_health and shaped(tags.get("Age", 0), int) < 0:
        return "Age"
    if entity_type.max_health and shaped(tags.get("Fire", 0), int) > 0:
        return "Fire"
    plain_bases = _PLAIN_ATTRIBUTES | {
        key: getattr(entity_type, key) for key in ("max_health", "armor", "knockback_resistance")
    }
    for attribute in shaped(tags.get("attributes", tags.get("Attributes", [])), list[Tags]):
        name = plain_id(str(attribute.get("id", attribute.get("Name")))).removeprefix("generic.")
        if name in plain_bases and attribute.get("base", attribute.get("Base")) != plain_bases[name]:
            return f"attribute {name}"
    return None
