"""ticksim aim"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ticksim.cli.common import (
    JsonOption,
    note,
    print_json,
    print_table,
    progress,
    say,
)
from ticksim.cli.scene_options import SceneOptions, with_scene_options
from ticksim.errors import InputError
from ticksim.wording import command_line

if TYPE_CHECKING:
    from ticksim.tools.aim import Shot


@with_scene_options
def aim(
    options: SceneOptions,
    source: Annotated[
        str, typer.Argument(metavar="CANNON", help="A scene, or a pearl calculator's .json settings file.")
    ],
    target: Annotated[tuple[float, float], typer.Option(metavar="X Z", help="Where the shot should go.")],
    max_tnt: Annotated[int | None, typer.Option(metavar="N", help="At most N TNT in each stack.")] = None,
    max_ticks: Annotated[int, typer.Option(metavar="N", help="Arrive by this tick.")] = 10_000,
    min_height: Annotated[
        float | None, typer.Option(metavar="Y", help="Arrive no lower; the world's bottom if left out.")
    ] = None,
    max_height: Annotated[float | None, typer.Option(metavar="Y", help="Arrive no higher.")] = None,
    max_miss: Annotated[
        float | None, typer.Option(metavar="BLOCKS", help="50 if ranked by miss, otherwise 5.")
    ] = None,
    rank: Annotated[Literal["miss", "tnt", "lag"], typer.Option(help="What makes a shot better.")] = "miss",
    top: Annotated[int, typer.Option(metavar="N", help="List this many shots.")] = 5,
    projectile: Annotated[str | None, typer.Option(metavar="NAME", help="The entity that is shot.")] = None,
    stack: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Change this stack only. It may be repeated.")
    ] = None,
    at: Annotated[
        tuple[float, float] | None, typer.Option(metavar="X Z", help="Where a settings file's cannon stands.")
    ] = None,
    pick: Annotated[
        str | None, typer.Option(metavar="NAME", help="One of a settings file's cannons, by name or number.")
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the best shot as a scene.")] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the shots: .png, .svg or .pdf.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Find how many TNT in each stack send a projectile to a target."""
    from ticksim.cli.outputs import refuse_overwriting
    from ticksim.tools import aim as tool
    from ticksim.tools.plotting import check_plot

    if options.ticks is not None:
        raise InputError("a shot runs until it arrives, so aim takes --max-ticks in place of --ticks")
    refuse_overwriting(source, [save, plot], writes=[".toml", ".json"])
    if plot:
        check_plot(plot)
    shots = tool.aim(
        options.load(source) if options.given(but="game") else source,  # which may be a settings file
        target,
        max_tnt=max_tnt,
        max_ticks=max_ticks,
        min_height=min_height,
        max_height=max_height,
        max_miss=max_miss,
        rank=rank,
        top=top,
        game=options.game,
        projectile=projectile,
        stacks=stack or (),
        at=at,
        pick=pick,
        progress=progress,
    )
    if save:
        shots[0].save(save)
    if plot:
        tool.plot_shots(shots, target, plot)
    if json:
        print_json([shot.as_json() for shot in shots])
    else:
        _print_shots(shots, rank)
    if not shots[0].is_exhaustive:
        note(
            "There were too many counts to try them all, so a better shot may exist; --max-tnt narrows them."
        )
    if save and not json:
        say(f"\nReplay the best with: {command_line('run', save)}")


def _print_shots(shots: list[Shot], rank: str) -> None:
    say(f"Shots of {shots[0].projectile!r}, simulated in game {shots[0].scene.game}, best first by {rank}:\n")
    numbers = ["tick", "x", "y", "z", "miss", *["lag"] * (rank == "lag")]
    rows = [
        [
            *shot.counts.values(),
            shot.direction,
            shot.tick,
            *(f"{value:z.3f}" for value in (*shot.pos, shot.miss)),
            *([] if shot.lag is None else [f"{shot.lag:.3f} s"]),
        ]
        for shot in shots
    ]
    print_table([*shots[0].counts, "direction", *numbers], rows, right=[*shots[0].counts, *numbers])
