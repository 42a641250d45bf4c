"""Small worlds for the tests of block systems."""

import pytest

from ticksim.game.versions import VERSIONS
from ticksim.scene.model import Fill, Rules, Scene
from ticksim.simulation import Simulation

GAMES = list(VERSIONS)
every_game = pytest.mark.parametrize("game", GAMES)
LEVER = "lever[face=floor]"
FLOOR = Fill("stone", from_=(-12, 63, -12), to=(12, 63, 12))


def rig(blocks, game="26.1", floor=FLOOR, **keys):
    """A simulation of `{cell: state}` or `{cell: (state, items)}` on a stone floor whose top is y = 64."""
    fills = [
        Fill(block, at=cell) if isinstance(block, str) else Fill(block[0], at=cell, items=block[1])
        for cell, block in blocks.items()
    ]
    keys.setdefault("rules", Rules(do_tile_drops=False))
    return Simulation(Scene(game=game, ticks=10_000, blocks=[floor, *fills] if floor else fills, **keys))


def row(*states, y=64, z=0):
    """Blocks in a line toward the east, from x = 0."""
    return {(x, y, z): state for x, state in enumerate(states)}


def wait(sim, ticks):
    for _ in range(ticks):
        sim.step()


def value(sim, cell, key):
    return sim.block(cell).properties[key]


def is_on(sim, cell, key="powered"):
    return value(sim, cell, key) == "true"


def flips(sim, cell, key, ticks):
    """The ticks, among the next ones, in which a property changes."""
    found = []
    for _ in range(ticks):
        before = value(sim, cell, key)
        sim.step()
        if value(sim, cell, key) != before:
            found.append(sim.tick)
    return found
