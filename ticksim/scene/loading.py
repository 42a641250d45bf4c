"""Scenes from files."""

import json
import os
import tomllib
from collections import Counter
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec

from ticksim.errors import InputError, did_you_mean
from ticksim.files import AnyPath, naming, read_text
from ticksim.scene.checking import checked_document
from ticksim.scene.decoding import decode_scene
from ticksim.scene.expectations import require_reachable
from ticksim.scene.model import Scene


def bundled_scenes() -> dict[str, Path]:
    folder = Path(str(files("ticksim.scenes")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def find_scene(path_or_name: AnyPath) -> Path:
    """A file of that name comes before a bundled scene."""
    path, name, bundled = Path(path_or_name), os.fspath(path_or_name), bundled_scenes()
    if os.path.exists(path) and not path.is_dir():  # noqa: PTH110 (Path.exists raises on too long a name)
        return path
    if name in bundled:
        return bundled[name]
    if os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{name}: this is a folder; name a scene in it")
    nearby = [str(sibling) for sibling in path.parent.glob("*.*")] if os.path.isdir(path.parent) else []  # noqa: PTH112
    raise InputError(
        f"{name}: there is no such file or bundled scene{did_you_mean(name, [*bundled, *nearby])}"
    )


def load(
    path_or_name: AnyPath, *, game: str | None = None, seed: int | None = None, ticks: int | None = None
) -> Scene:
    """The checked scene of a TOML or JSON file, or of a bundled name. Arguments win over the file."""
    path = find_scene(path_or_name)
    chosen = {"game": game, "seed": seed, "ticks": ticks}
    with naming(path_or_name):
        document = _read_document(path)
        scene = checked_document(
            document | {key: value for key, value in chosen.items() if value is not None}, path.parent
        )
        # Cutting a run short does not make its expectations wrong.
        own_ticks = decode_scene({"ticks": document.get("ticks", Scene().ticks)}).ticks
        require_reachable(msgspec.structs.replace(scene, ticks=max(scene.ticks, own_ticks)))
    return scene


def _read_document(path: Path) -> dict[str, Any]:
    is_json = path.suffix.lower() == ".json"
    text = read_text(path)
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats) if is_json else tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"not valid {'JSON' if is_json else 'TOML'}: {error}") from None
    except RecursionError:
        raise InputError("its lists or tables are nested too deeply") from None
    except MemoryError:
        raise InputError("there is not enough memory to read it") from None
    if not isinstance(document, dict):
        raise InputError("a scene is one JSON object, in {braces}")
    if not document:
        raise InputError("the scene is empty")
    document.pop("$schema", None)  # tells an editor where the JSON Schema is
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {key!r} stands twice in one object")
    return table
