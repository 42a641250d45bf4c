"""One view, layer by layer."""

import numpy as np
from pygame import Rect, Surface

from ticksim.viewer import draw_overlays as overlays
from ticksim.viewer.camera import Pane
from ticksim.viewer.colours import ACCENT, BAD, WHITE
from ticksim.viewer.controls import Controls
from ticksim.viewer.draw_blocks import Backdrop
from ticksim.viewer.draw_effects import LIFE, draw_explosions
from ticksim.viewer.draw_entities import draw_entities, draw_moving_blocks, entity_boxes
from ticksim.viewer.draw_grid import draw_other_slice, draw_rulers
from ticksim.viewer.draw_labels import draw_labels
from ticksim.viewer.lines import outline
from ticksim.viewer.overlays import Overlay
from ticksim.viewer.playback import Still
from ticksim.viewer.recording import during
from ticksim.viewer.state import Tool, Viewer
from ticksim.viewer.theme import tint

_LONGEST_TRAILS = 6000  # strides that are looked at


def draw_pane(surface: Surface, pane: Pane, other: Pane, backdrop: Backdrop, controls: Controls) -> None:
    viewer = controls.viewer
    still = viewer.still
    assert still
    surface.blit(backdrop.picture(pane, still.recording, Overlay.GRID in viewer.overlays), (0, 0))
    draw_moving_blocks(surface, pane, still)
    draw_other_slice(surface, pane, other)
    if Overlay.TRAILS in viewer.overlays:
        _draw_trails(surface, pane, viewer, still)
    if still.focus is None:
        _draw_flashes(surface, pane, viewer, still)
    subject, log = viewer.subject, viewer.probes.explosion
    if subject is not None:
        centre = still.explosions[subject]["pos"]
        if Overlay.RAYS in viewer.overlays:
            destroyed = still.moment.destroyed if still.focus is None else still.destroyed_by(subject)
            overlays.draw_destroyed(surface, pane, destroyed)
            if log:
                overlays.draw_rays(surface, pane, centre, log)
        if Overlay.RADIUS in viewer.overlays:
            overlays.draw_radius(surface, pane, centre, still.explosions[subject]["power"])
    boxes = entity_boxes(pane, still.entities)
    seen = pane.shows(boxes)
    draw_entities(surface, pane, still, seen, boxes)
    if Overlay.MOTION in viewer.overlays and still.is_exact:
        overlays.draw_motion(surface, pane, still.entities)
    if subject is not None and Overlay.EXPOSURE in viewer.overlays and log:
        overlays.draw_exposure(surface, pane, centre, log)
    draw_labels(surface, still, seen, boxes)
    if subject is not None:
        overlays.draw_centre(surface, pane, centre)
    _draw_selection(surface, pane, viewer)
    _draw_cursor(surface, pane, controls)
    draw_rulers(surface, pane)


def _draw_trails(surface: Surface, pane: Pane, viewer: Viewer, still: Still) -> None:
    strides = still.so_far(still.recording.strides.rows)
    if len(strides):
        overlays.draw_trails(surface, pane, strides[-_LONGEST_TRAILS:], bright=False)
    if viewer.probes.entity:
        overlays.draw_trails(surface, pane, still.so_far(viewer.probes.entity.strides), bright=True)


def _draw_flashes(surface: Surface, pane: Pane, viewer: Viewer, still: Still) -> None:
    """A paused picture has only the flashes of its own tick, which leaves the rest clear to read."""
    playback = viewer.playback
    recent = still.recording.explosions_in(still.tick - (LIFE - 1) * playback.playing, still.tick)
    if len(recent):
        now = still.tick + (playback.time % 1 if playback.playing else 0.5)
        by_tick = [during(recent, tick, tick) for tick in range(still.tick, still.tick - LIFE, -1)]
        draw_explosions(surface, pane, [(rows, now - rows["tick"][0]) for rows in by_tick if len(rows)])


def _draw_selection(surface: Surface, pane: Pane, viewer: Viewer) -> None:
    if isinstance(viewer.selected, tuple):
        outline(surface, pane.cell_rect(viewer.selected).inflate(4, 4), WHITE, 2)
    elif len(rows := viewer.selected_rows()):
        outline(surface, Rect(entity_boxes(pane, rows)[0].tolist()).inflate(6, 6), WHITE, 1)


def _draw_cursor(surface: Surface, pane: Pane, controls: Controls) -> None:
    """The cells that a click would change, in both views."""
    viewer, drag, found = controls.viewer, controls.drag, controls.pane_under_pointer()
    source = drag.pane if drag and drag.first_cell else found and found[0]
    if source and viewer.tool is not Tool.INSPECT:
        last = source.cell_at(controls.pixel_in(source))
        ends = np.array([(drag and drag.first_cell) or last, last])
        place = Rect(pane.boxes(ends.min(axis=0), ends.max(axis=0) + 1).tolist())
        colour = BAD if viewer.tool is Tool.ERASE else ACCENT
        tint(surface, place, colour, 60)
        outline(surface, place, colour)
