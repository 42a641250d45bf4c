"""Draws many lines and boxes at once, whatever their distance from the window."""

import numpy as np
import pygame
from pygame import Rect, Surface

from ticksim.viewer.colours import Colour
from ticksim.viewer.steps import Integers, Numbers


def clipped(surface: Surface, starts: Numbers, ends: Numbers) -> tuple[Numbers, Numbers]:
    """The parts of the lines that lie on the surface. A flight is millions of pixels long when zoomed in."""
    way = ends - starts
    with np.errstate(divide="ignore", invalid="ignore"):
        a, b = (-2 - starts) / way, (np.add(surface.get_size(), 2) - starts) / way
    enter = np.fmax(np.fmin(a, b), 0).max(axis=1, keepdims=True)
    leave = np.fmin(np.fmax(a, b), 1).min(axis=1, keepdims=True)
    kept = ((enter < leave) & way.any(axis=1, keepdims=True))[:, 0]
    return starts[kept] + way[kept] * enter[kept], starts[kept] + way[kept] * leave[kept]


def draw_lines(surface: Surface, starts: Numbers, ends: Numbers, colour: Colour, width: int = 1) -> None:
    starts, ends = clipped(surface, starts, ends)
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        if width == 1:
            pygame.draw.aaline(surface, colour, start, end)
        else:
            pygame.draw.line(surface, colour, start, end, width)


def draw_threads(surface: Surface, starts: Numbers, ends: Numbers, colour: Colour, alpha: int) -> None:
    """See-through lines, for the hundreds that would otherwise hide the world."""
    starts, ends = clipped(surface, starts, ends)
    if len(starts):
        both = np.concatenate([starts, ends])
        corner = np.floor(both.min(axis=0))
        film = Surface((both.max(axis=0) - corner + 2).astype(int).tolist(), pygame.SRCALPHA)
        paint = pygame.Color(*colour, alpha)
        for start, end in zip((starts - corner).tolist(), (ends - corner).tolist(), strict=True):
            pygame.draw.line(film, paint, start, end)
        surface.blit(film, corner.tolist())


def draw_arrows(surface: Surface, starts: Numbers, ends: Numbers, colour: Colour) -> None:
    length = np.hypot(*(ends - starts).T)[:, None]
    long_enough = length[:, 0] > 2
    starts, ends, length = starts[long_enough], ends[long_enough], length[long_enough]
    back = (starts - ends) / length * np.minimum(length / 2, 7)
    aside = back[:, ::-1] * (0.5, -0.5)
    tails = np.concatenate([starts, ends + back + aside, ends + back - aside])
    draw_lines(surface, tails, np.tile(ends, (3, 1)), colour)


def stamp(surface: Surface, picture: Surface, corners: Integers) -> None:
    surface.blits(zip([picture] * len(corners), zip(*corners.T.tolist(), strict=True), strict=True), False)


def draw_dots(surface: Surface, centres: Integers, colour: Colour, size: int) -> None:
    dot = Surface((size, size), 0, 32)
    dot.fill(colour)
    stamp(surface, dot, centres - size // 2)


def outline(surface: Surface, place: Rect, colour: Colour, width: int = 1) -> None:
    pygame.draw.rect(surface, colour, place.clip(surface.get_rect().inflate(8, 8)), width)
