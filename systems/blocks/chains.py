"""The order in which updates are delivered when one causes others."""

import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar

from ticksim.errors import NotSimulatedError

Target = TypeVar("Target")
Detail = TypeVar("Detail")
Deliver: TypeAlias = Callable[[Iterator[Target], Detail], None]

MOST_SENDINGS = 1_000_000
_SHALLOW = 25  # nested sendings that Python's usual recursion limit has room for
_DEEPEST = 50_000
_CALLS_PER_SENDING = 12


class Chain:
    """`deliver` serves its targets in turn. It returns early if a sending is `held`, and is called again."""

    def __init__(self) -> None:
        self.held: list[tuple[Deliver[Any, Any], Iterator[Any], Any]] = []

    def send(self, deliver: Deliver[Target, Detail], targets: Iterator[Target], detail: Detail) -> None:
        raise NotImplementedError


class AtOnce(Chain):
    """Every update is delivered in the middle of whatever sent it."""

    def __init__(self) -> None:
        super().__init__()
        self._depth = 0

    def send(self, deliver: Deliver[Target, Detail], targets: Iterator[Target], detail: Detail) -> None:
        depth = self._depth
        if depth == _SHALLOW:
            # Calls from Python to Python take no C stack, so a high limit is safe.
            usual_limit = sys.getrecursionlimit()
            sys.setrecursionlimit(usual_limit + _DEEPEST * _CALLS_PER_SENDING)
        elif depth == _DEEPEST:
            raise NotSimulatedError(
                f"block updates around {next(targets)} set each other off without end, "
                "which crashes this version of the game"
            )
        self._depth = depth + 1
        try:
            deliver(targets, detail)
        finally:
            self._depth = depth
            if depth == _SHALLOW:
                sys.setrecursionlimit(usual_limit)


class HeldBack(Chain):
    """Updates that a block sends while it reacts to one wait until its reaction is over."""

    def __init__(self) -> None:
        super().__init__()
        self._sendings = 0  # in the chain that is running

    def send(self, deliver: Deliver[Target, Detail], targets: Iterator[Target], detail: Detail) -> None:
        held = self.held
        self._sendings += 1
        if self._sendings > 1:
            if self._sendings <= MOST_SENDINGS:
                held.append((deliver, targets, detail))
            return
        unfinished = [(deliver, targets, detail)]
        try:
            while unfinished:
                deliver, targets, detail = unfinished[-1]
                deliver(targets, detail)
                if held:
                    unfinished += reversed(held)
                    held.clear()
                else:
                    unfinished.pop()
        finally:
            self._sendings = 0
            held.clear()
