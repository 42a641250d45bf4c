"""Takes each explosion that is waiting through the systems of an explosion, one after the other."""

from collections.abc import Sequence

import esper

from ticksim.compiled import compiled, kernel
from ticksim.physics.rays import most_selected
from ticksim.systems.system import ACTS, TurnSystem
from ticksim.world.geometry import same_point
from ticksim.world.level import Level
from ticksim.world.state import World

_NONE_WAITING, _READY = 0, -1


@compiled
def begin_next(world: World) -> int:
    """Make the next explosion the present one; or return the number of cells that it needs room for."""
    if world.explosions_begun == len(world.explosions):
        return _NONE_WAITING
    explosion = world.explosions[world.explosions_begun]
    world.reached.truncate(0)
    room = most_selected(explosion.power)
    if min(world.destroyed.spare(), world.reached.spare()) < room:
        return room
    world.explosions_begun += 1
    explosion.number = world.next_explosion
    world.next_explosion += 1
    explosion.first_destroyed = len(world.destroyed)
    if not same_point(explosion.pos, world.last_centre):
        world.last_centre = explosion.pos
        world.epoch += 1
    return _READY


_begin_next = kernel(begin_next)


class Explosions(TurnSystem):
    needs = ACTS

    def __init__(self, kinds: int, systems: Sequence[esper.Processor]) -> None:
        super().__init__(kinds)
        self._steps = [system.process for system in systems]

    def process(self, level: Level) -> None:
        world = level.world
        while room := _begin_next(world):
            if room == _READY:
                for step in self._steps:
                    step(level)
            else:
                world.destroyed.reserve(room)
                world.reached.reserve(room)
