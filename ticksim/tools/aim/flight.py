"""Shots, really fired."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ticksim.scene.model import Scene, Vec
from ticksim.simulation import Simulation
from ticksim.tools.aim.cannon import PROJECTILE, Counts, Layout
from ticksim.tools.aim.goal import Goal
from ticksim.world.body import Body, Fate


class State(NamedTuple):
    tick: int
    pos: Vec
    motion: Vec
    fate: str | None  # None while the projectile is in the world


@dataclass(frozen=True)
class Flight:
    layout: Layout
    counts: Counts
    arrival: State | None  # the nearest to the target at a height that is allowed
    miss: float
    last: State


def follow(scene: Scene, last_tick: int) -> Iterator[tuple[int, Body]]:
    """The projectile in each frame, from that in which it appears to that in which it leaves."""
    simulation = Simulation(scene)
    first_tick = next(spawn.tick for spawn in scene.entities if spawn.name == PROJECTILE)
    while simulation.tick < first_tick:
        simulation.step()
    body = simulation.entity(PROJECTILE).body
    yield first_tick, body
    for tick in range(first_tick + 1, last_tick + 1):
        if body.fate:
            return
        simulation.step()
        yield tick, body


def _state(tick: int, body: Body) -> State:
    return State(tick, body.pos, body.motion, Fate(body.fate).name.lower() if body.fate else None)


def state_at(layout: Layout, counts: Counts, tick: int) -> State:
    """The projectile in that frame, or as it left the world before."""
    *_, last = follow(layout.loaded(counts), tick)
    return _state(*last)


def fire(layout: Layout, counts: Counts, goal: Goal) -> Flight:
    if layout.has_one_end:
        last = state_at(layout, counts, goal.max_ticks)
        x, y, z = last.pos
        if last.fate in ("exploded", "landed") and goal.min_height <= y <= goal.max_height:
            return Flight(layout, counts, last, goal.miss(x, z), last)
        return Flight(layout, counts, None, math.inf, last)
    arrival, least, before, first_tick = None, math.inf, math.inf, max(layout.launch_tick, 1)
    for tick, body in follow(layout.loaded(counts), goal.max_ticks):
        if tick < first_tick or body.fate:
            continue
        x, y, z = pos = body.pos
        miss = goal.miss(x, z)
        if miss < least and goal.min_height <= y <= goal.max_height:
            arrival, least = State(tick, pos, body.motion, None), miss
        has_passed = miss > before and (arrival or miss > goal.max_miss)
        if has_passed or (y < goal.min_height and body.motion[1] <= 0):
            break
        before = miss
    return Flight(layout, counts, arrival, least, _state(tick, body))
