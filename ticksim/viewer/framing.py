"""Points the camera at what matters in a run."""

import numpy as np

from ticksim.viewer.camera import Pane, Y
from ticksim.viewer.playback import Still
from ticksim.viewer.recording import Recording
from ticksim.viewer.steps import Numbers

_CLOSEST = 48  # pixels a block
_SMALL_BUILD = 48  # blocks; a larger one is scenery, and only framed if nothing else happens
_FALL_SHOWN = 6  # blocks below everything else


def _build(recording: Recording) -> Numbers:
    ends = recording.terrain.extremes()
    return np.array([ends.min(axis=0), ends.max(axis=0) + 1], float) if len(ends) else np.zeros((0, 3))


def _bulk(points: Numbers) -> Numbers:
    """Of a crowd, leave out the stragglers."""
    return np.percentile(points, [1, 99], axis=0) if len(points) else points


def whole_run(recording: Recording) -> Numbers:
    """Places that span the action."""
    build, start = _build(recording), recording.moment(0).entities["pos"]
    blasts, paths, changed = recording.explosions.rows["pos"], recording.visited.rows, recording.changed.rows
    if len(start) > 200 or len(blasts) > 2000:
        start, blasts, paths = _bulk(start), _bulk(blasts), _bulk(paths)
    action = np.concatenate([start, blasts - 2, blasts + 2, changed])
    if len(build):  # what falls off the build for ever is not followed far
        floor = np.concatenate([build, action])[:, Y].min() - _FALL_SHOWN
        paths = paths[paths[:, Y] >= floor]
    action = np.concatenate([action, paths])
    small = len(build) and np.ptp(build, axis=0).max() <= _SMALL_BUILD
    is_machine = bool(recording.scene and recording.scene.schematics)
    return np.concatenate([action, build]) if small or is_machine or not len(action) else action


def this_tick(still: Still) -> Numbers:
    blasts = still.explosions["pos"]
    places = np.concatenate([still.entities["lo"], still.entities["hi"], blasts - 4, blasts + 4])
    return places if len(places) else _build(still.recording)


def frame(panes: list[Pane], places: Numbers) -> None:
    if len(places):
        camera, lo, hi = panes[0].camera, places.min(axis=0), places.max(axis=0)
        size = (hi - lo) * 1.12 + 3
        fits = [(pane.rect.w - 30) / size[pane.view.across] for pane in panes]
        fits += [(pane.rect.h - 30) / size[pane.view.upright] for pane in panes]
        camera.centre = (lo + hi) / 2
        camera.set_scale(min(*fits, _CLOSEST))


def heart(recording: Recording) -> Numbers | None:
    """The place for the slices to go through: the first explosion, or else an entity, a button or a block."""
    start = recording.moment(0).entities["pos"]
    by_height = start[np.argsort(start[:, Y], kind="stable")]
    happenings = recording.explosions.rows["pos"], by_height[len(start) // 2 :], recording.visited.rows
    for places in (*happenings, recording.changed.rows, np.array(recording.switches)):
        if len(places):
            return np.array(places[0], float)
    build = _build(recording)
    return build.mean(axis=0) if len(build) else None
