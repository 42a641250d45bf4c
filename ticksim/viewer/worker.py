"""Runs jobs (generators) turn by turn in another process, so that the window never waits for them."""

import multiprocessing
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any, TypeAlias

from ticksim.errors import TicksimError
from ticksim.viewer.steps import Finished

Job: TypeAlias = Callable[[], Iterator[Any]]  # must pickle; yields None to give others a turn
Listener: TypeAlias = Callable[[Any], None]
_SECONDS_A_TURN = 0.003


def simulating(name: str, *arguments: object) -> Job:
    """The job of that name in `live`. The window opens sooner for not importing the engine itself."""
    return partial(_call_live, name, *arguments)


def _call_live(name: str, *arguments: object) -> Iterator[Any]:
    yield from getattr(import_module("ticksim.viewer.live"), name)(*arguments)


def results_of(job: Job) -> Iterator[Any]:
    try:
        yield from job()
    except TicksimError as error:
        yield Finished(str(error))
    else:
        yield Finished()


class Worker:
    """Does each job at once, in this process. Pictures without a window need no more."""

    def submit(self, channel: str, job: Job, listener: Listener) -> None:
        """Start `job` in place of the channel's last one. `listener` gets its results, then a Finished."""
        for result in results_of(job):
            if result is not None:
                listener(result)

    def cancel(self, channel: str) -> None:
        """Drop the channel's job."""

    def deliver(self, seconds: float) -> None:
        """Hand waiting results to their listeners, for about `seconds` at most."""

    def close(self) -> None:
        """Drop every job."""


class BackgroundWorker(Worker):
    """A process rather than a thread: kernels and their compilation hold the interpreter's lock."""

    def __init__(self) -> None:
        self._tickets = 0
        self._listeners: dict[str, tuple[int, Listener]] = {}
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._requests = context.Queue()
        self._requests.cancel_join_thread()
        self._results: queue.Queue[Any] = queue.Queue(maxsize=16)  # when full, the simulation waits
        receiver, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(self._requests, sender), daemon=True)
        self._process.start()
        sender.close()
        threading.Thread(target=_receive, args=(receiver, self._results), daemon=True).start()

    def submit(self, channel: str, job: Job, listener: Listener) -> None:
        if not self._process.is_alive():
            self._start()
        self._tickets += 1
        self._listeners[channel] = self._tickets, listener
        self._requests.put((channel, self._tickets, job))

    def cancel(self, channel: str) -> None:
        if self._listeners.pop(channel, None):
            self._requests.put((channel, 0, None))

    def deliver(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while time.perf_counter() < deadline and not self._results.empty():
            message = self._results.get()
            if message is None:
                orphans, self._listeners = self._listeners, {}
                for _, listener in orphans.values():
                    listener(Finished("The simulation's process ended unexpectedly; see the terminal."))
                return
            channel, ticket, batch = message
            for result in batch:
                if channel in self._listeners and self._listeners[channel][0] == ticket:
                    listener = self._listeners[channel][1]
                    if isinstance(result, Finished):
                        del self._listeners[channel]
                    listener(result)

    def close(self) -> None:
        self._process.terminate()
        self._process.join()


def _receive(receiver: Any, results: "queue.Queue[Any]") -> None:
    with receiver, suppress(EOFError, OSError):
        while True:
            results.put(receiver.recv())
    results.put(None)


def _serve(requests: Any, sender: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the window's to handle
    window = multiprocessing.parent_process()
    jobs: dict[str, tuple[int, Iterator[Any]]] = {}
    with suppress(BrokenPipeError):
        while window and window.is_alive():
            with suppress(queue.Empty):
                while True:
                    channel, ticket, job = requests.get(block=not jobs, timeout=1)
                    jobs.pop(channel, None)
                    if job:
                        jobs[channel] = ticket, results_of(job)
            for channel, (ticket, results) in list(jobs.items()):
                if batch := _turn(results):
                    sender.send((channel, ticket, batch))
                    if isinstance(batch[-1], Finished):
                        del jobs[channel]


def _turn(results: Iterator[Any]) -> list[Any]:
    """Results go in batches, as a quiet tick is quicker to simulate than to send."""
    deadline, batch = time.perf_counter() + _SECONDS_A_TURN, []
    for result in results:
        batch += [] if result is None else [result]
        if time.perf_counter() > deadline:
            break
    return batch
