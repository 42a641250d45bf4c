"""What the sidebar lists while nothing is selected: entities, explosions and switches."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from ticksim.game.entities import LIVING, Kind
from ticksim.systems.blocks.survey import SWITCHES
from ticksim.viewer import actions, editing
from ticksim.viewer.colours import BLAST, FAINT, MUTED, POWER
from ticksim.viewer.draw_entities import entity_colour
from ticksim.viewer.playback import Still
from ticksim.viewer.sections import Line, Link, Section
from ticksim.viewer.steps import Rows
from ticksim.wording import block_name

_MOST_ENTITIES = 8
_MOST_TICKS = 5
_FEW_SWITCHES = 4


def around(middle: list[Section], still: Still, can_use: bool) -> list[Section]:
    """What changes its length from tick to tick comes late, so that little moves from under the pointer."""
    recording = still.recording
    switches = [_switches(still)] if recording.switches and can_use else []
    rest = [*([_explosions(still)] if len(recording.busy_ticks.rows) else []), *middle, _entities(still)]
    return switches + rest if len(recording.switches) <= _FEW_SWITCHES else rest + switches


def title(still: Still, row: Rows) -> str:
    words = still.recording.words
    name = words[row["name"]] or block_name(words[row["item"]]) or words[row["type"]]
    return f"{name} ×{row['count']}" if row["count"] > 1 else name


def spaced(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))


def _entities(still: Still) -> Section:
    rows = still.entities
    is_named = rows["name"] != 0
    listed = rows[np.concatenate([np.flatnonzero(is_named), np.flatnonzero(~is_named)])[:_MOST_ENTITIES]]
    lines: list[Line] = []
    for row in listed:
        note = f"{np.linalg.norm(row['motion']):.2f} b/t"
        if row["kind"] == Kind.TNT:
            note = f"fuse {row['fuse']}  {note}"
        elif row["kind"] & LIVING:
            note = f"{row['health']:.3g} hp  {note}"
        select = partial(actions.select_entity, serial=int(row["serial"]))
        lines.append(Link(title(still, row), note, entity_colour(still.recording, row), select))
    if more := int(rows["count"].sum() - listed["count"].sum()):
        lines.append(f"and {more:,} more")
    lines.append("Click an entity or a block for its values.")
    return Section("Entities", f"{rows['count'].sum():,}", lines)


def _explosions(still: Still) -> Section:
    """The ticks with explosions around the present one, each with the place of its first."""
    recording, busy = still.recording, still.recording.busy_ticks.rows
    middle = int(np.searchsorted(busy[:, 0], still.tick))
    first = max(min(middle - _MOST_TICKS // 2, len(busy) - _MOST_TICKS), 0)
    lines: list[Line] = []
    for tick, count in busy[first : first + _MOST_TICKS].tolist():
        row = recording.explosions_in(tick, tick)[0]
        text = f"tick {tick}" + f" ×{count}" * (count > 1)
        place = " ".join(f"{value:z.1f}" for value in row["pos"])
        show = partial(actions.show_explosion, explosion=row)
        lines.append(Link(text, place, BLAST if tick <= still.tick else FAINT, show, tick == still.tick))
    return Section("Explosions", f"{len(recording.explosions.rows):,}", lines)


def _switches(still: Still) -> Section:
    lines: list[Line] = []
    for cell in still.recording.switches:
        if (state := still.recording.terrain.block(cell)).name.endswith(SWITCHES):
            colour = POWER if state.properties["powered"] == "true" else MUTED
            lines.append(Link(state.name, spaced(cell), colour, partial(editing.use, cell=cell)))
    return Section("Switches", "click to use", lines)
