"""A process of the crew: it answers each request on its input, and ends when that is closed."""

import os
import pickle
import signal
import sys
import traceback


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows, a console's Ctrl-C reaches this process too
    import ticksim.simulation  # noqa: F401  (loaded while the parent is still busy)
    from ticksim.tools.sweep.work import run_batch

    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    try:
        while True:
            request = pickle.load(requests)
            try:
                answer: object = run_batch(*request)
            except Exception as error:
                error.add_note(traceback.format_exc())
                answer = error
            pickle.dump(answer, answers)
            answers.flush()
    except (EOFError, OSError, pickle.UnpicklingError):
        os._exit(0)  # the parent is gone, and a flush at exit would only complain


if __name__ == "__main__":
    serve()
