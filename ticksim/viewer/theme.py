"""The type, and the few shapes that every panel is made of."""

from enum import Enum
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from typing import TypeAlias

import pygame
from pygame import Rect, Surface

from ticksim.viewer.colours import TEXT, Colour
from ticksim.wording import EAST_ASIAN_FONTS

Point: TypeAlias = tuple[int, int]


class Face(Enum):
    BODY = "Inter-Regular.otf", 13
    SMALL = "Inter-Regular.otf", 12
    HEADING = "Inter-SemiBold.otf", 11
    TITLE = "Inter-SemiBold.otf", 15
    NUMBER = "JetBrainsMono-Regular.ttf", 12
    TINY = "JetBrainsMono-Regular.ttf", 10
    CLOCK = "JetBrainsMono-Regular.ttf", 18


def _font_for(text: str, face: Face) -> pygame.font.Font:
    return _font(face, is_east_asian=max(text, default="") >= "\u2e80")


@cache
def _font(face: Face, is_east_asian: bool) -> pygame.font.Font:
    pygame.font.init()
    name, size = face.value
    if is_east_asian and (path := pygame.font.match_font(EAST_ASIAN_FONTS)):
        return pygame.font.Font(path, max(size, 12))
    return pygame.font.Font(BytesIO((files("ticksim.viewer") / "data" / name).read_bytes()), size)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:400])


@lru_cache(maxsize=2048)
def width_of(text: str, face: Face) -> int:
    return _font_for(text, face).size(_printable(text))[0]


@lru_cache(maxsize=2048)
def lettering(text: str, face: Face, colour: Colour, room: int | None = None) -> Surface:
    """`text` as a picture, cut short if it is wider than `room`."""
    text = _printable(text) or " "
    while room is not None and len(text) > 1 and _font_for(text, face).size(text)[0] > room:
        text = text[:-2] + "…"
    return _font_for(text, face).render(text, True, colour)


def write(
    surface: Surface,
    text: str,
    face: Face = Face.BODY,
    colour: Colour = TEXT,
    room: int | None = None,
    **anchor: Point,
) -> Rect:
    """Draw `text` at an anchor such as `midleft=(x, y)`."""
    picture = lettering(text, face, colour, room)
    place = picture.get_rect(**anchor)
    surface.blit(picture, place)
    return place


def write_lines(
    surface: Surface, lines: list[str], face: Face, colour: Colour, at: Point, pitch: int
) -> None:
    for number, line in enumerate(lines):
        write(surface, line, face, colour, topleft=(at[0], at[1] + number * pitch))


@lru_cache(maxsize=64)
def wrapped(text: str, face: Face, room: int) -> list[str]:
    lines = []
    for paragraph in text.splitlines():
        line = ""
        for word in paragraph.split(" "):
            if line and width_of(f"{line} {word}", face) > room:
                lines.append(line)
                line = ""
            line = f"{line} {word}" if line else word
            while width_of(line, face) > room and len(line) > 1:  # a long path has no spaces
                fits = max(1, min(len(line), 400) * room // width_of(line, face) - 2)
                lines.append(line[:fits])
                line = line[fits:]
        lines.append(line)
    return lines


@lru_cache(maxsize=128)
def _plate(size: Point, fill: Colour, edge: Colour | None, radius: int, alpha: int) -> Surface:
    # Drawn large and scaled down, since pygame does not smooth round corners.
    large = Surface((size[0] * 3, size[1] * 3), pygame.SRCALPHA)
    large.fill((*(edge or fill), 0))
    pygame.draw.rect(large, (*fill, alpha), large.get_rect(), border_radius=radius * 3)
    if edge:
        pygame.draw.rect(large, edge, large.get_rect(), 3, border_radius=radius * 3)
    picture = pygame.transform.smoothscale(large, size)
    picture.fill((*fill, alpha), picture.get_rect().inflate(-4, -2 * radius))  # scaling loses a little alpha
    return picture


def plate(
    surface: Surface, place: Rect, fill: Colour, edge: Colour | None = None, radius: int = 5, alpha: int = 255
) -> None:
    """A box with round corners."""
    surface.blit(_plate((max(place.w, 1), max(place.h, 1)), fill, edge, radius, alpha), place)


def tint(surface: Surface, place: Rect, colour: Colour, alpha: int) -> None:
    """Lay a see-through colour over `place`."""
    place = place.clip(surface.get_rect())
    film = Surface(place.size, pygame.SRCALPHA)
    film.fill((*colour, alpha))
    surface.blit(film, place)
