"""A run as far as it has been simulated or read, with any tick at hand."""

import pickle
import weakref
from bisect import bisect_left
from tempfile import SpooledTemporaryFile

import numpy as np

from ticksim.errors import TicksimError
from ticksim.game.catalogue import get_game
from ticksim.scene.model import Scene
from ticksim.systems.blocks.survey import SWITCHES
from ticksim.testing.numbering import Numbering
from ticksim.viewer.growing import Growing
from ticksim.viewer.steps import EXPLOSION, STRIDE, Moment, Opening, Rows, Step
from ticksim.viewer.terrain import Terrain

FRAMES_IN_MEMORY = 32 << 20  # bytes; beyond this they go to a temporary file
FRAMES_ON_DISK = 4 << 30
HISTORY_IN_MEMORY = 256 << 20  # block changes, explosions and trails
_LANDMARKS_A_TICK = 32
_LANDMARK = np.dtype([("tick", "i4"), ("pos", "f8", 3)])
_MOST_SWITCHES = 30  # of each kind


class Recording:
    def __init__(self, opening: Opening, scene: Scene | None) -> None:
        self.scene = scene
        self.game = get_game(opening.game)
        self.ticks = opening.ticks
        self.ticking = opening.ticking
        self.terrain = Terrain(self.game, opening)
        self.switches = [cell for kind in SWITCHES for cell in self.terrain.find(kind, _MOST_SWITCHES)]
        self.words: list[str] = []
        self.explosions = Growing(np.zeros(0, EXPLOSION))
        self.busy_ticks = Growing(np.zeros((0, 2), np.int64))  # each with its number of explosions
        self.strides = Growing(np.zeros(0, STRIDE))
        self.lifetimes: dict[str, tuple[int, int]] = {}  # the first and the last tick of each name
        self.numbering = Numbering(("tnt", "falling_block"))  # items are too many to keep
        # Samples of where things happen, for the camera.
        self.visited = Growing(np.zeros(0, _LANDMARK))
        self.changed = Growing(np.zeros((0, 3)))
        self.finished = False
        self._shelf = SpooledTemporaryFile(FRAMES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._shelf.close)
        self._offsets = [0]

    @property
    def last_tick(self) -> int:
        """The last tick that can be shown yet."""
        return len(self._offsets) - 2

    @property
    def length(self) -> int:
        """The tick at which the timeline ends."""
        return max(self.ticks or 0, self.last_tick)

    def add(self, step: Step) -> None:
        history = (self.explosions, self.strides, self.visited, self.changed)
        in_memory = self.terrain.bytes_added + sum(part.rows.nbytes for part in history)
        if self._offsets[-1] > FRAMES_ON_DISK or in_memory > HISTORY_IN_MEMORY:
            raise TicksimError(f"The viewer has no room for more of this run than {self.last_tick} ticks.")
        try:
            self._shelf.seek(self._offsets[-1])
            pickle.dump(step.moment, self._shelf, pickle.HIGHEST_PROTOCOL)
        except OSError as error:
            raise TicksimError(f"The run does not fit in the temporary folder: {error.strerror}.") from error
        self.terrain.record(step.changed_cells, step.changed_to)
        self._offsets.append(self._shelf.tell())
        self.words += step.new_words
        self.explosions.extend(step.explosions)
        if len(step.explosions):
            self.busy_ticks.extend(np.array([(self.last_tick, len(step.explosions))]))
        self.strides.extend(step.strides)
        entities = step.moment.entities
        self.numbering.observe(entities, self.words)
        for name in map(self.words.__getitem__, set(entities["name"].tolist()) - {0}):
            self.lifetimes[name] = self.lifetimes.get(name, (self.last_tick,))[0], self.last_tick
        places = entities["pos"][:: len(entities) // _LANDMARKS_A_TICK + 1]
        landmarks = np.empty(len(places), _LANDMARK)
        landmarks["tick"], landmarks["pos"] = self.last_tick, places
        self.visited.extend(landmarks)
        if step.changed_cells:
            cells = np.array(step.changed_cells)
            self.changed.extend(np.stack([cells[0], cells.min(axis=0), cells.max(axis=0)]) + 0.5)

    def moment(self, tick: int) -> Moment:
        self._shelf.seek(self._offsets[tick])
        moment: Moment = pickle.load(self._shelf)
        return moment

    def explosions_in(self, first: int, last: int) -> Rows:
        return during(self.explosions.rows, first, last)


def during(rows: Rows, first: int, last: int) -> Rows:
    """Those of `rows`, which are in order of time, from tick `first` to tick `last`."""
    # NumPy's own search would copy the whole column first.
    return rows[bisect_left(rows["tick"], first) : bisect_left(rows["tick"], last + 1)]
