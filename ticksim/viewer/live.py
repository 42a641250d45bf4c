"""The worker's jobs that simulate. Only the worker imports this, and with it the engine."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from ticksim.compiled import kernel
from ticksim.errors import TicksimError
from ticksim.game.blocks import Cell
from ticksim.game.entities import Kind
from ticksim.scene.model import Scene
from ticksim.simulation import Simulation
from ticksim.viewer.steps import (
    ENTITY,
    EXPLOSION,
    MOST_TRAILS,
    STRIDE,
    EntityLog,
    ExplosionLog,
    Midst,
    Moment,
    Opening,
    Route,
    Rows,
    Step,
    converted,
    middles,
    serials_of,
)
from ticksim.world.geometry import X, axis_order
from ticksim.world.log import Log
from ticksim.world.state import World

_MOST_SIGHTS = 3000
_MOST_MOVES = 200_000
_axis_order = kernel(axis_order)


def simulate(scene: Scene) -> Iterator[Opening | Step]:
    simulation = Simulation(scene)
    palette, corners, cells = simulation.starting_blocks()
    texts, ticking = [state.text for state in palette], scene.chunks.ticking if scene.chunks else None
    yield Opening(scene.game, scene.ticks, ticking, texts, corners, cells)
    words_sent, strides = 0, np.zeros(0, STRIDE)
    while True:
        entities = converted(simulation.snapshot(), ENTITY)
        moving = [(cell, state.text, list(boxes)) for cell, state, boxes in simulation.moving_blocks()]
        explosions = converted(simulation.explosions, EXPLOSION)
        explosions["tick"] = simulation.tick
        new_words = simulation.words[words_sent:]
        words_sent += len(new_words)
        moment = Moment(entities, simulation.destroyed, moving)
        yield Step(moment, new_words, explosions, strides, *_changes(simulation))
        if simulation.tick >= scene.ticks:
            return
        log = simulation.log = Log(moves=len(entities) <= MOST_TRAILS)
        simulation.step()
        strides = _strides(log.take().moves)


def _changes(simulation: Simulation) -> tuple[list[Cell], list[str]]:
    changes = simulation.block_changes()
    return [cell for cell, _, _ in changes], [state.text for _, _, state in changes]


def _strides(moves: Rows) -> Rows:
    moves = moves[moves["allowed"].any(axis=1)]
    strides = converted(moves, STRIDE)
    strides["start"], strides["by"] = middles(moves["box"]), moves["allowed"]
    strides["route"] = [
        Route.YXZ if _axis_order(tuple(step))[1] == X else Route.YZX for step in moves["wanted"].tolist()
    ]
    strides["route"][moves["kind"] == Kind.PROJECTILE] = Route.STRAIGHT
    return strides


def log_of_entity(scene: Scene, serial: int) -> Iterator[EntityLog | None]:
    log = Log(moves=True, serial=serial)
    simulation = Simulation(scene, log)
    # A run that stops with an error has its moves up to there.
    with suppress(TicksimError):
        while simulation.tick < min(scene.ticks, _MOST_MOVES):
            simulation.step()
            yield None
    events = log.take()
    yield EntityLog(serial, _strides(events.moves), events.moves, [state.text for state in events.states])


def log_of_entity_like(scene: Scene, tick: int, row: Rows, place: int) -> Iterator[EntityLog | None]:
    """For a trace, whose entities have no serials: the one at `place` among those equal to `row`."""
    simulation = Simulation(scene)
    while simulation.tick < tick:
        simulation.step()
        yield None
    entities = simulation.snapshot()
    alike = (entities["pos"] == row["pos"]) & (entities["motion"] == row["motion"])
    alike = alike.all(axis=1) & (entities["kind"] == row["kind"])
    if row["kind"] == Kind.TNT:
        alike &= entities["fuse"] == row["fuse"]
    if row["id"] >= 0:
        alike &= entities["id"] + entities["count"] > row["id"]
    for serial in serials_of(entities[alike])[place : place + 1]:
        yield from log_of_entity(scene, serial)


def log_of_explosion(scene: Scene, explosion: Rows, serial: int) -> Iterator[ExplosionLog | None]:
    number, tick, midst = int(explosion["number"]), int(explosion["tick"]), None

    def look_around(world: World) -> None:
        nonlocal midst
        if world.next_explosion == number + 1:
            midst = Midst(converted(simulation.snapshot(), ENTITY), *_changes(simulation))

    # Those of tick 0 are set off by hand, as there is no simulation to look at while it is being made.
    blasts = [] if tick else [blast for blast in scene.explosions if blast.tick == 0]
    simulation = Simulation(scene if tick else replace(scene, explosions=[]))
    while simulation.tick < tick - 1:
        simulation.step()
        yield None
    log = simulation.log = Log(
        pushes=True, sights=True, rays=True, serial=serial, explosion=number, before_explosion=look_around
    )
    if tick:
        simulation.step()
    for blast in blasts:
        simulation.explode(blast)
    again = simulation.explosions[simulation.explosions["number"] == number]
    if midst and np.array_equal(again["pos"], [explosion["pos"]]):  # a trace's run may have had other systems
        events = log.take()
        states = [state.text for state in events.states]
        yield ExplosionLog(midst, events.rays["end"], events.sights[:_MOST_SIGHTS], events.pushes, states)
