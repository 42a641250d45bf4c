"""What has become of the named entities of a run."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from ticksim.scene.model import Vec
from ticksim.world.body import Fate

if TYPE_CHECKING:
    from ticksim.simulation import Simulation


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
        departed = self._simulation.departed
        if len(departed):
            self._departures.append((self._simulation.tick, departed))

    def of(self, name: str | None = None) -> list[End]:
        """The entities with this name, or with any name, that have appeared so far, in that order."""
        return self._among([*self._departures, (self._simulation.tick, self._simulation.snapshot())], name)

    def in_this_frame(self, name: str) -> list[End]:
        """Those that are in the world, or have just left it."""
        simulation = self._simulation
        return self._among(
            [(simulation.tick, rows) for rows in (simulation.departed, simulation.snapshot())], name
        )

    def _among(self, frames: list[tuple[int, NDArray[Any]]], name: str | None) -> list[End]:
        words = self._simulation.words
        if name is not None and name not in words:
            return []
        word = words.index(name or "")
        ends = [
            self._end(dict(zip(rows.dtype.names or (), row, strict=True)), tick)
            for tick, rows in frames
            for row in rows[rows["name"] == word if name else rows["name"] != word].tolist()
        ]
        return sorted(ends, key=lambda end: end.serial)

    def _end(self, row: dict[str, Any], tick: int) -> End:
        words = self._simulation.words
        kind = words[row["type"]]
        return End(
            name=words[row["name"]],
            type=kind,
            id=row["id"],
            serial=row["serial"],
            count=row["count"],
            fate=Fate(row["fate"]).name.lower().replace("_", " ") if row["fate"] else None,
            tick=tick,
            pos=tuple(row["pos"].tolist()),
            motion=tuple(row["motion"].tolist()),
            on_ground=bool(row["on_ground"]),
            fuse=row["fuse"] if kind == "tnt" else None,
            health=row["health"] if self._simulation.game.entity_types[kind].max_health else None,
        )
