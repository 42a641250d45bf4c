"""A scene's running totals, so that the entry that passes a limit is the one named."""

import math
from itertools import product

from ticksim import limits
from ticksim.game.catalogue import Game
from ticksim.limits import require_at_most
from ticksim.scene.entries import check_fill, check_spawn
from ticksim.scene.model import Fill, Spawn

_SECTIONS = "sections of 16x16x16 with blocks in them"


class Budget:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._entities = self._blocks = self._late_blocks = 0
        self._sections: set[tuple[int, ...]] = set()

    def admit_spawn(self, spawn: Spawn) -> None:
        check_spawn(spawn, self.game)
        self._entities += spawn.count
        require_at_most("entities", self._entities, limits.ENTITIES)

    def admit_fill(self, fill: Fill) -> None:
        check_fill(fill, self.game)
        (x0, y0, z0), (x1, y1, z1) = fill.corners
        volume = (x1 - x0 + 1) * (y1 - y0 + 1) * (z1 - z0 + 1)
        self._blocks += volume
        require_at_most("blocks", self._blocks, limits.BLOCKS)
        if fill.tick:
            self._late_blocks += volume
            require_at_most("blocks placed after tick 0", self._late_blocks, limits.LATE_BLOCKS)
        if volume == 1:
            self._sections.add((x0 >> 4, y0 >> 4, z0 >> 4))
        else:
            spans = [range(low >> 4, (high >> 4) + 1) for low, high in ((x0, x1), (y0, y1), (z0, z1))]
            require_at_most(_SECTIONS, math.prod(map(len, spans)), limits.SECTIONS)
            self._sections.update(product(*spans))
        require_at_most(_SECTIONS, len(self._sections), limits.SECTIONS)
