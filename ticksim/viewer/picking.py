"""Finds what is under the pointer."""

import numpy as np

from ticksim.game.blocks import Cell
from ticksim.viewer.camera import Pane
from ticksim.viewer.playback import Still
from ticksim.viewer.steps import Rows
from ticksim.viewer.theme import Point

_REACH = 5  # pixels around the middle of a box that is too small to hit


def entity_at(pane: Pane, still: Still, pixel: Point, selected: object = None) -> Rows | None:
    """Those in the slice come first. Clicking the selected one again picks the next in the same place."""
    rows = still.entities
    boxes = pane.boxes(rows["lo"], rows["hi"])
    off_centre = np.abs(boxes[:, :2] + boxes[:, 2:] / 2 - pixel)
    hit = np.flatnonzero((off_centre <= np.maximum(boxes[:, 2:] / 2, _REACH)).all(axis=1))
    if not len(hit):
        return None
    apart = pane.nearness(rows["lo"][hit], rows["hi"][hit]) != 0
    rows = rows[hit[np.lexsort((off_centre[hit].sum(axis=1), apart))]]
    serials = rows["serial"].tolist()
    row: Rows = rows[(serials.index(selected) + 1) % len(rows) if selected in serials else 0]
    return row


def block_at(pane: Pane, still: Still, pixel: Point) -> Cell | None:
    """The block in the slice, or else the nearest one behind it."""
    terrain, view = still.recording.terrain, pane.view
    cell = list(pane.cell_at(pixel))
    column = cell[view.across] >> 4, cell[view.upright] >> 4
    starts = [
        key[view.depth] * 16 for key in terrain.sections if (key[view.across], key[view.upright]) == column
    ]
    for depth in sorted((start + offset for start in starts for offset in range(16)), reverse=view.near > 0):
        cell[view.depth] = depth
        found = cell[0], cell[1], cell[2]
        if (pane.layer - depth) * view.near >= 0 and not terrain.block(found).air:
            return found
    return None
