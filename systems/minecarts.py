"""A minecart off rails, and the fuse of one that carries TNT."""

from ticksim.game.entities import Trait
from ticksim.physics.damage import FAST_FOR_A_MINECART, burn_in_lava
from ticksim.physics.falls import explode_minecart
from ticksim.physics.fluids import is_in_lava
from ticksim.physics.lengths import unit
from ticksim.systems.system import TurnSystem, for_each_in_run
from ticksim.world.body import Body, Fate
from ticksim.world.events import News
from ticksim.world.facts import Is
from ticksim.world.geometry import (
    Y,
    cell_of,
    clamp,
    level_length_squared,
    offset,
    scale,
    subtract,
    with_component,
)
from ticksim.world.grid import facts_at
from ticksim.world.roster import notify, remove
from ticksim.world.state import World


@for_each_in_run
def _roll(world: World, body: Body) -> None:
    if body.pos[Y] < world.rules.void_y:
        remove(world, body, Fate.FELL_OUT)
    for depth in range(2):
        cell = offset(cell_of(body.pos), 0, -depth, 0)
        if facts_at(world, cell).flags & Is.RAIL:
            notify(world, News.RIDES_RAIL, body, cell)
    most = 0.2 if body.in_water and world.rules.minecarts_slow_in_water else 0.4
    x, y, z = body.motion
    body.motion = scale((clamp(x, -most, most), y, clamp(z, -most, most)), 0.5 if body.on_ground else 1.0)


@for_each_in_run
def _follow_through(world: World, body: Body) -> None:
    travelled = with_component(subtract(body.pos, body.began_at), Y, 0.0)
    if level_length_squared(travelled) > 0.001:
        body.heading = unit(world, travelled)
    if is_in_lava(body):
        burn_in_lava(world, body)
        body.fall_distance *= 0.5
    body.has_begun = True
    if body.traits & Trait.COLLECTS_ITEMS:
        notify(world, News.LOOKS_FOR_ITEMS, body, cell_of(body.pos))
    if body.traits & Trait.CARRIES_TNT:
        speed_squared = level_length_squared(body.motion)
        if body.fuse == 0:
            explode_minecart(world, body, speed_squared)
        body.fuse -= body.fuse > 0
        if body.hit_wall and speed_squared >= FAST_FOR_A_MINECART:
            explode_minecart(world, body, speed_squared)


class Rolling(TurnSystem):
    apply = _roll


class MinecartCargo(TurnSystem):
    """The end of a minecart's turn: its heading, lava, and then what it carries."""

    apply = _follow_through
