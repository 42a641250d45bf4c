"""Exposure: the share of a grid of points on an entity from which an explosion's centre can be seen.

Most lines pass no block at all. So the shapes between the entity and the centre are listed first, and only
the lines that come near one of them are walked.
"""

import math

from ticksim.compiled import compiled
from ticksim.game.blocks import Cell
from ticksim.physics.raycast import StoppedBy, cast
from ticksim.world.body import Body
from ticksim.world.events import NO_STOP, NOTHING, Stop
from ticksim.world.facts import Is, Layer
from ticksim.world.geometry import Box, Span, Vec, X, Y, Z, cells_of, f32, grown, highest, lowest, offset
from ticksim.world.grid import facts_at, find_more_cells
from ticksim.world.state import MOST_SAMPLES_PER_AXIS, Sample, World

_MOST_SUSPECTS = 48  # with more shapes in between, walking every line is quicker
_MARGIN = 1e-4  # well above the game's own tolerances, and rounding at the world's edge


@compiled
def sample(world: World, axis: int, index: int) -> Sample:
    return world.samples[axis * MOST_SAMPLES_PER_AXIS + index]


@compiled
def _lay_out_axis(world: World, box: Box, axis: int) -> int:
    """The grid is made from the box as its faces round at this place, not from the nominal size."""
    width = box.hi[axis] - box.lo[axis]
    step = 1 / (width * 2 + 1)
    shift = 0.0 if axis == Y else (1 - math.floor(1 / step) * step) / 2
    count, share = 0, 0.0
    while share <= 1:
        sample(world, axis, count).at = box.lo[axis] + share * width + shift
        share = f32(share + step) if world.rules.exposure_steps_are_single else share + step
        count += 1
    return count


@compiled
def lay_out_grid(world: World, box: Box) -> Cell:
    """Fill `World.samples`, and return the number of points along each axis."""
    return (_lay_out_axis(world, box, X), _lay_out_axis(world, box, Y), _lay_out_axis(world, box, Z))


@compiled
def _is_clear_of_cell_edges(world: World, axis: int, count: int, margin: float) -> bool:
    is_clear = True
    for index in range(count):
        at = sample(world, axis, index).at
        is_clear &= abs(at - math.floor(at) - 0.5) < 0.5 - margin
    return is_clear


@compiled
def _list_suspects(world: World, counts: Cell, centre: Vec) -> bool:
    """Put the cells with shapes that a line may visit in `found_cells`. False if there are too many."""
    first = (sample(world, X, 0).at, sample(world, Y, 0).at, sample(world, Z, 0).at)
    last = (
        sample(world, X, counts[X] - 1).at,
        sample(world, Y, counts[Y] - 1).at,
        sample(world, Z, counts[Z] - 1).at,
    )
    hull = Box(lowest(first, centre), highest(last, centre))
    span = cubes = cells_of(grown(hull, _MARGIN))
    floor = math.floor(first[Y])
    if span.lo[Y] < floor and centre[Y] > floor + 0.01:
        # Lines that rise from a floor of cubes cannot hit it, unless they start right beside a cube's edge.
        margin = 2e-5 * (1 + max(hull.hi[X] - hull.lo[X], hull.hi[Z] - hull.lo[Z]))
        if _is_clear_of_cell_edges(world, X, counts[X], margin) and _is_clear_of_cell_edges(
            world, Z, counts[Z], margin
        ):
            cubes = Span(offset(span.lo, 0, 1, 0), span.hi)
    world.found_cells.truncate(0)
    if not find_more_cells(world, Layer.CUBE | Layer.PARTIAL, cubes, _MOST_SUSPECTS):
        return False
    below = Span(span.lo, (span.hi[X], cubes.lo[Y] - 1, span.hi[Z]))
    return find_more_cells(world, Layer.PARTIAL, below, _MOST_SUSPECTS)


@compiled
def _cross_slab(world: World, axis: int, count: int, low: float, high: float) -> tuple[float, float]:
    """Note where the lines from each sample are between two planes. Returns the earliest entry and latest exit."""
    earliest, latest = 2.0, -1.0
    for index in range(count):
        point = sample(world, axis, index)
        one, other = (low - point.at) * point.pace, (high - point.at) * point.pace
        point.enters, point.leaves = max(min(one, other), 0.0), min(max(one, other), 1.0)
        earliest, latest = min(earliest, point.enters), max(latest, point.leaves)
    return earliest, latest


@compiled
def _flag_lines_near(world: World, counts: Cell, cell: Cell) -> None:
    flags = facts_at(world, cell).flags
    side = _MARGIN + (flags & Is.REACHING != 0)
    top = side + (flags & Is.TALL != 0)
    enters_x, leaves_x = _cross_slab(world, X, counts[X], cell[X] - side, cell[X] + 1 + side)
    enters_z, leaves_z = _cross_slab(world, Z, counts[Z], cell[Z] - side, cell[Z] + 1 + side)
    if max(enters_x, enters_z) > min(leaves_x, leaves_z):
        return
    _cross_slab(world, Y, counts[Y], cell[Y] - side, cell[Y] + 1 + top)
    line = 0
    for i in range(counts[X]):
        x = sample(world, X, i)
        for j in range(counts[Y]):
            y = sample(world, Y, j)
            enters, leaves = max(x.enters, y.enters), min(x.leaves, y.leaves)
            for k in range(counts[Z]):
                z = sample(world, Z, k)
                world.verdicts[line] |= max(enters, z.enters) <= min(leaves, z.leaves)
                line += 1


@compiled
def _flag_doubtful_lines(world: World, counts: Cell, centre: Vec) -> bool:
    """Flag in `World.verdicts` each line that a block may stop. False if none can be."""
    is_short_list = _list_suspects(world, counts, centre)
    if len(world.found_cells) == 0:
        return False
    world.verdicts.truncate(0)
    for _ in range(counts[X] * counts[Y] * counts[Z]):
        world.verdicts.append(not is_short_list)
    if is_short_list:
        for axis in range(3):
            for index in range(counts[axis]):
                point = sample(world, axis, index)
                way = centre[axis] - point.at
                point.pace = 1 / (way if abs(way) > 1e-12 else 1e-12)
        for index in range(len(world.found_cells)):
            _flag_lines_near(world, counts, world.found_cells[index])
    return True


@compiled
def count_clear_lines(
    world: World, body: Body, centre: Vec, counts: Cell, logged_as: int
) -> tuple[int, Stop]:
    """How many lines are clear, and the first block that stops one. Logs them under an explosion number from 0."""
    clear, shadow, line = counts[X] * counts[Y] * counts[Z], NO_STOP, 0
    has_doubts = _flag_doubtful_lines(world, counts, centre)
    if not has_doubts and logged_as < 0:
        return clear, shadow
    for i in range(counts[X]):
        for j in range(counts[Y]):
            for k in range(counts[Z]):
                point, stop = (
                    (sample(world, X, i).at, sample(world, Y, j).at, sample(world, Z, k).at),
                    NO_STOP,
                )
                if has_doubts and world.verdicts[line]:
                    stop = cast(world, body, point, centre, StoppedBy.SHAPES)[0]
                    clear -= stop.state != NOTHING
                    shadow = stop if shadow.state == NOTHING else shadow
                if logged_as >= 0:
                    sight = world.sights.add()
                    sight.explosion, sight.serial, sight.point, sight.stop = (
                        logged_as,
                        body.serial,
                        point,
                        stop,
                    )
                line += 1
    return clear, shadow
