"""What lies in the boxes that expectations name."""

from itertools import product
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ticksim.game.blocks import Cell
from ticksim.simulation import Simulation

Cells: TypeAlias = tuple[Cell, Cell]  # the lowest and the highest


def gap_to(points: ArrayLike, box: tuple[ArrayLike, ArrayLike]) -> Any:
    """How far each point is outside the box on its worst axis; 0 or less if it is inside."""
    return np.maximum(np.subtract(box[0], points), np.subtract(points, box[1])).max(axis=-1)


class EmptyBoxes:
    """Those that have held no block so far. Call `observe` at frame 0 and after each step."""

    def __init__(self, simulation: Simulation, boxes: list[Cells]) -> None:
        self._world = simulation.level.world
        self.boxes = [box for box in boxes if _starts_empty(simulation, box)]

    def observe(self) -> None:
        if self.boxes and self._world.changes:
            changes = self._world.changes.array
            cells = changes["cell"][changes["before"] != changes["after"]]
            self.boxes = [box for box in self.boxes if (gap_to(cells, box) > 0).all()]


def _starts_empty(simulation: Simulation, box: Cells) -> bool:
    # The corners mostly tell, which spares a copy of the world.
    if not all(simulation.block((x, y, z)).air for x, y, z in product(*zip(*box, strict=True))):
        return False
    palette, corners, sections = simulation.starting_blocks()
    is_air = np.array([state.air for state in palette])
    for index in np.flatnonzero(gap_to(corners, (np.subtract(box[0], 15), box[1])) <= 0):
        x, y, z = map(slice, np.maximum(box[0] - corners[index], 0), box[1] - corners[index] + 1)
        if not is_air[sections[index, y, z, x]].all():
            return False
    return True
