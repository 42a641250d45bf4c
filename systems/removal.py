"""The selected blocks go, in random order. TNT among them is lit: the chain reaction."""

from collections.abc import Iterable
from dataclasses import dataclass

import esper

from ticksim.compiled import Int32, Store, Table, compiled, kernel
from ticksim.game.blocks import BlockState, Cell
from ticksim.game.sides import RING_ORDER, SHAPE_ORDER, STEPS
from ticksim.systems.blocks import BlockUpdates
from ticksim.world.blocks import Block
from ticksim.world.chance import split_mix, uniform
from ticksim.world.events import Stop
from ticksim.world.facts import Is
from ticksim.world.geometry import offset
from ticksim.world.grid import put, state_at
from ticksim.world.level import Level
from ticksim.world.state import World

_RING = tuple(STEPS[side] for side in RING_ORDER)
_SHAPE_RING = tuple(STEPS[side] for side in SHAPE_ORDER)
_ITSELF_AND_NEIGHBOURS = ((0, 0, 0), *_RING)


@dataclass(slots=True)
class Destroyed:
    """The component of a block that an explosion has removed, until the drops system has dealt with it."""

    state: BlockState


class _Stirred(Store):
    """Sand, water and leaves only book a tick when a neighbour goes, so kernels can remove beside them."""

    only_books: Table[Int32]  # by state number
    blocks: Table[Stop]  # those that are to book, in the order of their updates


@compiled
def _needs_updates(world: World, stirred: _Stirred, cell: Cell) -> bool:
    alert = Is.ALERT | Is.TNT * (world.present & Is.POWER_SOURCE != 0)
    if world.present & alert:
        for x, y, z in _ITSELF_AND_NEIGHBOURS:
            state = state_at(world, offset(cell, x, y, z))
            if world.facts[state].flags & alert and not stirred.only_books[state]:
                return True
    return False


@compiled
def _stir_neighbours(world: World, stirred: _Stirred, cell: Cell) -> None:
    """Water books on the ring of neighbour updates, and the others on the ring of shape updates."""
    for ring, water in ((_RING, Is.WATER.value), (_SHAPE_RING, 0)):
        for x, y, z in ring:
            state = state_at(world, offset(cell, x, y, z))
            if stirred.only_books[state] and world.facts[state].flags & Is.WATER == water:
                stirred.blocks.append(Stop(state, offset(cell, x, y, z)))


@kernel
def _remove_inert(world: World, stirred: _Stirred, first: int, shuffles: bool) -> int:
    """Remove destroyed cells from `first` on, and return the index of the first that needs block updates."""
    destroyed = world.destroyed
    stream = split_mix(~world.seed ^ 1, world.next_explosion)
    for index in range(first, len(destroyed) if shuffles else 0):
        other = index + int(uniform(stream, index - first) * (len(destroyed) - index))
        destroyed[index], destroyed[other] = destroyed[other], destroyed[index]
    world.spoils.truncate(0)
    stirred.blocks.truncate(0)
    for index in range(first, len(destroyed)):
        cell = destroyed[index].cell
        if _needs_updates(world, stirred, cell):
            return index
        state = state_at(world, cell)
        if world.facts[state].flags & (Is.TNT | Is.LOOT * world.drops_blocks):
            world.spoils.append(Stop(state, cell))
        put(world, cell, 0)
        if state != 0 and world.present & Is.ALERT:
            _stir_neighbours(world, stirred, cell)
    return len(destroyed)


def _listed(blocks: Table[Stop]) -> Iterable[tuple[Cell, int]]:
    if not blocks:
        return ()
    xs, ys, zs = blocks.array["cell"].T.tolist()
    return zip(zip(xs, ys, zs, strict=True), blocks.array["state"].tolist(), strict=True)


def _leave_behind(level: Level, cell: Cell, state: BlockState, is_carried: bool) -> None:
    if state.name == "tnt" and not is_carried:
        tnt = level.entities.prime_tnt(cell, fuse=10 + int(level.random.random() * 20))
        explosion = level.explosion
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
        self._stirred = _Stirred()

    def process(self, level: Level) -> None:
        if not level.selected:
            return
        world, states = level.world, level.blocks.palette.states
        first, end, shuffles = level.explosion.first_destroyed, len(world.destroyed), True
        world.spoils.reserve(end - first)
        stirred = self._stirred
        stirred.blocks.reserve(len(_RING) * (end - first))
        while first < end:
            world.changes.reserve(end - first)
            for new in states[len(stirred.only_books) :]:
                stirred.only_books.append(self._updates.components[new].only_books(new))
            stopped, shuffles = _remove_inert(world, stirred, first, shuffles), False
            if stopped > first:
                level.blocks.catch_up(world.destroyed, first, stopped)
            if stirred.blocks:
                self._book_stirred(states)
            for cell, state in _listed(world.spoils):
                _leave_behind(level, cell, states[state], is_carried=False)
            if stopped < end:
                self._remove_with_updates(level, world.destroyed[stopped].cell)
            first = stopped + 1

    def _book_stirred(self, states: list[BlockState]) -> None:
        for cell, state in dict(_listed(self._stirred.blocks)).items():
            self._updates.components[states[state]].book(cell, states[state])

    def _remove_with_updates(self, level: Level, cell: Cell) -> None:
        state, carried = level.blocks[cell], self._updates.carried_by(cell)
        if not state.air:
            is_barren = _lacks_other_half(level, cell, state)
            self._updates.set(cell, level.game.air)
            if not is_barren:
                _leave_behind(level, cell, carried or state, is_carried=carried is not None)
