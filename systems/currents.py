"""The push of water and lava at the end of a turn."""

from ticksim.physics.fluids import update_fluids
from ticksim.systems.system import TurnSystem, for_each_in_run
from ticksim.world.body import Body
from ticksim.world.state import World


@for_each_in_run
def _drift(world: World, body: Body) -> None:
    update_fluids(world, body, True)


class Currents(TurnSystem):
    apply = _drift
