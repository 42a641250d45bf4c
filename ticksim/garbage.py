"""Keeping Python's garbage collector out of work that makes no cycles."""

import gc
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def uncollected(make: Callable[[], T]) -> T:
    """A frame is thousands of small lists, which the collector would search again and again."""
    if not gc.isenabled():
        return make()
    gc.disable()
    try:
        return make()
    finally:
        gc.enable()
