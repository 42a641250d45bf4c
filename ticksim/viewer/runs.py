"""Fills a recording from the worker, and swaps it for the next when the scene has changed."""

from functools import partial

from ticksim.errors import TicksimError
from ticksim.viewer.document import Document
from ticksim.viewer.recording import Recording
from ticksim.viewer.replay import replay
from ticksim.viewer.steps import Finished, Opening, Step
from ticksim.viewer.worker import Worker, simulating


class Runs:
    def __init__(self, document: Document, worker: Worker) -> None:
        self._document, self._worker = document, worker
        self.shown: Recording | None = None
        self.newest: Recording | None = None
        self.busy = False
        self.error = ""

    def start(self) -> None:
        document = self._document
        self.newest, self.busy, self.error = None, True, ""
        if document.is_trace or document.scene is None:
            self._worker.submit("run", partial(replay, document.path), self._receive)
        else:
            self._worker.submit("run", simulating("simulate", document.scene), self._receive)

    def catch_up(self, tick: int) -> None:
        """Show the newest run once it has `tick`, or all that it will have."""
        newest = self.newest
        if newest is None or newest.last_tick < 0:
            return
        if self.shown is None or newest.last_tick >= tick or newest.finished:
            self.shown = newest

    def _receive(self, result: Opening | Step | Finished) -> None:
        try:
            if isinstance(result, Opening):
                self.newest = Recording(result, self._document.scene)
            elif isinstance(result, Finished):
                self._finish(result.error)
            elif self.newest and self.busy:
                self.newest.add(result)
        except TicksimError as error:
            self._worker.cancel("run")
            self._finish(str(error))

    def _finish(self, error: str) -> None:
        self.busy, self.error = False, self.error or error
        if self.newest:
            self.newest.finished = True
