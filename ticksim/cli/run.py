"""ticksim run"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ticksim.cli.common import (
    GameOption,
    JsonOption,
    SceneArgument,
    SeedOption,
    StaticOption,
    TicksOption,
    UseOption,
    load_scene,
    print_json,
    progress,
    refuse_overwriting,
)

if TYPE_CHECKING:
    from ticksim.scene.model import Scene
    from ticksim.tools.summary import Summary


def run(
    source: SceneArgument,
    game: GameOption = None,
    seed: SeedOption = None,
    ticks: TicksOption = None,
    use: UseOption = None,
    static: StaticOption = None,
    follow: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="List this entity tick by tick. It may be repeated."),
    ] = None,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Record every frame in a .jsonl or .jsonl.gz file.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write trajectories for a spreadsheet.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Run a scene and say what happened."""
    from ticksim.cli.run_report import print_summary
    from ticksim.files import naming
    from ticksim.scene.expectations import known_name

    scene = load_scene(source, game, seed, ticks, use, static)
    with naming("--follow"):
        followed = [known_name(name, scene.names) for name in follow or ()]
    refuse_overwriting(source, [trace, csv], scene)
    summary = _simulate(source, scene, followed, trace, csv)
    if json:
        print_json(summary)
    else:
        print_summary(source, scene, summary)


def _simulate(source: str, scene: Scene, follow: list[str], trace: Path | None, csv: Path | None) -> Summary:
    from ticksim.files import naming
    from ticksim.simulation import Simulation
    from ticksim.tools.summary import Summariser
    from ticksim.traces.trajectories import write_trajectories
    from ticksim.traces.writing import recording

    with naming(source):
        simulation = Simulation(scene)
    summariser = Summariser(simulation, follow)

    def observed_ticks() -> Iterator[int]:
        with naming(source):
            for tick in simulation.ticks():
                summariser.observe()
                if record:
                    record()
                advance(1)
                yield tick

    recorder = recording(simulation, trace, Path(source).stem) if trace else nullcontext()
    with recorder as record, progress("Running", scene.ticks + 1) as advance:
        if csv:
            write_trajectories((simulation.frame() for _ in observed_ticks()), csv, scene.names)
        else:
            deque(observed_ticks(), maxlen=0)
    return summariser.summary()
