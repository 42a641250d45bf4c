"""An array that is cheap to append to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Growing:
    def __init__(self, first: NDArray[Any]) -> None:
        self._room = first.copy()
        self.rows = self._room[:]

    def extend(self, more: NDArray[Any]) -> None:
        used, needed = len(self.rows), len(self.rows) + len(more)
        if needed > len(self._room):
            self._room = np.zeros((needed * 3 // 2, *self._room.shape[1:]), self._room.dtype)
            self._room[:used] = self.rows
        self._room[used:needed] = more
        self.rows = self._room[:needed]
