"""The cells that a box touches along one leg of a path, in the newest version's order."""

from ticksim.compiled import compiled
from ticksim.game.blocks import Cell
from ticksim.physics.raycast import MISS, advanced, begin_walk, face_test, goes_on
from ticksim.physics.shapes import HAIR
from ticksim.world.geometry import (
    ZERO,
    Box,
    Span,
    Vec,
    X,
    Y,
    Z,
    add,
    axis_order,
    cell_of,
    cells_of,
    cube_at,
    f32,
    grown,
    highest,
    joined,
    length_squared,
    lowest,
    scale,
    shifted,
    subtract,
    times,
    with_component,
)
from ticksim.world.state import World


@compiled
def _is_still(way: Vec) -> bool:
    return length_squared(way) < f32(HAIR * HAIR)


@compiled
def _add_stretch(world: World, cells: Span, rank: int) -> None:
    stretch = world.stretches.add()
    stretch.cells, stretch.rank = cells, rank


@compiled
def _leading_corner(way: Vec) -> Vec:
    x, y, z = 1.0 if way[X] >= 0 else -1.0, 1.0 if way[Y] >= 0 else -1.0, 1.0 if way[Z] >= 0 else -1.0
    if abs(way[X]) <= abs(way[Y]) and abs(way[X]) <= abs(way[Z]):
        return (-x, -z, y)
    return (z, -y, -x) if abs(way[Y]) <= abs(way[Z]) else (-y, x, -z)


@compiled
def list_stretches(world: World, end: Box, way: Vec, budget: int) -> None:
    """The boxes of cells that a leg touches, by rank."""
    world.stretches.truncate(0)
    if _is_still(way):
        _add_stretch(world, cells_of(end), 0)
        return
    _add_stretch(world, cells_of(shifted(end, scale(way, -1.0))), 0)
    size, side = subtract(end.hi, end.lo), _leading_corner(way)
    corner = add(add(end.lo, scale(size, 0.5)), times(scale(size, 0.5), side))
    start = subtract(corner, way)
    line, walk, rank = subtract(corner, start), begin_walk(start, way), 1
    while goes_on(walk) and rank < budget:
        walk = advanced(walk)
        share = face_test(cube_at(walk.cell), start, line)
        if share != MISS:
            inside = grown(cube_at(walk.cell), -HAIR)
            entry = lowest(highest(add(start, scale(line, share)), inside.lo), inside.hi)
            opposite = cell_of(subtract(entry, times(size, side)))
            _add_stretch(world, joined(Span(walk.cell, walk.cell), Span(opposite, opposite)), rank)
            rank += 1
    if rank < budget:
        _add_stretch(world, cells_of(end), rank)


@compiled
def nth_cell(cells: Span, index: int, way: Vec) -> Cell:
    """The cells of a box go by the axis order of the leg, and in its direction."""
    still = _is_still(way)
    slowest, middle, fastest = (Z, Y, X) if still else axis_order(way)
    counts = (cells.hi[X] - cells.lo[X] + 1, cells.hi[Y] - cells.lo[Y] + 1, cells.hi[Z] - cells.lo[Z] + 1)
    cell = ZERO
    for axis in (fastest, middle, slowest):
        step = index % counts[axis]
        cell = with_component(
            cell, axis, cells.lo[axis] + step if still or way[axis] >= 0 else cells.hi[axis] - step
        )
        index //= counts[axis]
    return cell_of(cell)
