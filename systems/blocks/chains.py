"""The order in which updates are delivered when one causes others."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from ticksim.errors import NotSimulatedError

Target = TypeVar("Target")
Detail = TypeVar("Detail")

MOST_SENDINGS = 1_000_000
_SHALLOW = 25  # nested sendings that Python's usual recursion limit has room for
_DEEPEST = 50_000
_CALLS_PER_SENDING = 12


class AtOnce:
    """Every update is delivered in the middle of whatever sent it."""

    def __init__(self) -> None:
        self._depth = 0

    def send(
        self, deliver: Callable[[Target, Detail], None], targets: Iterable[Target], detail: Detail
    ) -> None:
        depth = self._depth
        if depth == _SHALLOW:
            # Calls from Python to Python take no C stack, so a high limit is safe.
            usual_limit = sys.getrecursionlimit()
            sys.setrecursionlimit(usual_limit + _DEEPEST * _CALLS_PER_SENDING)
        elif depth == _DEEPEST:
            raise NotSimulatedError(
                f"block updates around {next(iter(targets))} set each other off without end, "
                "which crashes this version of the game"
            )
        self._depth = depth + 1
        try:
            for target in targets:
                deliver(target, detail)
        finally:
            self._depth = depth
            if depth == _SHALLOW:
                sys.setrecursionlimit(usual_limit)


class HeldBack:
    """Updates that a block sends while it reacts to one wait until its reaction is over."""

    def __init__(self) -> None:
        self._held: list[tuple[Callable[[Any, Any], None], Iterator[Any], Any]] | None = None
        self._sendings = 0

    def send(
        self, deliver: Callable[[Target, Detail], None], targets: Iterable[Target], detail: Detail
    ) -> None:
        if self._held is not None:
            self._sendings += 1
            if self._sendings <= MOST_SENDINGS:
                self._held.append((deliver, iter(targets), detail))
            return
        held = self._held = []
        self._sendings = 1
        unfinished = [(deliver, iter(targets), detail)]
        try:
            while unfinished:
                deliver, remaining, detail = unfinished[-1]
                for target in remaining:
                    deliver(target, detail)
                    if held:
                        unfinished.extend(reversed(held))
                        held.clear()
                        break
                else:
                    unfinished.pop()
        finally:
            self._held = None
