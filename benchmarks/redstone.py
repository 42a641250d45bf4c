"""Ticks a second of redstone machines: python benchmarks/redstone.py [SCENE...]

Without arguments it times the bundled cannons and three machines that never rest.
"""

import sys
from pathlib import Path
from time import process_time

from ticksim import Simulation, load
from ticksim.game.versions import VERSIONS
from ticksim.scene.model import Fill, Scene

REPEATS = 5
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


def ticks_per_second(scene: Scene) -> float:
    times = []
    for _ in range(REPEATS):
        sim = Simulation(scene)
        start = process_time()
        sim.run()
        times.append(process_time() - start)
    return scene.ticks / max(min(times), 1e-6)


def main(paths: list[str]) -> None:
    print(f"{'ticks a second':<28}" + "".join(f"{game:>10}" for game in VERSIONS))
    scenes = {
        Path(path).stem: [load(path, game=game) for game in VERSIONS]
        for path in paths or ["dispenser_cannon", "piston_aligned_shot"]
    }
    for machine in [] if paths else [flickering_dust, shuttling_slime, flood_and_ebb]:
        scenes[machine.__name__] = [machine(game) for game in VERSIONS]
    for name, versions in scenes.items():
        print(f"{name:<28}" + "".join(f"{ticks_per_second(scene):>10,.0f}" for scene in versions))


if __name__ == "__main__":
    main(sys.argv[1:])
