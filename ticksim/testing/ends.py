"""What has become of the named entities of a run."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ticksim.scene.model import Vec
from ticksim.world.body import Fate

if TYPE_CHECKING:
    from ticksim.simulation import Simulation

_COLUMNS = ("name", "type", "id", "serial", "count", "fate", "pos", "motion", "on_ground", "fuse", "health")


@dataclass(frozen=True)
class End:
    """The last that is known of an entity, or of `count` equal ones."""

    name: str
    type: str
    id: int
    serial: int
    count: int
    fate: str | None  # such as "exploded" or "landed"; None while it is in the world
    tick: int
    pos: Vec
    motion: Vec
    on_ground: bool
    fuse: int | None
    health: float | None

    @property
    def alive(self) -> bool:
        return self.fate is None and self.health != 0


class Ends:
    """Call `observe` at frame 0 and after each step."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._departures: list[tuple[int, NDArray[Any]]] = []

    def observe(self) -> None:
        simulation = self._simulation
        if simulation.level.world.departed and len(departed := simulation.departed):
            self._departures.append((simulation.tick, _merged(departed)))

    def of(self, name: str | None = None) -> list[End]:
        """The entities with this name, or with any name, that have appeared so far, in that order."""
        return self._among(self._departures, name)

    def in_this_frame(self, name: str) -> list[End]:
        """Those that are in the world, or have just left it."""
        latest = [(tick, rows) for tick, rows in self._departures[-1:] if tick == self._simulation.tick]
        return self._among(latest, name)

    def _among(self, departures: list[tuple[int, NDArray[Any]]], name: str | None) -> list[End]:
        simulation, words = self._simulation, self._simulation.words
        if name is not None and name not in words:
            return []
        word = words.index(name or "")
        ends: list[End] = []
        for tick, rows in (*departures, (simulation.tick, simulation.snapshot())):
            chosen = rows[rows["name"] == word if name else rows["name"] != word]
            if len(chosen):
                ends += map(partial(self._end, tick), *(chosen[key].tolist() for key in _COLUMNS))
        return sorted(ends, key=lambda end: end.serial)

    def _end(self, tick: int, *row: Any) -> End:
        name, type_, id_, serial, count, fate, pos, motion, on_ground, fuse, health = row
        words = self._simulation.words
        facts = self._simulation.game.entity_types[words[type_]]
        return End(
            name=words[name],
            type=words[type_],
            id=id_,
            serial=serial,
            count=count,
            fate=Fate(fate).name.lower().replace("_", " ") if fate else None,
            tick=tick,
            pos=tuple(pos),
            motion=tuple(motion),
            on_ground=on_ground,
            fuse=fuse if facts.name == "tnt" else None,
            health=health if facts.max_health else None,
        )


def _merged(rows: NDArray[Any]) -> NDArray[Any]:
    """A stack leaves in parts, of which there may be a million. Neighbours that left alike become one row."""
    if len(rows) == 1:
        return rows
    earlier, later = rows[:-1], rows[1:]
    parts = later["serial"] != earlier["serial"] + earlier["count"]
    for key in ("name", "type", "fate", "on_ground", "fuse", "health"):
        parts |= later[key] != earlier[key]
    for key in ("pos", "motion"):
        parts |= (later[key] != earlier[key]).any(axis=1)
    starts = np.flatnonzero(np.concatenate([[True], parts]))
    merged = rows[starts]
    merged["count"] = np.add.reduceat(rows["count"], starts)
    return merged
