"""What the sidebar is made of."""

from dataclasses import dataclass
from typing import TypeAlias

from ticksim.viewer.colours import TEXT, Colour
from ticksim.viewer.state import Action


@dataclass(frozen=True)
class Value:
    label: str
    text: str
    colour: Colour = TEXT
    gap: bool = False  # starts a group


@dataclass(frozen=True)
class Link:
    text: str
    note: str
    colour: Colour
    action: Action
    on: bool = False


Line: TypeAlias = Value | Link | str


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    lines: list[Line]
    colour: Colour | None = None
