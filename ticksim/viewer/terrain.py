"""The blocks of a run at any of its ticks: one grid, and the changes that take it forwards and back."""

from collections.abc import Callable

import numpy as np

from ticksim.game.blocks import BlockState, Cell
from ticksim.game.catalogue import Game
from ticksim.viewer.growing import Growing
from ticksim.viewer.steps import Integers, Opening

_CHANGE = np.dtype([("place", "i8"), ("old", "u2"), ("new", "u2")])
_SECTION = 16**3


class Terrain:
    def __init__(self, game: Game, opening: Opening) -> None:
        self._game = game
        self.palette = [game.air]
        self._numbers = {game.air.text: 0}
        renumbered = np.array([self._number(text) for text in opening.palette], np.uint16)
        self.sections: dict[Cell, int] = {
            (x >> 4, y >> 4, z >> 4): index for index, (x, y, z) in enumerate(opening.corners.tolist())
        }
        self.cells = Growing(renumbered[opening.cells])  # as shown: [section, y, z, x]
        self.revision = 0
        self.revisions = Growing(np.zeros(len(self.sections), np.int64))  # when each section last changed
        self._latest = Growing(self.cells.rows)
        self._changes = Growing(np.zeros(0, _CHANGE))
        self._changes_before = [0]  # by tick
        self._applied = 0
        self._put_back = np.zeros(0, _CHANGE)

    @property
    def bytes_added(self) -> int:
        return self._changes.rows.nbytes

    def record(self, cells: list[Cell], states: list[str]) -> None:
        """Add the changes of the next frame."""
        if cells:
            changes = np.zeros(len(cells), _CHANGE)
            changes["place"] = self._places(np.array(cells))
            changes["new"] = [self._number(text) for text in states]
            latest = self._latest.rows.reshape(-1)
            changes["old"] = latest[changes["place"]]
            latest[changes["place"]] = changes["new"]
            self._changes.extend(changes)
        self._changes_before.append(len(self._changes.rows))

    def seek(self, tick: int, unchanged: Integers) -> None:
        """Show frame `tick`, but for the cells `unchanged`, which stay as they were before it."""
        self._write(self._put_back["place"], self._put_back["new"])
        first, last = self._changes_before[tick : tick + 2]
        # Where an assignment names a place twice, NumPy keeps the last value.
        forwards, backwards = (
            self._changes.rows[self._applied : last],
            self._changes.rows[last : self._applied],
        )
        self._write(forwards["place"], forwards["new"])
        self._write(backwards["place"][::-1], backwards["old"][::-1])
        self._applied = last
        own = self._changes.rows[first:last]
        self._put_back = own[np.isin(own["place"], self._places(unchanged))] if len(unchanged) else own[:0]
        self._write(self._put_back["place"], self._put_back["old"])

    def block(self, cell: Cell) -> BlockState:
        x, y, z = cell
        section = self.sections.get((x >> 4, y >> 4, z >> 4))
        return self.palette[0 if section is None else self.cells.rows[section, y & 15, z & 15, x & 15]]

    def find(self, wanted: Callable[[BlockState], bool], most: int) -> list[Cell]:
        marked = np.array(list(map(wanted, self.palette)))
        found: list[Cell] = []
        for (cx, cy, cz), cells in zip(self.sections, self.cells.rows, strict=True) if marked.any() else ():
            if len(found) < most:
                found += [
                    (cx * 16 + x, cy * 16 + y, cz * 16 + z) for y, z, x in np.argwhere(marked[cells]).tolist()
                ]
        return sorted(found[:most])

    def extremes(self) -> Integers:
        """The lowest and the highest cell of the box around the blocks of each section."""
        cells, corners = self.cells.rows, np.array(list(self.sections), np.int64).reshape(-1, 3) * 16
        floors = np.asarray(cells.any(axis=1))
        filled = np.stack([floors.any(axis=1), cells.any(axis=(2, 3)), floors.any(axis=2)], axis=1)
        ends = np.stack([corners + filled.argmax(axis=2), corners + 15 - filled[..., ::-1].argmax(axis=2)])
        return np.array(ends[:, filled.any(axis=(1, 2))].reshape(-1, 3))

    def _write(self, places: Integers, states: Integers) -> None:
        if len(places):
            self.cells.rows.reshape(-1)[places] = states
            self.revision += 1
            self.revisions.rows[places // _SECTION] = self.revision

    def _number(self, text: str) -> int:
        if text not in self._numbers:
            state = self._game.state(text)
            self._numbers[text] = 0 if state.air else len(self.palette)
            self.palette += [] if state.air else [state]
        return self._numbers[text]

    def _places(self, cells: Integers) -> Integers:
        """Where `cells` lie in the flattened grid, which grows to hold them."""
        keys = zip(*(cells >> 4).T.tolist(), strict=True)
        sections = np.array([self.sections.setdefault(key, len(self.sections)) for key in keys])
        if added := len(self.sections) - len(self.cells.rows):
            for grid in (self.cells, self._latest):
                grid.extend(np.zeros((added, 16, 16, 16), np.uint16))
            self.revisions.extend(np.zeros(added, np.int64))
        x, y, z = (cells & 15).T
        places: Integers = sections * _SECTION + y * 256 + z * 16 + x
        return places
