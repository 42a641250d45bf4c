"""Frames as a table for a spreadsheet: one row for each entity in each frame."""

from collections.abc import Iterable
from pathlib import Path

from ticksim.files import write_csv
from ticksim.traces.format import Frame

_DETAILS = ("on_ground", "fuse", "health", "item", "count", "block")
_COLUMNS = ("id", "name", "type", "x", "y", "z", "vx", "vy", "vz", *_DETAILS)


def write_trajectories(frames: Iterable[Frame], path: str | Path, names: Iterable[str] = ()) -> None:
    """`names` are those that the frames will hold."""
    # Excel reads UTF-8 only after a byte-order mark, and some scripts trip over one.
    mark = "" if all(name.isascii() for name in names) else "\N{BYTE ORDER MARK}"
    rows = (
        (frame["tick"], e.get("id"), e.get("name"), e["type"], *e["pos"], *e["motion"], *map(e.get, _DETAILS))
        for frame in frames
        for e in frame["entities"]
    )
    write_csv(path, (f"{mark}tick", *_COLUMNS), rows)
