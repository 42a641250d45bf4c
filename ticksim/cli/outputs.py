"""Keeping a command's output off the files that users have made."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ticksim.errors import InputError
from ticksim.scene.decoding import decode_scene
from ticksim.scene.loading import files_of, read_document
from ticksim.schematics.reading import SUFFIXES

_KINDS = {".toml": "a scene", ".mcfunction": "commands"} | dict.fromkeys(SUFFIXES, "a schematic")


def refuse_overwriting(source: str | None, outputs: list[Path | None], writes: Collection[str] = ()) -> None:
    """No output may take the place of a file that `source` uses, of another output, or of any scene or build.

    `writes` are the suffixes of such files that the command is there to write.
    """
    chosen = list(filter(None, outputs))
    inputs = files_of(source) if source and any(map(Path.is_file, chosen)) else []
    taken = {file.resolve() for file in inputs}
    for output in chosen:
        if output.resolve() in taken:
            raise InputError(f"{output}: this run already uses that file; choose another name")
        taken.add(output.resolve())
        if output.suffix.lower() not in writes and (kind := _kind_of(output)):
            raise InputError(f"{output}: that is a name for {kind}, not for this output; choose another")


def _kind_of(path: Path) -> str | None:
    if path.suffix.lower() == ".json" and path.is_file():
        with suppress(InputError):
            decode_scene(read_document(path))
            return "a scene"
    return _KINDS.get(path.suffix.lower())
