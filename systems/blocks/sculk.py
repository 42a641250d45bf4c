"""Sculk sensors. They stop the run when they would hear a vibration."""

from __future__ import annotations

from math import dist, floor
from typing import TYPE_CHECKING

from ticksim.game.blocks import BlockState, Cell
from ticksim.game.entities import Kind
from ticksim.systems.blocks.component import number
from ticksim.systems.blocks.nearby import entities_near
from ticksim.systems.blocks.switches import SteadySource
from ticksim.systems.blocks.unsimulated import Watched

if TYPE_CHECKING:
    from ticksim.systems.blocks.updater import Updater

_RANGES = {"sculk_sensor": 8, "calibrated_sculk_sensor": 16}
_AUDIBLE_WHEN_POWERED = ("lever", "_button", "_pressure_plate", "note_block")


def _is_audible(old: BlockState, new: BlockState) -> bool:
    if old.type is not new.type:
        return not all(state.air or state.name == state.fluid for state in (old, new))
    changed = {key for key, value in old.properties.items() if new.properties[key] != value}
    return "open" in changed or (old.name.endswith(_AUDIBLE_WHEN_POWERED) and changed != {"instrument"})


class SculkSensor(Watched, SteadySource):
    is_readable = True

    def __init__(self, updater: Updater) -> None:
        super().__init__(updater)
        self._sounds: list[Cell] = []
        updater.on_change.append(self._listen)

    def _listen(self, cell: Cell, old: BlockState, new: BlockState) -> None:
        if self.updater.watched.get(self) and _is_audible(old, new):
            self._sounds.append(cell)

    def on_watch(self, cells: list[Cell]) -> None:
        sounds, self._sounds = self._sounds, []
        for body in entities_near(self.level, cells, max(_RANGES.values())):
            # Entities are heard when they hit the ground, and projectiles wherever they end.
            if body.kind == Kind.PROJECTILE or (body.on_ground and body.kind != Kind.PLAYER):
                x, y, z = map(floor, body.pos)
                sounds.append((x, y, z))
        for cell in cells:
            state = self.blocks[cell]
            if number(state, "power") or any(dist(cell, sound) <= _RANGES[state.name] for sound in sounds):
                self.refuse(cell, state, "sense a vibration")
