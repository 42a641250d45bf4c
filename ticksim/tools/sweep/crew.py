"""Worker processes on this machine.

They are plain child processes, because multiprocessing's pool fails as a whole when one worker is killed,
outlives a parent that is killed, and runs the caller's script again in each worker.
"""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue

from ticksim.errors import TicksimError
from ticksim.tools.sweep.batch import Batch
from ticksim.tools.sweep.plan import Plan

_ATTEMPTS = 3


class Crew:
    def __init__(self, plan: Plan, size: int) -> None:
        self._plan, self._size = plan, size
        self._threads = ThreadPoolExecutor(size)  # each waits on one process
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._hiring, self._is_closed = threading.Lock(), False
        for _ in range(size):
            self._idle.put(self._hire())

    def size(self) -> int:
        return self._size

    def submit(self, numbers: range) -> "Future[Batch]":
        return self._threads.submit(self._have_run, numbers)

    def __enter__(self) -> "Crew":
        return self

    def __exit__(self, *exception: object) -> None:
        with self._hiring:
            self._is_closed = True
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(OSError), process:  # closes its pipes and waits for it
                pass

    def _hire(self) -> "subprocess.Popen[bytes]":
        # The worker must find the ticksim that this process found. Idle BLAS threads would only cost it time.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-P", "-m", "ticksim.tools.sweep.worker"]
        with self._hiring:
            if self._is_closed:
                raise TicksimError("the sweep has ended")
            process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                start_new_session=True,
            )
            self._processes.append(process)
        return process

    def _have_run(self, numbers: range) -> Batch:
        process = self._idle.get()
        try:
            for _ in range(_ATTEMPTS):
                assert process.stdin and process.stdout
                try:
                    pickle.dump((self._plan, numbers), process.stdin)
                    process.stdin.flush()
                    answer: Batch | Exception = pickle.load(process.stdout)
                except (OSError, EOFError, pickle.UnpicklingError):
                    process = self._hire()
                    continue
                if isinstance(answer, Exception):
                    raise answer
                return answer
        finally:
            self._idle.put(process)
        raise TicksimError(f"{_ATTEMPTS} workers died at run {numbers.start + 1:,}; are they out of memory?")
