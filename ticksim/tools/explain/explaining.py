"""Runs a scene with the event log trained on one entity."""

from dataclasses import dataclass, replace
from itertools import accumulate, islice

from ticksim.errors import InputError
from ticksim.files import AnyPath
from ticksim.limits import require_between
from ticksim.progress import Advance, unheeded
from ticksim.scene.checking import checked
from ticksim.scene.loading import as_scene
from ticksim.scene.model import Scene
from ticksim.scene.names import numbered_types, subject_name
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
    scene: Scene | AnyPath,
    name: str,
    *,
    tick: int | None = None,
    member: int = 1,
    advance: Advance = unheeded,
) -> Explanation:
    """The explosions, collisions and pistons that acted on an entity: in the whole run, or in one tick.

    `advance(1)` is called after each frame.
    """
    scene = checked(as_scene(scene))
    name = subject_name(name, scene.names, scene.game)
    last_tick = scene.ticks if tick is None else tick
    require_between("the tick", last_tick, 0, scene.ticks)
    members = sum(spawn.count for spawn in scene.entities if spawn.name == name) if name in scene.names else 1
    if not members:
        raise InputError(f"the count of {name!r} is 0")
    require_between(f"the member of {name!r}", member, 1, members)
    first_tick, serial = (
        _find_named(scene, name, member) if name in scene.names else _find_numbered(scene, name)
    )
    if first_tick > last_tick:
        raise InputError(f"{name!r} appears only in tick {first_tick}")

    simulation = Simulation(scene, Log(moves=True, pushes=True, serial=serial))
    story, ends = Story(simulation), Ends(simulation, numbered_types([name]))
    for now in simulation.ticks():
        if tick is None or now == tick:
            story.read()
        else:
            simulation.log.take()
        advance(1)
        ends.observe()
        if simulation.level.world.departed:
            gone = simulation.level.world.departed.array
            if ((gone["serial"] <= serial) & (serial < gone["serial"] + gone["count"])).any():
                break
        if now == last_tick:
            break
    stack = next(end for end in ends.of(name) if end.serial <= serial < end.serial + end.count)
    end = replace(stack, id=stack.id + serial - stack.serial, serial=serial, count=1)
    return Explanation(name, member, members, story.events, end)


def _find_numbered(scene: Scene, name: str) -> tuple[int, int]:
    simulation = Simulation(scene)
    ends = Ends(simulation, numbered_types([name]))
    for now in simulation.ticks():
        ends.observe()
        if name in ends.numbering.serials:
            return now, ends.numbering.serials[name]
    raise InputError(ends.numbering.absence(name))


def _find_named(scene: Scene, name: str, member: int) -> tuple[int, int]:
    """The tick in which it appears, and its serial, which only a run up to that tick tells."""
    spawns = sorted((spawn for spawn in scene.entities if spawn.name == name), key=lambda spawn: spawn.tick)
    so_far = accumulate(spawn.count for spawn in spawns)
    first_tick = next(spawn.tick for spawn, count in zip(spawns, so_far, strict=True) if count >= member)
    if first_tick > scene.ticks:
        raise InputError(f"{name!r} appears only in tick {first_tick}")
    simulation = Simulation(scene)
    ends = Ends(simulation)
    for now in simulation.ticks():
        ends.observe()
        if now == first_tick:
            break
    serials = (serial for end in ends.of(name) for serial in range(end.serial, end.serial + end.count))
    return first_tick, next(islice(serials, member - 1, None))
