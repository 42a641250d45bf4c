"""Asks the worker for the event log of one entity or explosion, when it is looked at."""

import time
from functools import partial

import numpy as np

from ticksim.viewer.playback import Still
from ticksim.viewer.recording import Recording
from ticksim.viewer.steps import EntityLog, ExplosionLog, Finished, Midst, holding
from ticksim.viewer.worker import Job, Worker, simulating


class Probes:
    """Logs are too large to keep for a whole run, and simulating again gives the same run."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._asked: dict[str, object] = {}
        self.waiting: dict[str, float] = {}  # since when
        self.entity: EntityLog | None = None
        self.explosion: ExplosionLog | None = None
        self._point_asked: object = None
        self._midst: tuple[object, Midst | None] = None, None  # outlasts a change of the selected entity

    @property
    def is_slow(self) -> bool:
        return any(time.monotonic() - since > 0.3 for since in self.waiting.values())

    def want_entity(self, still: Still, serial: int | None, in_trace: bool) -> None:
        scene = still.recording.scene
        if self._is_new("entity", serial and (still.recording, serial)):
            self.entity = None
            if scene and serial and not in_trace:
                self._submit("entity", simulating("log_of_entity", scene, serial))
            elif scene and serial:
                # Within a tick, it may be one that is gone by the end of it.
                for tick in (still.tick, max(still.tick - 1, 0)):
                    if len(rows := holding(still.recording.moment(tick).entities, serial)):
                        place = serial - int(rows["serial"][0])
                        self._submit("entity", simulating("log_of_entity_like", scene, tick, rows[:1], place))
                        break

    def want_explosion(self, still: Still, index: int | None) -> None:
        row = None if index is None else still.explosions[index]
        serial = self.entity.serial if self.entity else 0
        point = still.recording, still.tick, index
        if self._is_new("explosion", None if row is None else (point, serial)):
            self._point_asked = point
            self.explosion = None
            if row is not None and still.recording.scene:
                job = simulating("log_of_explosion", still.recording.scene, np.array(row), serial)
                self._submit("explosion", job)

    def midst_of(self, recording: Recording, tick: int, index: int | None) -> Midst | None:
        point, midst = self._midst
        return midst if point == (recording, tick, index) else None

    def _is_new(self, channel: str, question: object) -> bool:
        if self._asked.get(channel) == question:
            return False
        self._asked[channel] = question
        self._worker.cancel(channel)
        self.waiting.pop(channel, None)
        return True

    def _submit(self, channel: str, job: Job) -> None:
        self.waiting[channel] = time.monotonic()
        self._worker.submit(channel, job, partial(self._receive, channel))

    def _receive(self, channel: str, result: EntityLog | ExplosionLog | Finished) -> None:
        if isinstance(result, EntityLog):
            self.entity = result
        elif isinstance(result, ExplosionLog):
            self.explosion, self._midst = result, (self._point_asked, result.midst)
        else:
            self.waiting.pop(channel, None)
