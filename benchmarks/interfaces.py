"""Times each way of calling ticksim, on small and large scenes: python benchmarks/interfaces.py"""

import contextlib
import io
import random
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from ticksim.cli import main
from ticksim.cli.common import print_table
from ticksim.scene.loading import load
from ticksim.scene.model import Expect, Fill, Rules, Scene, Spawn
from ticksim.simulation import Simulation
from ticksim.traces.writing import write_trace

MOST_REPEATS, ENOUGH_SECONDS = 5, 0.3


def best(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> str:
    """The least of several times, in milliseconds."""
    times: list[float] = []
    while len(times) < MOST_REPEATS and sum(times) < ENOUGH_SECONDS:
        start = clock()
        work()
        times.append(clock() - start)
    return f"{1000 * min(times):,.1f}"


def scenes() -> dict[str, Scene]:
    draw = random.Random(1).uniform
    rain = [
        Spawn(
            "tnt",
            (draw(0, 400), draw(70, 120), draw(0, 400)),
            (draw(-1, 1), 0, draw(-1, 1)),
            fuse=40 + i % 40,
        )
        for i in range(2000)
    ]
    ground = Fill("dirt", from_=(0, 58, 0), to=(399, 63, 399))
    mountain = Fill("stone", from_=(0, 0, 0), to=(399, 62, 399))
    lone = Spawn("tnt", (200.5, 64.0, 200.5), name="shot", fuse=30_000)
    stack = Spawn("tnt", (200.5, 80.0, 200.5), (0.3, 0.1, 0.2), name="stack", count=5000)
    keys = {"rules": Rules(do_tile_drops=False), "expect": [Expect(intact=((0, 58, 0), (1, 58, 1)))]}
    return {
        "water_cannon": load("water_cannon"),
        "2,000 TNT": Scene(ticks=80, blocks=[ground], entities=rain, **keys),
        "stack of 5,000": Scene(ticks=40, blocks=[ground], entities=[stack], **keys),
        "10 M blocks": Scene(ticks=20, blocks=[mountain], entities=[lone], **keys),
        "20,000 ticks": Scene(ticks=20_000, blocks=[ground], entities=[lone], **keys),
    }


def command(*words: object) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        if main([str(word) for word in words]) == 2:
            sys.exit(f"{words} failed")


def step_through(scene: Scene) -> None:
    simulation = Simulation(scene)
    for _ in range(scene.ticks):
        simulation.step()


def serialising_alone(scene: Scene) -> str:
    """What msgspec takes for frames that are already dicts: the yardstick for what a trace adds to a run."""
    seconds = 0.0
    for frame in Simulation(scene).frames():
        start = time.perf_counter()
        msgspec.json.encode(frame)
        seconds += time.perf_counter() - start
    return f"{1000 * seconds:,.1f}"


def timings(scene: Scene, folder: Path) -> dict[str, str]:
    file, trace = folder / "scene.json", folder / "trace.jsonl"
    file.write_bytes(msgspec.json.encode(scene))
    Simulation(scene).run()  # loads or compiles the kernels
    work = {
        "load": lambda: load(file),
        "Simulation(...)": lambda: Simulation(scene),
        "  + run()": lambda: Simulation(scene).run(),
        "  + step()": lambda: step_through(scene),
        "  + frames()": lambda: deque(Simulation(scene).frames(), maxlen=0),
        "  + write_trace": lambda: write_trace(Simulation(scene), trace),
        "ticksim run": lambda: command("run", file),
        "ticksim run --trace": lambda: command("run", file, "--trace", trace),
        "ticksim run --trace .gz": lambda: command("run", file, "--trace", f"{trace}.gz"),
        "ticksim run --csv": lambda: command("run", file, "--csv", folder / "rows.csv"),
        "ticksim test": lambda: command("test", file),
        "ticksim test --update": lambda: command("test", file, "--update"),
        "ticksim test, golden": lambda: command("test", file),
        "ticksim diff, traces": lambda: command("diff", trace, trace),
        "ticksim diff, seeds": lambda: command("diff", file, "--seed", 1),
    }
    return {name: best(each) for name, each in work.items()} | {"serialising alone": serialising_alone(scene)}


def whole_process(*words: str) -> str:
    call = partial(subprocess.run, [sys.executable, "-m", "ticksim", *words], check=True, capture_output=True)
    call()  # so that its files are in the system's cache
    return best(call, time.perf_counter)


if __name__ == "__main__":
    columns = {}
    for title, scene in scenes().items():
        with tempfile.TemporaryDirectory() as folder:
            columns[title] = timings(scene, Path(folder))
    rows = [[name, *(column[name] for column in columns.values())] for name in columns["water_cannon"]]
    print_table(["CPU ms, in process", *columns], rows, right=columns)
    print()
    commands = ["--help"], ["scenes"], ["run", "water_cannon"], ["test", "water_cannon"]
    print_table(
        ["whole process", "ms"], [(" ".join(words), whole_process(*words)) for words in commands], ["ms"]
    )
