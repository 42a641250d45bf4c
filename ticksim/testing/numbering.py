"""Names such as `tnt:3` for the entities that have no entry in the scene, in order of appearance."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ticksim.scene.model import Vec

_COLUMNS = ("serial", "count", "type", "pos")


class Numbering:
    """Numbers the entities of some types. Call `observe` with every frame that has a new entity."""

    def __init__(self, types: Collection[str]) -> None:
        self.types = types
        self.serials: dict[str, int] = {}  # by name
        self.names: dict[int, str] = {}  # by serial
        self.starts: dict[str, Vec] = {}  # where each was first seen
        self._counts: Counter[str] = Counter()
        self._last_serial = 0

    def observe(self, rows: NDArray[Any], words: Sequence[str]) -> None:
        """`rows` are a frame's entities, in the order in which they entered the world."""
        is_new = (rows["serial"] > self._last_serial) & (rows["id"] < 0) & (rows["name"] == 0)
        new = rows[is_new & np.isin(rows["type"], [words.index(one) for one in self.types if one in words])]
        for first, count, word, pos in zip(*(new[key].tolist() for key in _COLUMNS), strict=True):
            for serial in range(first, first + count):
                self._counts[words[word]] += 1
                name = f"{words[word]}:{self._counts[words[word]]}"
                self.serials[name], self.names[serial], self.starts[name] = serial, name, tuple(pos)
                self._last_serial = serial

    def absence(self, name: str) -> str:
        """Why there is no entity of this type and number."""
        kind = name.partition(":")[0]
        return f"{name} does not appear: the run makes {self._counts[kind]:,} {kind}"
