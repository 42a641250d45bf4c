"""What blocks and mobs drop."""

from functools import cache
from random import Random

from ticksim.game.blocks import BlockState, Loot

# item, least, most
_MOB_LOOT = {
    "pig": (("porkchop", 1, 3),),
    "cow": (("leather", 0, 2), ("beef", 1, 3)),
    "zombie": (("rotten_flesh", 0, 2),),
    "creeper": (("gunpowder", 0, 2),),
    "iron_golem": (("poppy", 0, 2), ("iron_ingot", 3, 5)),
}
_CARRIED_TNT = [Loot("tnt", {1: 1.0}, "survives_explosion")]  # by a piston; any other is lit instead
_MEAT = ("porkchop", "beef")
HEADS = {
    "zombie": "zombie_head",
    "creeper": "creeper_head",
    "skeleton": "skeleton_skull",
    "wither_skeleton": "wither_skeleton_skull",
}


def is_fireproof(item: str) -> bool:
    return item.startswith("netherite_") or item == "ancient_debris"


def roll_mob(mob: str, is_burning: bool, random: Random) -> list[tuple[str, int]]:
    rolled = [(item, random.randint(least, most)) for item, least, most in _MOB_LOOT.get(mob, ())]
    return [(f"cooked_{item}" if is_burning and item in _MEAT else item, n) for item, n in rolled if n]


def _are_alternatives(entries: list[Loot]) -> bool:
    """Gravel drops flint or gravel, never both: one of each, with chances that add up to 1."""
    return (
        len(entries) > 1
        and all(entry.counts.keys() == {0, 1} for entry in entries)
        and abs(sum(entry.counts[1] for entry in entries) - 1) < 1e-9
    )


def _roll_count(entry: Loot, random: Random) -> int:
    if len(entry.counts) == 1:
        return next(iter(entry.counts))
    return random.choices(list(entry.counts), list(entry.counts.values()))[0]


@cache
def _table(state: BlockState, by_entity: bool) -> tuple[list[Loot], bool]:
    """What may drop, and whether just one of those does."""
    listed = _CARRIED_TNT if state.name == "tnt" else state.loot
    entries = [entry for entry in listed if by_entity or not entry.needs_entity]
    return entries, _are_alternatives(entries)


def roll_block(state: BlockState, random: Random, survival: float, by_entity: bool) -> list[tuple[str, int]]:
    """A block's loot, where what an explosion thins out survives with the chance `survival`."""
    entries, just_one = _table(state, by_entity)
    if just_one:
        entries = random.choices(entries, [entry.counts[1] for entry in entries])
    drops = []
    for entry in entries:
        count = 1 if just_one else _roll_count(entry, random)
        if survival < 1 and entry.decay == "explosion_decay":
            count = sum(random.random() <= survival for _ in range(count))
        elif survival < 1 and entry.decay == "survives_explosion" and random.random() > survival:
            count = 0
        if count:
            drops.append((entry.item, count))
    return drops
