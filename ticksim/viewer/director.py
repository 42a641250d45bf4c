"""Moves the camera until the user takes it, or while they follow an entity."""

from ticksim.viewer import framing
from ticksim.viewer.camera import Camera, Pane
from ticksim.viewer.playback import Still
from ticksim.viewer.recording import Recording
from ticksim.viewer.steps import Rows, holding, middles

_SECONDS_BETWEEN_FRAMINGS = 1.5  # while the first run comes in
_FOLLOWING_SCALE = 24


class Director:
    def __init__(self, camera: Camera, follow: str | None) -> None:
        self._camera = camera
        self.following: int | str | None = follow  # a serial, or a name
        self.is_opening = True
        self._is_held = False
        self._next_framing = 0.0
        self._flight: framing.Flight | None = None
        self._unfired: Recording | None = None

    def hold(self) -> None:
        """Leave the camera where it is, but for following."""
        self.is_opening, self._is_held, self._flight, self._unfired = False, True, None, None

    def let_go(self) -> None:
        self.hold()
        self.following = None

    def watch_firing(self, unfired: Recording) -> None:
        """Draw back with the shot of the run that comes after this one."""
        self.is_opening, self._unfired = False, None if self._is_held or self.following else unfired

    def frame(self, recording: Recording, panes: list[Pane], time: float, seconds: float) -> None:
        if self.is_opening and (recording.finished or seconds >= self._next_framing):
            self._next_framing, self.is_opening = seconds + _SECONDS_BETWEEN_FRAMINGS, not recording.finished
            self._open(recording, panes)
        if self._unfired and recording is not self._unfired and recording.finished:
            self._flight, self._unfired = framing.flight(recording, only_if_long=False), None
        if self._flight:
            framing.frame(panes, self._flight.until(time))

    def follow(self, still: Still) -> Rows:
        """Returns the followed entity, if it is there."""
        recording = still.recording
        if isinstance(self.following, str) and self.following in recording.lifetimes:
            first, last = recording.lifetimes[self.following]
            tick = min(max(still.tick, first), last)  # when it is gone, stay where it was last
            rows = still.entities if tick == still.tick else recording.moment(tick).entities
            rows = rows[rows["name"] == recording.words.index(self.following)]
        elif isinstance(self.following, str):
            rows = holding(still.entities, recording.numbering.serials.get(self.following, -1))
        else:
            rows = holding(still.entities, -1 if self.following is None else self.following)
        if len(rows):
            self._camera.centre = middles(rows[0])
            self._camera.slice_through(self._camera.centre)
        return rows

    def _open(self, recording: Recording, panes: list[Pane]) -> None:
        camera, places = self._camera, framing.whole_run(recording)
        camera.side = framing.broadside(places)
        framing.frame([panes[0], Pane(camera.side, panes[1].rect, camera)], places)
        if (heart := framing.heart(recording)) is not None:
            camera.slice_through(heart)
        if self.following:
            camera.set_scale(_FOLLOWING_SCALE)
        else:
            self._flight = framing.flight(recording, only_if_long=True)
