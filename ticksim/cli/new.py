"""ticksim new"""

import os
from pathlib import Path
from typing import Annotated

import typer

from ticksim.cli.common import say
from ticksim.errors import InputError
from ticksim.wording import command_line

_HOW_TO_FIRE = """
# To set the build off, click a button or a lever. 'ticksim inspect' lists them with their positions.
# [[uses]]
# at = [0, 64, 0]
# tick = 1
"""


def new(
    source: Annotated[
        str, typer.Argument(metavar="[SCENE]", help="A bundled scene, a scene file or a schematic.")
    ] = "water_cannon",
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="The .toml file to write; named after SCENE if left out."),
    ] = None,
) -> None:
    """Write a scene file to start from."""
    from ticksim.files import read_text, write_text
    from ticksim.scene.loading import find_scene, load
    from ticksim.scene.saving import to_toml

    original = find_scene(source)
    target = file or Path()
    if target.is_dir():
        target /= f"{original.stem}.toml"
    elif target.suffix.lower() != ".toml":
        target = target.with_name(f"{target.name}.toml")
    if os.path.lexists(target):
        raise InputError(
            f"{target} exists already; give another name, as in: {command_line('new', source, 'mine.toml')}"
        )
    scene = load(source)
    if original != Path(source):
        text = read_text(original)  # a bundled scene keeps its comments
    else:
        text = to_toml(scene, target.parent) + (_HOW_TO_FIRE if scene.schematics and not scene.uses else "")
    write_text(target, text)
    say(f"Wrote {target}, for game {scene.game}. Try: {command_line('run', target)}")
