"""The selected blocks go, in random order. TNT among them is lit: the chain reaction."""

from dataclasses import dataclass

import esper

from ticksim.compiled import compiled, kernel
from ticksim.game.blocks import BlockState, Cell
from ticksim.systems.blocks import BlockUpdates
from ticksim.world.blocks import Block
from ticksim.world.chance import split_mix, uniform
from ticksim.world.events import Stop
from ticksim.world.facts import Is
from ticksim.world.geometry import offset
from ticksim.world.grid import facts_at, put, state_at
from ticksim.world.level import Level
from ticksim.world.state import World

_ITSELF_AND_NEIGHBOURS = ((0, 0, 0), (-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1))


@dataclass(frozen=True)
class Destroyed:
    """The component of a block that an explosion has removed, until the drops system has dealt with it."""

    state: BlockState


@compiled
def _needs_updates(world: World, cell: Cell) -> bool:
    alert = Is.ALERT | Is.TNT * (world.present & Is.POWER_SOURCE != 0)
    if world.present & alert:
        for x, y, z in _ITSELF_AND_NEIGHBOURS:
            if facts_at(world, offset(cell, x, y, z)).flags & alert:
                return True
    return False


@kernel
def _remove_inert(world: World, first: int, shuffles: bool) -> int:
    """Remove destroyed cells from `first` on, and return the index of the first that needs block updates."""
    destroyed = world.destroyed
    stream = split_mix(~world.seed ^ 1, world.next_explosion)
    for index in range(first, len(destroyed) if shuffles else 0):
        other = index + int(uniform(stream, index - first) * (len(destroyed) - index))
        destroyed[index], destroyed[other] = destroyed[other], destroyed[index]
    world.spoils.truncate(0)
    for index in range(first, len(destroyed)):
        cell = destroyed[index].cell
        if _needs_updates(world, cell):
            return index
        state = state_at(world, cell)
        if world.facts[state].flags & (Is.TNT | Is.LOOT * world.drops_blocks):
            world.spoils.append(Stop(state, cell))
        put(world, cell, 0)
    return len(destroyed)


def _leave_behind(level: Level, cell: Cell, state: BlockState, is_carried: bool) -> None:
    if state.name == "tnt" and not is_carried:
        tnt, explosion = (
            level.entities.prime_tnt(cell, fuse=10 + int(level.random.random() * 20)),
            level.explosion,
        )
        if explosion.has_culprit:
            tnt.has_culprit, tnt.culprit = True, explosion.culprit
    elif level.scene.rules.do_tile_drops:
        esper.create_entity(Block(cell), Destroyed(state))


def _lacks_other_half(level: Level, cell: Cell, state: BlockState) -> bool:
    if not any(entry.needs_other_half for entry in state.loot):
        return False
    x, y, z = cell
    return level.blocks[x, y + (1 if state.properties["half"] == "lower" else -1), z].type is not state.type


class Removal(esper.Processor):
    def __init__(self, updates: BlockUpdates) -> None:
        self._updates = updates

    def process(self, level: Level) -> None:
        if not level.selected:
            return
        world, states = level.world, level.blocks.palette.states
        first, end, shuffles = level.explosion.first_destroyed, len(world.destroyed), True
        world.spoils.reserve(end - first)
        while first < end:
            world.changes.reserve(end - first)
            stopped, shuffles = _remove_inert(world, first, shuffles), False
            level.blocks.catch_up(world.destroyed, first, stopped)
            for index in range(len(world.spoils)):
                state, cell = world.spoils[index]
                _leave_behind(level, cell, states[state], is_carried=False)
            if stopped < end:
                self._remove_with_updates(level, world.destroyed[stopped].cell)
            first = stopped + 1

    def _remove_with_updates(self, level: Level, cell: Cell) -> None:
        state, carried = level.blocks[cell], self._updates.carried_by(cell)
        if not state.air:
            is_barren = _lacks_other_half(level, cell, state)
            self._updates.set(cell, level.game.air)
            if not is_barren:
                _leave_behind(level, cell, carried or state, is_carried=carried is not None)
