"""Ticks a second of redstone machines: python benchmarks/redstone.py [SCENE...]

Without arguments it times the bundled cannons, three machines that never rest, and a hundred TNT that go off
in blocks with behaviour.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time

from ticksim import Simulation, load
from ticksim.errors import InputError
from ticksim.game.versions import VERSIONS
from ticksim.scene.model import Fill, Rules, Scene, Spawn

REPEATS = 3
TICKS = 1000


def observer_clock(z: int) -> list[Fill]:
    """Two observers that watch each other; the output is at (0, 64, z)."""
    return [
        Fill("observer[facing=west]", at=(-1, 64, z)),
        Fill("observer[facing=east]", at=(-2, 64, z), tick=1),
    ]


def flickering_dust(game: str) -> Scene:
    floor = Fill("stone", from_=(0, 63, 0), to=(14, 63, 0))
    dust = Fill("redstone_wire[east=side,west=side]", from_=(0, 64, 0), to=(14, 64, 0))
    return Scene(game=game, ticks=TICKS, blocks=[floor, dust, *observer_clock(0)])


def shuttling_slime(game: str) -> Scene:
    piston = Fill("sticky_piston[facing=east]", at=(0, 64, 0))
    slime = Fill("slime_block", from_=(1, 64, 0), to=(3, 65, 1))
    return Scene(game=game, ticks=TICKS, blocks=[piston, slime, *observer_clock(0)])


def flood_and_ebb(game: str) -> Scene:
    floor = Fill("stone", from_=(-9, 63, -9), to=(9, 63, 9))
    tides = [
        Fill("air" if tick % 100 > 1 else "water", at=(0, 64, 0), tick=tick) for tick in range(1, TICKS, 50)
    ]
    return Scene(game=game, ticks=TICKS, blocks=[floor, *tides])


def barrage(ground: str, cover: str, game: str) -> Scene:
    layers = [("bedrock", 54, 54), (ground, 55, 63), (cover, 64, 64)]
    blocks = [Fill(block, from_=(-8, low, -8), to=(80, high, 80)) for block, low, high in layers]
    shells = [Spawn("tnt", (n % 10 * 8.0, 62.0, n // 10 * 8.0), fuse=1 + n % 40) for n in range(100)]
    return Scene(game=game, ticks=150, blocks=blocks, entities=shells, rules=Rules(do_tile_drops=False))


MACHINES: dict[str, Callable[[str], Scene]] = {
    "flickering dust": flickering_dust,
    "shuttling slime": shuttling_slime,
    "flood and ebb": flood_and_ebb,
    "barrage in dirt": partial(barrage, "dirt", "air"),
    "barrage in sand": partial(barrage, "sand", "air"),
    "barrage under water": partial(barrage, "dirt", "water"),
    "barrage under dust": partial(barrage, "dirt", "redstone_wire"),
}


def ticks_per_second(scene: Scene) -> float:
    times = []
    for _ in range(REPEATS):
        sim = Simulation(scene)
        start = process_time()
        sim.run()
        times.append(process_time() - start)
    return scene.ticks / max(min(times), 1e-6)


def figure(make_scene: Callable[[str], Scene], game: str) -> str:
    try:
        return f"{ticks_per_second(make_scene(game)):,.0f}"
    except InputError:  # a build with blocks that this version lacks
        return "-"


def from_file(path: str) -> Callable[[str], Scene]:
    load(path)  # a mistyped name is an error, not a row of dashes
    return lambda game: load(path, game=game)


def main(paths: list[str]) -> None:
    rows = {Path(path).stem: from_file(path) for path in paths or ["dispenser_cannon", "piston_aligned_shot"]}
    print(f"{'ticks a second':<28}" + "".join(f"{game:>10}" for game in VERSIONS))
    for name, make_scene in (rows if paths else rows | MACHINES).items():
        print(f"{name:<28}" + "".join(f"{figure(make_scene, game):>10}" for game in VERSIONS))


if __name__ == "__main__":
    main(sys.argv[1:])
