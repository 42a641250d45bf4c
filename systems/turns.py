"""The entity phase: cuts the tick order into runs, and passes each through the systems of a turn.

The game finishes one entity's turn before it begins the next. Taking one step for many entities at once gives
the same result as long as none of them affects or reads another. So a run ends at each entity that may,
judged before it moves.
"""

from collections.abc import Callable, Sequence
from enum import IntEnum

import esper

from ticksim.compiled import compiled, kernel
from ticksim.game.entities import PUSHABLE, VEHICLES, Kind, Trait
from ticksim.physics.damage import FEELS_DAMAGE
from ticksim.physics.shapes import with_overhang
from ticksim.systems.creepers import SWELL_TO_EXPLODE
from ticksim.systems.system import ACTS, HOLDS_BLOCK, TurnSystem
from ticksim.world.body import Body, Fate
from ticksim.world.entities import SPARE_EXPLOSIONS
from ticksim.world.facts import SHAPED, Is, Layer
from ticksim.world.geometry import Box, Vec, X, Y, Z, cells_of, grown, grown_by, overlap, stretched
from ticksim.world.grid import may_hold
from ticksim.world.level import Level
from ticksim.world.lookup import find_bodies, is_present
from ticksim.world.roster import release_row, remove, split_off_first, stamp_turn
from ticksim.world.state import World

_NEEDS_ROOM = -1


class Role(IntEnum):
    QUIET = 0  # may stand anywhere in a run
    LAST = 1  # acts on others once its own steps are over
    ALONE = 2


@compiled
def _farthest_move(body: Body) -> Vec:
    """More than it can move in its turn, given currents, gravity, powder snow, steps and being buried."""
    slack = 0.4 if body.kind == Kind.ITEM else 0.1
    x, y, z = body.motion
    return (abs(x) + slack, 1.5 * (abs(y) + slack) + body.step_height, abs(z) + slack)


@compiled
def _may_meet(world: World, body: Body, kinds: int, margin: float, run_move: float) -> bool:
    """Whether it may end its move within `margin` of another. Those in the run so far will have moved too."""
    space = grown(grown_by(body.box, _farthest_move(body)), margin)
    first_turn = world.turns - len(world.run)
    for index in range(find_bodies(world, grown(space, run_move), kinds)):
        other = world.bodies[world.found[index]]
        if other.slot != body.slot and (body.kind != Kind.ITEM or other.item == body.item):
            moves_first = other.turn > first_turn
            if overlap(grown_by(other.box, _farthest_move(other)) if moves_first else other.box, space):
                return True
    return False


@compiled
def _may_land(world: World, body: Body) -> bool:
    if world.kinds_present & Kind.BOAT or (body.traits & Trait.CONCRETE_POWDER and world.present & Is.WATER):
        return True
    y = body.motion[Y] - 0.04
    shaft = stretched(Box(body.box.lo, (body.box.hi[X], body.box.lo[Y], body.box.hi[Z])), (0.0, 1.5 * y, 0.0))
    # It falls before it goes sideways, so only what is straight below it counts.
    return y < 0 and may_hold(
        world, SHAPED, with_overhang(world, cells_of(grown_by(shaft, (0.0, 0.001, 0.0))))
    )


@compiled
def _role(world: World, body: Body, run_move: float) -> int:
    kind = body.kind
    if kind & VEHICLES or body.holds_block or (body.ignited and body.timer + 1 >= SWELL_TO_EXPLODE):
        return Role.ALONE.value
    if kind == Kind.PROJECTILE and _may_meet(world, body, FEELS_DAMAGE, 1.1, 0.0):
        return Role.ALONE.value
    if kind == Kind.ITEM and body.age % 2 == 1 and _may_meet(world, body, Kind.ITEM, 0.51, run_move):
        return Role.ALONE.value
    acts = (
        (kind == Kind.TNT and body.fuse <= 1)
        or (kind == Kind.MOB and _may_meet(world, body, PUSHABLE, 0.01, run_move))
        or (kind == Kind.FALLING_BLOCK and _may_land(world, body))
        or (kind == Kind.CRYSTAL and world.present & Is.EFFECTIVE != 0)
    )
    if not acts and world.present & Is.SENSOR:
        acts = may_hold(world, Layer.EFFECT, cells_of(grown_by(body.box, _farthest_move(body))))
    return Role.LAST.value if acts else Role.QUIET.value


@compiled
def _lacks_room(world: World) -> bool:
    rows = len(world.bodies) + 1
    return (
        (world.free_row == 0 and world.bodies.spare() == 0)
        or world.explosions.spare() < SPARE_EXPLOSIONS
        or world.departed.spare() < rows
        or (world.logs_moves and world.moves.spare() < rows)
    )


@compiled
def _begin_turn(world: World, body: Body) -> None:
    stamp_turn(world, body)
    body.age += 1
    body.began_at = body.pos
    world.run.append(body.slot)


@kernel
def _plan_run(world: World, is_first: bool, batches: bool) -> int:
    """Fill `World.run` with the next run. Returns the bits of what is in it: none when the phase is over."""
    if is_first:
        world.cursor, world.first_newcomer = world.bodies[0].next, world.next_serial
    for index in range(len(world.run)):
        if not is_present(world.bodies[world.run[index]]):
            release_row(world, world.bodies[world.run[index]])
    world.run.truncate(0)
    if _lacks_room(world):
        return _NEEDS_ROOM
    contents, run_move = 0, 0.0
    while world.cursor != 0 and world.bodies[world.cursor].serial < world.first_newcomer:
        body = world.bodies[world.cursor]
        if world.difficulty == 0 and body.traits & Trait.HOSTILE:
            remove(world, body, Fate.DESPAWNED)
        if body.lazy or not is_present(body):
            world.cursor = body.next
            if not is_present(body):
                release_row(world, body)
            continue
        if body.kind == Kind.PROJECTILE and contents & ~Kind.PROJECTILE.value:
            break  # it must see where the others have moved to
        role = _role(world, body, run_move) if batches else Role.ALONE.value
        if role == Role.ALONE and contents:
            break
        if role != Role.QUIET and body.count > 1:
            body = split_off_first(world, body)
        world.cursor = body.next
        _begin_turn(world, body)
        contents |= body.kind
        if role != Role.QUIET:
            return contents | ACTS | HOLDS_BLOCK * body.holds_block
        if body.kind & (PUSHABLE | Kind.ITEM):
            x, y, z = _farthest_move(body)
            run_move = max(run_move, x, y, z)
    return contents


class Turns(esper.Processor):
    def __init__(self, systems: Sequence[TurnSystem]) -> None:
        self.systems = systems
        self.batches = True  # False gives every entity a run of its own: the game's way, with the same result
        self._steps: dict[int, list[Callable[[Level], None]]] = {}

    def _steps_for(self, contents: int) -> list[Callable[[Level], None]]:
        steps = self._steps[contents] = [
            system.process
            for system in self.systems
            if system.kinds & contents and system.needs & contents == system.needs
        ]
        return steps

    def process(self, level: Level) -> None:
        world, is_first = level.world, True
        while contents := _plan_run(world, is_first, self.batches):
            is_first = False
            if contents == _NEEDS_ROOM:
                level.entities.make_room(1)
                continue
            for step in self._steps.get(contents) or self._steps_for(contents):
                step(level)
