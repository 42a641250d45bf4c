"""Entity types: their sizes from the data files, and the kind of turn that each takes."""

from enum import IntFlag

import msgspec


class Kind(IntFlag):
    """Entities of one kind go through the same systems."""

    TNT = 1
    FALLING_BLOCK = 2
    ITEM = 4
    PROJECTILE = 8
    MOB = 16
    ARMOR_STAND = 32
    PLAYER = 64
    BOAT = 128
    MINECART = 256
    CRYSTAL = 512
    HANGING = 1024


_KINDS = {
    "tnt": Kind.TNT,
    "falling_block": Kind.FALLING_BLOCK,
    "item": Kind.ITEM,
    "ender_pearl": Kind.PROJECTILE,
    "snowball": Kind.PROJECTILE,
    "armor_stand": Kind.ARMOR_STAND,
    "player": Kind.PLAYER,
    "minecart": Kind.MINECART,
    "tnt_minecart": Kind.MINECART,
    "end_crystal": Kind.CRYSTAL,
    "painting": Kind.HANGING,
    "item_frame": Kind.HANGING,
    "glow_item_frame": Kind.HANGING,
}


class EntityType(msgspec.Struct, frozen=True):
    width: float
    height: float
    eye_height: float
    max_health: float = 0.0  # above 0 for living types only
    armor: float = 0.0
    knockback_resistance: float = 0.0
    name: str = ""

    @property
    def kind(self) -> Kind | None:
        """None for a type that ticksim does not simulate."""
        if self.name in _KINDS:
            return _KINDS[self.name]
        if self.name.endswith(("_boat", "_raft")):
            return Kind.BOAT
        return Kind.MOB if self.max_health else None
