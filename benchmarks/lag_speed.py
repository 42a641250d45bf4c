"""How long lag, explain and blast take, beside a plain run of the same scene. Times are of the processor."""

import time

from lag_fit import BENCH, chamber

from ticksim import Simulation, load
from ticksim.cli.common import print_table
from ticksim.tools.blast import blast
from ticksim.tools.explain import explain
from ticksim.tools.lag import map_stacks, plan_acceleration, predict


def milliseconds(function, *arguments, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return f"{1000 * min(times):,.0f}"


def main():
    rows = []
    for name in ("small_cannon", "single_stack_5120", "two_stacks_1280_1280", "flight_5000", "chain_4096"):
        scene = load(BENCH / f"{name}.json")
        run = milliseconds(lambda scene: Simulation(scene).run(), scene)
        rows.append((name, run, milliseconds(predict, scene), milliseconds(explain, scene, scene.watch[0])))
    headings = "scene", "run, ms", "lag, ms", "explain, ms"
    print_table(headings, rows, headings[1:])
    stacks = chamber("1.16.5", 1, 1)
    print(f"\nA heat map from 0 to 640: {milliseconds(map_stacks, stacks, 'first', 'second', repeats=1)} ms")
    print(f"A plan for 100,000 TNT: {milliseconds(plan_acceleration, 60_000, 0.6, 4)} ms")
    print(f"blast tnt: {milliseconds(blast, 'tnt')} ms")


if __name__ == "__main__":
    main()
