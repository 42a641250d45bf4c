"""Everything that the window shows, and how it moves on from one frame to the next."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum

from ticksim.errors import TicksimError
from ticksim.game.blocks import Cell
from ticksim.viewer import framing
from ticksim.viewer.camera import Camera
from ticksim.viewer.document import Document
from ticksim.viewer.layout import Layout, layout_of
from ticksim.viewer.overlays import DEFAULT_OVERLAYS, Overlay
from ticksim.viewer.playback import Playback, Still, still_at
from ticksim.viewer.probes import Probes
from ticksim.viewer.recording import Recording
from ticksim.viewer.runs import Runs
from ticksim.viewer.steps import Rows, holding
from ticksim.viewer.worker import Worker

_SECONDS_BETWEEN_CHECKS = 0.25  # of the file
_SECONDS_BETWEEN_FRAMINGS = 1.5  # while the first run comes in
_SECONDS_FOR_RESULTS = 0.004  # of each frame
_NOTICE_SECONDS = 4.0
_FOLLOWING_SCALE = 24


class Tool(Enum):
    INSPECT = "Inspect"
    USE = "Use"
    BLOCK = "Block"
    TNT = "TNT"
    ERASE = "Erase"


@dataclass
class Prompt:
    """A question in the window. `accept` raises a TicksimError to have it asked again."""

    question: str
    text: str
    accept: Callable[[str], None]
    error: str = ""
    untouched: bool = True  # typing replaces the suggestion


class Viewer:
    def __init__(
        self,
        document: Document,
        worker: Worker,
        size: tuple[int, int],
        overlays: Iterable[Overlay] = DEFAULT_OVERLAYS,
        follow: str | None = None,
        stacked: bool = False,
    ) -> None:
        self.document, self.worker, self.size = document, worker, size
        self.runs, self.probes = Runs(document, worker), Probes(worker)
        self.camera, self.playback = Camera(), Playback()
        self.still: Still | None = None
        self.overlays = set(overlays)
        self.selected: int | Cell | None = None  # an entity's serial, or a block
        self.following: int | str | None = follow  # a serial, or a name
        self.tool, self.block = Tool.INSPECT, "obsidian"
        self.stacked, self.show_help, self.closed = stacked, False, False
        self.sidebar: bool | None = None
        self.sidebar_scroll = 0
        self.prompt: Prompt | None = None
        self.file_error = ""
        self.seconds = 0.0
        self.self_framing = True  # while the first run comes in, unless the user takes the camera
        self._flight: framing.Flight | None = None  # that the camera draws back from
        self._notice = "", 0.0
        self._next_check = self._next_framing = 0.0
        self._name_to_select = follow
        self.runs.start()

    @property
    def layout(self) -> Layout:
        return layout_of(self.size, self.camera, self.stacked, self.sidebar)

    @property
    def error(self) -> str:
        return self.file_error or self.runs.error

    @property
    def notice(self) -> str:
        return self._notice[0] if self.seconds < self._notice[1] else ""

    @property
    def subject(self) -> int | None:
        """The explosion of the present tick that the overlays are about."""
        if self.still is None or self.playback.playing or not len(self.still.explosions):
            return None
        return len(self.still.explosions) - 1 if self.still.focus is None else self.still.focus

    def selected_rows(self) -> Rows:
        """The selected entity, if it is there in this tick."""
        assert self.still
        return holding(self.still.entities, self.selected if isinstance(self.selected, int) else -1)

    def hold_camera(self) -> None:
        self.self_framing, self._flight = False, None

    def tell(self, notice: str) -> None:
        self._notice = notice, self.seconds + _NOTICE_SECONDS

    def update(self, seconds: float) -> None:
        self.seconds += seconds
        if self.seconds >= self._next_check:
            self._next_check = self.seconds + _SECONDS_BETWEEN_CHECKS
            if self.document.changed_on_disk():
                self.reload()
        self.worker.deliver(_SECONDS_FOR_RESULTS)
        self.runs.catch_up(int(self.playback.time))
        if recording := self.runs.shown:
            if recording is self.runs.newest or not self.runs.busy:  # an outdated run waits for the next
                self.playback.advance(seconds, recording)
            still = self._seek(recording)
            serial = self.selected if isinstance(self.selected, int) else None
            self.probes.want_entity(still, serial, self.document.is_trace)
            wanted = still.focus is not None or self.overlays & {Overlay.RAYS, Overlay.EXPOSURE}
            self.probes.want_explosion(still, self.subject if wanted else None)
            self._aim_camera(self._seek(recording))  # the details may have come at once

    def reload(self) -> None:
        try:
            self.document.reload()
        except (TicksimError, OSError) as error:
            self.file_error = str(error)
        else:
            self.file_error = ""
            if self.still:
                self.hold_camera()
            self.runs.start()
            self.tell(f"Reloaded {self.document.path.name}")

    def _seek(self, recording: Recording) -> Still:
        tick = min(int(self.playback.time), recording.last_tick)
        focus, old = self.playback.focus, self.still
        midst = None if self.document.is_trace else self.probes.midst_of(recording, tick, focus)
        is_same = old and (old.recording, old.tick, old.focus) == (recording, tick, focus)
        if old is None or not is_same or old.midst is not midst:
            old = self.still = still_at(recording, tick, focus, midst)
            if tick == int(self.playback.time):
                self.playback.focus = old.focus
        return old

    def _aim_camera(self, still: Still) -> None:
        recording = still.recording
        if self.self_framing and (recording.finished or self.seconds >= self._next_framing):
            self._next_framing = self.seconds + _SECONDS_BETWEEN_FRAMINGS
            self.self_framing = not recording.finished
            self._frame_first(recording)
        if self._flight:
            framing.frame(self.layout.panes, self._flight.until(self.playback.time))
        if len(rows := self._followed(still)):
            self.camera.centre = (rows["lo"][0] + rows["hi"][0]) / 2
            self.camera.slice_through(self.camera.centre)
            if self._name_to_select:
                self.selected, self._name_to_select = int(rows["serial"][0]), None

    def _frame_first(self, recording: Recording) -> None:
        places = framing.whole_run(recording)
        self.camera.side = framing.broadside(places)
        framing.frame(self.layout.panes, places)
        if (heart := framing.heart(recording)) is not None:
            self.camera.slice_through(heart)
        if self.following:
            self.camera.set_scale(_FOLLOWING_SCALE)
        else:
            self._flight = framing.long_flight(recording, places)

    def _followed(self, still: Still) -> Rows:
        recording = still.recording
        if isinstance(self.following, str) and self.following in recording.lifetimes:
            first, last = recording.lifetimes[self.following]
            tick = min(max(still.tick, first), last)  # when it is gone, stay where it was last
            rows = still.entities if tick == still.tick else recording.moment(tick).entities
            named: Rows = rows[rows["name"] == recording.words.index(self.following)]
            return named
        return holding(still.entities, self.following if isinstance(self.following, int) else -1)
