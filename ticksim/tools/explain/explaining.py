"""Runs a scene with the event log trained on one entity."""

from dataclasses import dataclass, replace
from itertools import accumulate, islice

from ticksim.errors import InputError
from ticksim.limits import require_between
from ticksim.progress import Advance, unheeded
from ticksim.scene.checking import checked
from ticksim.scene.expectations import known_name
from ticksim.scene.model import Scene
from ticksim.simulation import Simulation
from ticksim.testing.ends import End, Ends
from ticksim.tools.explain.story import Event, Story
from ticksim.world.log import Log


@dataclass(frozen=True)
class Explanation:
    name: str
    member: int  # from 1, in the order in which those of this name enter the world
    members: int
    events: list[Event]  # in the order in which they happened
    end: End  # after the last tick that is explained


def explain(
    scene: Scene,
    name: str,
    *,
    tick: int | None = None,
    member: int = 1,
    advance: Advance = unheeded,
) -> Explanation:
    """The explosions, collisions and pistons that acted on an entity: in the whole run, or in one tick.

    `advance(1)` is called after each frame.
    """
    scene = checked(scene)
    name = known_name(name, scene.names)
    last_tick = scene.ticks if tick is None else tick
    require_between("the tick", last_tick, 0, scene.ticks)
    members, first_tick = _arrival(scene, name, member)
    if first_tick > last_tick:
        raise InputError(f"{name!r} appears only in tick {first_tick}")

    serial = _serial_of(scene, name, member, first_tick)
    simulation = Simulation(scene, Log(moves=True, pushes=True, serial=serial))
    story, ends = Story(simulation), Ends(simulation)
    for now in simulation.ticks():
        if tick is None or now == tick:
            story.read()
        else:
            simulation.log.take()
        advance(1)
        if simulation.level.world.departed:
            ends.observe()
            gone = simulation.departed
            if ((gone["serial"] <= serial) & (serial < gone["serial"] + gone["count"])).any():
                break
        if now == last_tick:
            break
    stack = next(end for end in ends.of(name) if end.serial <= serial < end.serial + end.count)
    end = replace(stack, id=stack.id + serial - stack.serial, serial=serial, count=1)
    return Explanation(name, member, members, story.events, end)


def _arrival(scene: Scene, name: str, member: int) -> tuple[int, int]:
    """How many entities have this name, and the tick in which one of them appears."""
    spawns = sorted((spawn for spawn in scene.entities if spawn.name == name), key=lambda spawn: spawn.tick)
    members = sum(spawn.count for spawn in spawns)
    if not members:
        raise InputError(f"the count of {name!r} is 0")
    require_between(f"the member of {name!r}", member, 1, members)
    so_far = accumulate(spawn.count for spawn in spawns)
    return members, next(spawn.tick for spawn, count in zip(spawns, so_far, strict=True) if count >= member)


def _serial_of(scene: Scene, name: str, member: int, first_tick: int) -> int:
    """The world numbers its own entities too, so only a run up to that tick tells."""
    simulation = Simulation(scene)
    ends = Ends(simulation)
    for now in simulation.ticks():
        ends.observe()
        if now == first_tick:
            break
    serials = (serial for end in ends.of(name) for serial in range(end.serial, end.serial + end.count))
    return next(islice(serials, member - 1, None))
