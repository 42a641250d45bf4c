"""A lit creeper swells, and explodes before it would move."""

from ticksim.systems.system import TurnSystem, for_each_in_run
from ticksim.world.body import Body
from ticksim.world.events import Blaster
from ticksim.world.roster import detonate
from ticksim.world.state import World

SWELL_TO_EXPLODE = 30


@for_each_in_run
def _swell(world: World, body: Body) -> None:
    if body.ignited and body.health > 0:
        body.swell += 1
        if body.swell >= SWELL_TO_EXPLODE:
            detonate(world, body, Blaster.CHARGED_CREEPER if body.charged else Blaster.CREEPER, body.pos)


class Swelling(TurnSystem):
    apply = _swell
