"""Swept movement by the entity's own motion."""

from ticksim.physics.move import move
from ticksim.systems.system import TurnSystem, for_each_in_run
from ticksim.world.body import Body
from ticksim.world.roster import displace
from ticksim.world.state import World


@for_each_in_run
def _move(world: World, body: Body) -> None:
    if body.skips_move:
        return
    if body.is_buried:
        displace(world, body, body.motion)
    else:
        move(world, body, body.motion)


class Movement(TurnSystem):
    apply = _move
