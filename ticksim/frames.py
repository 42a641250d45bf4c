"""A level's present state as a frame of the trace, or as arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ticksim.game.entities import LIVING, Kind
from ticksim.world.level import Level

Frame = dict[str, Any]

SNAPSHOT = np.dtype(
    [
        *(
            (name, "i4")
            for name in ("id", "count", "name", "type", "item", "item_count", "kind", "fuse", "fate")
        ),
        ("on_ground", "?"),
        ("serial", "i8"),
        *((name, "f8", 3) for name in ("pos", "motion", "lo", "hi")),
        ("health", "f8"),
    ],
    align=True,
)
_TNT, _ITEM, _FALLING_BLOCK, _LIVING = map(int, (Kind.TNT, Kind.ITEM, Kind.FALLING_BLOCK, LIVING))
_COLUMNS = ("id", "name", "type", "pos", "motion", "on_ground", "kind", "count", "fuse", "slot")


def snapshot_of(bodies: NDArray[Any], slots: NDArray[np.intp] | slice) -> NDArray[Any]:
    chosen = bodies[slots] if isinstance(slots, slice) else bodies.take(slots)
    snapshot = np.zeros(len(chosen), SNAPSHOT)
    for name in SNAPSHOT.names or ():
        snapshot[name] = chosen["box"][name] if name in ("lo", "hi") else chosen[name]
    return snapshot


def _entities(level: Level) -> list[dict[str, Any]]:
    rows, slots, words = (
        level.world.bodies.array,
        level.entities.slots(traced_only=True),
        level.entities.words,
    )
    entities = []
    for id_, name, type_, pos, motion, on_ground, kind, count, fuse, slot in zip(
        *(rows[column][slots].tolist() for column in _COLUMNS), strict=True
    ):
        entity: dict[str, Any] = {"id": id_} if id_ >= 0 else {}
        if name:
            entity["name"] = words[name]
        entity["type"] = words[type_]
        entity["pos"] = pos
        entity["motion"] = motion
        entity["on_ground"] = on_ground
        if kind == _TNT:
            entity["fuse"] = fuse
        elif kind & _LIVING:
            entity["health"] = level.world.bodies[slot].health
        elif kind == _ITEM:
            item = level.world.bodies[slot]
            entity["item"], entity["count"] = words[item.item], item.item_count
        elif kind == _FALLING_BLOCK:
            entity["block"] = words[level.world.bodies[slot].item]
        entities.append(entity)
        for member in range(1, count):
            entities.append({**entity, "pos": pos[:], "motion": motion[:]})
            if id_ >= 0:
                entities[-1]["id"] = id_ + member
    return entities


def _explosions(level: Level) -> list[dict[str, Any]]:
    if not level.world.explosions:
        return []
    explosions, cells = level.world.explosions.array, level.world.destroyed.array["cell"].tolist()
    columns = (explosions[key].tolist() for key in ("pos", "power", "first_destroyed", "destroyed"))
    return [
        {"pos": pos, "power": power, "destroyed": sorted(cells[first : first + count])}
        for pos, power, first, count in zip(*columns, strict=True)
    ]


def frame_of(level: Level) -> Frame:
    return {
        "tick": level.tick,
        "entities": _entities(level),
        "explosions": _explosions(level),
        "blocks": [{"at": list(cell), "block": now.text} for cell, _, now in level.blocks.net_changes()],
    }
