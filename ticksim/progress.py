"""How long work tells its caller that it is getting on."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeAlias

Advance: TypeAlias = Callable[[int], None]  # called with each amount done
Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Advance]]  # from a label and a total


def unheeded(amount: int) -> None:
    """The Advance of a caller who does not care."""


def silently(label: str, total: int) -> AbstractContextManager[Advance]:
    return nullcontext(unheeded)
