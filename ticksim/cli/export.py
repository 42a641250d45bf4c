"""ticksim export"""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ticksim.cli.common import GameOption, SceneArgument, note, say


def export(
    scene: SceneArgument,
    game: GameOption = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write this .mcfunction file.")
    ] = None,
) -> None:
    """Write a scene as /fill, /setblock and /summon commands, and say what they cannot express."""
    from ticksim.errors import InputError
    from ticksim.files import replacing
    from ticksim.scene.exporting import Export
    from ticksim.scene.loading import find_scene, load

    commands = Export(load(scene, game=game))
    if output:
        if output.exists() and output.samefile(find_scene(scene)):
            raise InputError(f"{output}: that would overwrite the scene itself")
        with replacing(output) as file:
            file.writelines(f"{line}\n".encode() for line in commands.lines())
    else:
        lines = commands.lines()
        while batch := list(islice(lines, 1000)):
            say("\n".join(batch))
    for remark in commands.remarks:
        note(f"not expressed: {remark}")
