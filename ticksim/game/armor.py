"""What worn armour adds up to."""

from dataclasses import dataclass

from ticksim.game.versions import single

SLOTS = ("helmet", "chestplate", "leggings", "boots")
_DURABILITY_BY_SLOT = (11, 16, 15, 13)

# material: points by slot, toughness of each piece, durability factor
_MATERIALS: dict[str, tuple[tuple[int, ...], int, int]] = {
    "leather": ((1, 3, 2, 1), 0, 5),
    "golden": ((2, 5, 3, 1), 0, 7),
    "copper": ((2, 4, 3, 1), 0, 11),
    "chainmail": ((2, 5, 4, 1), 0, 15),
    "iron": ((2, 6, 5, 2), 0, 15),
    "turtle": ((2,), 0, 25),
    "diamond": ((3, 8, 6, 3), 2, 33),
    "netherite": ((3, 8, 6, 3), 3, 37),
}


@dataclass(frozen=True)
class ArmorFacts:
    slot: int  # index into SLOTS
    points: int
    toughness: int
    durability: int
    knockback_resistance: float


ARMOR = {
    f"{material}_{SLOTS[slot]}": ArmorFacts(
        slot,
        points,
        toughness,
        factor * _DURABILITY_BY_SLOT[slot],
        single(0.1) if material == "netherite" else 0.0,
    )
    for material, (points_by_slot, toughness, factor) in _MATERIALS.items()
    for slot, points in enumerate(points_by_slot)
}
