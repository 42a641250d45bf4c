"""Frames as a table for a spreadsheet: one row for each entity in each frame."""

from collections.abc import Iterable
from pathlib import Path

from ticksim.files import write_csv
from ticksim.traces.format import Frame

_DETAILS = ("on_ground", "fuse", "health", "item", "count", "block")
_COLUMNS = ("tick", "id", "name", "type", "x", "y", "z", "vx", "vy", "vz", *_DETAILS)


def write_trajectories(frames: Iterable[Frame], path: str | Path) -> None:
    rows = (
        (frame["tick"], e.get("id"), e.get("name"), e["type"], *e["pos"], *e["motion"], *map(e.get, _DETAILS))
        for frame in frames
        for e in frame["entities"]
    )
    write_csv(path, _COLUMNS, rows)
