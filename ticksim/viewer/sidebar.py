"""The panel of values beside the views."""

from pygame import Rect

from ticksim.viewer.colours import EDGE, FAINT, HOVER, MUTED, RAISED, TEXT
from ticksim.viewer.details import details
from ticksim.viewer.sections import Line, Link, Section
from ticksim.viewer.state import Viewer
from ticksim.viewer.theme import Face, plate, width_of, wrapped, write, write_lines
from ticksim.viewer.widgets import Widgets

_MARGIN = 16
_LINE, _LINK, _HEADING, _GAP = 18, 23, 40, 12


def draw_sidebar(ui: Widgets, panel: Rect, viewer: Viewer) -> int:
    """Returns how many pixels of it do not fit."""
    sections, room = details(viewer), panel.w - 2 * _MARGIN
    overflow = max(sum(_height(section, room) for section in sections) - panel.h, 0)
    scroll = min(viewer.sidebar_scroll, overflow)
    ui.surface.set_clip(panel)
    y = panel.y - scroll
    for section in sections:
        _draw_section(ui, Rect(panel.x + _MARGIN, y, room, 0), panel, section)
        y += _height(section, room)
        ui.surface.fill(EDGE, (panel.x, y, panel.w, section is not sections[-1]))
    if overflow:
        share = panel.h / (panel.h + overflow)
        ui.surface.fill(HOVER, (panel.right - 5, panel.y + round(scroll * share), 3, round(panel.h * share)))
    ui.surface.set_clip(None)
    return overflow


def _line_height(line: Line, room: int) -> int:
    if isinstance(line, str):
        return len(wrapped(line, Face.SMALL, room)) * _LINE + 4
    return _LINK if isinstance(line, Link) else _LINE + line.gap * 5


def _height(section: Section, room: int) -> int:
    return _HEADING + sum(_line_height(line, room) for line in section.lines) + _GAP


def _draw_section(ui: Widgets, column: Rect, panel: Rect, section: Section) -> None:
    surface, middle, y = ui.surface, column.y + 23, column.y + _HEADING
    note = write(surface, section.note, Face.TINY, FAINT, midright=(column.right, middle))
    left = column.x + (18 if section.colour else 0)
    if section.colour:
        plate(surface, Rect(column.x, middle - 5, 10, 10), section.colour, radius=2)
    write(surface, section.title, Face.TITLE, room=note.x - left - 6, midleft=(left, middle))
    for line in section.lines:
        height = _line_height(line, column.w)
        if isinstance(line, str):
            lines = wrapped(line, Face.SMALL, column.w)
            write_lines(surface, lines, Face.SMALL, FAINT, (column.x, y + 4), _LINE)
        elif isinstance(line, Link):
            _draw_link(ui, Rect(column.x, y, column.w, height), panel, line)
        else:
            middle = y + height - _LINE // 2
            write(surface, line.text, Face.NUMBER, line.colour, column.w, midright=(column.right, middle))
            room = max(column.w - width_of(line.text, Face.NUMBER) - 4, 0)
            write(surface, line.label, Face.SMALL, MUTED, room, midleft=(column.x, middle))
        y += height


def _draw_link(ui: Widgets, place: Rect, panel: Rect, link: Link) -> None:
    if ui.area(place.inflate(16, 0).clip(panel), link.action) or link.on:
        plate(ui.surface, place.inflate(16, 0), RAISED)
    plate(ui.surface, Rect(place.x + 1, place.centery - 4, 8, 8), link.colour, radius=2)
    note = write(ui.surface, link.note, Face.TINY, MUTED, midright=place.midright)
    room = note.x - place.x - 24
    write(ui.surface, link.text, Face.SMALL, TEXT, room, midleft=(place.x + 18, place.centery))
