"""The recorded benchmark scenes, beside the game's times: python benchmarks/game.py [SCENE...]

Times are medians of the ticks alone. The ratio sets ticksim's slowest version against the game's fastest.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from time import perf_counter

import ticksim
from ticksim.game.versions import VERSIONS

SCENES = Path(__file__).parent.parent / "tests" / "cases" / "bench"
RUNS = 7
TARGETS = {
    "single_stack_5120": 1000,
    "two_stacks_1280_1280": 1000,
    "single_stack_1280": 500,
    "two_stacks_256_1024": 500,
    "scattered_2000": 50,
    "flight_5000": 50,
    "craters_500": 20,
    "chain_4096": 20,
    "mobs_200": 20,
    "small_cannon": 5,
}


def milliseconds(scene: ticksim.Scene) -> float:
    simulation = ticksim.Simulation(scene)
    start = perf_counter()
    simulation.run()
    return 1000 * (perf_counter() - start)


def main(names: list[str]) -> None:
    game_times = defaultdict(list)
    with (SCENES / "times.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            game_times[row["scene"]].append(float(row["ms"]))
    print(f"| scene | game, ms | {', ms | '.join(VERSIONS)}, ms | times the game | target |")
    print("| --- |" + " ---: |" * 6)
    for name in names or TARGETS:
        scenes = (ticksim.load(SCENES / f"{name}.json", game=game) for game in VERSIONS)
        times = [median(milliseconds(scene) for _ in range(RUNS)) for scene in scenes]
        game = min(game_times[name])
        speed = game / max(times)
        verdict = f"{TARGETS[name]}{'' if speed >= TARGETS[name] else ', missed'}"
        cells = [f"`{name}`", f"{game:,.1f}", *(f"{time:.1f}" for time in times), f"{speed:,.0f}", verdict]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main(sys.argv[1:])
