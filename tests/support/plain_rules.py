"""The game's rules for 1.20.1 and 26.1 with no shortcut at all, for the property tests to compare with."""

import math
from itertools import pairwise, product

import numpy as np

EPSILON = 1e-7
AXES = range(3)


def f32(value):
    return float(np.float32(value))


def blocks_of(scene, game):
    """Each cell's state. Later entries replace earlier ones."""
    return {
        cell: game.state(fill.block)
        for fill in scene.blocks
        for cell in product(*(range(low, high + 1) for low, high in zip(*fill.corners, strict=True)))
    }


def placed(cuboid, cell):
    return [cuboid[axis] + cell[axis] for axis in AXES], [cuboid[3 + axis] + cell[axis] for axis in AXES]


def voxels(shape, cell):
    for spans in product(*map(pairwise, shape.planes)):
        lo, hi = zip(*spans, strict=True)
        if any(all(box[a] <= lo[a] and hi[a] <= box[3 + a] for a in AXES) for box in shape.boxes):
            yield placed(lo + hi, cell)


def shortened(distance, axis, lo, hi, obstacle):
    for low, high in obstacle:
        if all(high[a] > lo[a] + EPSILON and low[a] <= hi[a] - EPSILON for a in AXES if a != axis):
            if distance > 0 and low[axis] > hi[axis] - EPSILON and low[axis] - hi[axis] >= -EPSILON:
                distance = min(distance, low[axis] - hi[axis])
            elif distance < 0 and high[axis] <= lo[axis] + EPSILON and high[axis] - lo[axis] <= EPSILON:
                distance = max(distance, high[axis] - lo[axis])
            if abs(distance) < EPSILON:
                break
    return distance


def sweep(blocks, lo, hi, wanted, border_is_listed):
    """List every obstacle in the whole volume, and try each on each leg."""
    space = [lo[a] + min(wanted[a], 0) for a in AXES], [hi[a] + max(wanted[a], 0) for a in AXES]
    obstacles = [[]] if border_is_listed else []
    for cell in sorted(blocks, key=lambda cell: cell[::-1]):
        if all(space[0][a] - 2 < cell[a] < space[1][a] + 1 for a in AXES):
            shape = blocks[cell].shape
            margin = 0 if shape.boxes == ((0, 0, 0, 1, 1, 1),) else EPSILON
            parts = list(voxels(shape, cell))
            for low, high in parts:
                if all(max(low[a], space[0][a]) < min(high[a], space[1][a]) - margin for a in AXES):
                    obstacles.append(parts)
                    break
    lo, hi, allowed = list(lo), list(hi), [0.0, 0.0, 0.0]
    for axis in (1, 2, 0) if abs(wanted[0]) < abs(wanted[2]) else (1, 0, 2):
        distance = wanted[axis]
        for obstacle in obstacles:
            distance = 0.0 if abs(distance) < EPSILON else shortened(distance, axis, lo, hi, obstacle)
        allowed[axis] = distance
        lo[axis] += distance
        hi[axis] += distance
    return allowed


def sweep_one_axis(blocks, lo, hi, wanted):
    """The form of 1.16.5 for a step along one axis: every block is tried, in the block's own frame."""
    axis = next(a for a in AXES if wanted[a])
    distance = wanted[axis]
    for cell, state in blocks.items():
        if abs(distance) >= EPSILON and all(abs(cell[a] - lo[a]) < 3 for a in AXES if a != axis):
            near, far = ([side[a] - cell[a] for a in AXES] for side in (lo, hi))
            distance = shortened(distance, axis, near, far, voxels(state.shape, (0, 0, 0)))
    return [distance if a == axis and abs(distance) >= EPSILON else 0.0 for a in AXES]


def cells_on_line(start, end):
    first = [start[a] + -EPSILON * (end[a] - start[a]) for a in AXES]
    way = [end[a] + -EPSILON * (start[a] - end[a]) - first[a] for a in AXES]
    cell, crossings = [math.floor(at) for at in first], []
    yield tuple(cell)
    for axis in AXES:
        stride, fraction = 1 / abs(way[axis]) if way[axis] else math.inf, first[axis] - cell[axis]
        share = stride * (1 - fraction if way[axis] >= 0 else fraction)
        while share <= 1:
            crossings.append((share, -axis))
            share += stride
    for _, negated_axis in sorted(crossings):
        cell[-negated_axis] += 1 if way[-negated_axis] > 0 else -1
        yield tuple(cell)


def stops_line(cuboid, cell, start, way):
    if all(cuboid[a] <= start[a] + way[a] * 0.001 - cell[a] < cuboid[3 + a] for a in AXES):
        return True
    lo, hi = placed(cuboid, cell)
    for axis in (a for a in AXES if abs(way[a]) > EPSILON):
        share = ((lo if way[axis] > 0 else hi)[axis] - start[axis]) / way[axis]
        across = (lo[a] - EPSILON < start[a] + share * way[a] < hi[a] + EPSILON for a in AXES if a != axis)
        if 0 < share < 1 and all(across):
            return True
    return False


def sees(blocks, start, end):
    way = [end[a] - start[a] for a in AXES]
    return sum(part * part for part in way) < EPSILON or not any(
        stops_line(cuboid, cell, start, way)
        for cell in cells_on_line(start, end)
        if cell in blocks
        for cuboid in blocks[cell].shape.boxes
    )


def exposure(blocks, lo, hi, centre):
    """Walk every line of the grid."""
    grid = []
    for axis in AXES:
        width = hi[axis] - lo[axis]
        step, share, points = 1 / (width * 2 + 1), 0.0, []
        shift = 0.0 if axis == 1 else (1 - math.floor(1 / step) * step) / 2
        while share <= 1:
            points.append(lo[axis] + share * width + shift)
            share += step
        grid.append(points)
    lines = [sees(blocks, point, centre) for point in product(*grid)]
    return f32(sum(lines) / len(lines))


def ray_strengths(seed, number, power):
    mask = 2**64 - 1
    z = seed + (number + 1) * 0x9E3779B97F4A7C15 & mask
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & mask
    z = (z ^ z >> 27) * 0x94D049BB133111EB & mask
    state = z ^ z >> 31 ^ 0x5DEECE66D
    draws = [(state := (state * 0x5DEECE66D + 11) % 2**48) >> 24 for _ in range(1352)]
    return np.float32(power) * (np.float32(0.7) + np.float32(draws) / np.float32(2**24) * np.float32(0.6))


def destroyed(blocks, centre, strengths):
    """Follow every ray to its end."""
    grid = np.float32([point for point in product(range(16), repeat=3) if 0 in point or 15 in point])
    x, y, z = aims = np.float64(grid / np.float32(15) * 2 - 1).T
    steps, points = (aims / np.sqrt(x * x + y * y + z * z) * f32(0.3)).T, np.tile(centre, (1352, 1))
    costs = {cell: f32(f32(state.resistance + f32(0.3)) * f32(0.3)) for cell, state in blocks.items()}
    selected = set()
    while len(points):
        cells = list(map(tuple, np.floor(points).astype(int).tolist()))
        strengths = strengths - np.float32([costs.get(cell, 0) for cell in cells])
        selected.update(cell for cell, left in zip(cells, strengths > 0, strict=True) if left)
        strengths = strengths - np.float32(0.22500001)
        goes_on = strengths > 0
        strengths, points, steps = strengths[goes_on], (points + steps)[goes_on], steps[goes_on]
    return sorted(selected & blocks.keys())
