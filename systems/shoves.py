"""A piston's shove: an ordinary move, limited to 0.51 an axis in one tick."""

from ticksim.compiled import kernel
from ticksim.game.blocks import Cell
from ticksim.physics.move import move
from ticksim.physics.path import apply_path_effects, follow_straight_line
from ticksim.physics.shapes import HAIR
from ticksim.world.body import Body
from ticksim.world.facts import direction_code
from ticksim.world.geometry import ZERO, clamp, with_component
from ticksim.world.level import Level
from ticksim.world.roster import displace, stamp_turn
from ticksim.world.state import World

_LIMIT = 0.51


@kernel
def _shove(world: World, body: Body, axis: int, distance: float, direction: int) -> None:
    stamp_turn(world, body)
    if body.is_buried:
        displace(world, body, with_component(ZERO, axis, distance))
        return
    if body.shoved_in != world.tick:
        body.shoved, body.shoved_in = ZERO, world.tick
    total = clamp(distance + body.shoved[axis], -_LIMIT, _LIMIT)
    distance = total - body.shoved[axis]
    body.shoved = with_component(body.shoved, axis, total)
    start = body.pos
    world.shove_direction = direction
    if abs(distance) > HAIR:
        move(world, body, with_component(ZERO, axis, distance))
    if world.rules.effects_follow_path:
        follow_straight_line(body, start)
        apply_path_effects(world, body)
    world.shove_direction = 0


def shove(level: Level, body: Body, axis: int, distance: float, direction: Cell) -> None:
    """`direction` is the pushing block's: others that travel that way are not solid meanwhile."""
    level.entities.make_room(0)
    _shove(level.world, body, axis, distance, direction_code(direction))
    for system in level.after_shove:
        system.process(level)
