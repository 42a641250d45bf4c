"""Pictures of single blocks, as one view sees them at one scale."""

import math
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from ticksim.game.blocks import BlockState, Cuboid
from ticksim.viewer.camera import View
from ticksim.viewer.colours import BLACK, POWER, TEXT, VOID, WHITE, Colour, mixed
from ticksim.viewer.looks import Look, look_of
from ticksim.viewer.steps import CUBE
from ticksim.viewer.theme import Face, Point, write

DIMMING = (0.0, 0.45, 0.58, 0.67, 0.73, 0.78)  # by shade: 0 is the slice, 5 is far behind it
LARGEST_KEPT = 96  # pixels a block; larger pictures are painted afresh, and only as far as they are seen


@lru_cache(maxsize=2048)
def sprite(state: BlockState, submerged: bool, shade: int, view: View, scale: int) -> tuple[Surface, Point]:
    """The picture, and where it starts from the top left corner of its cell."""
    look = look_of(state, submerged)
    area = extent(look, view, scale)
    picture = painted(look, view, scale, shade, area)
    if state.opaque_cube:  # these are most blocks, and copying is quicker than blending
        solid = Surface(area.size, 0, 32)
        solid.blit(picture, (0, 0))
        return solid, area.topleft
    return picture, area.topleft


def extent(look: Look, view: View, scale: int) -> Rect:
    return Rect(0, 0, scale, scale).unionall([_flattened(part.box, view, scale) for part in look.parts])


def painted(look: Look, view: View, scale: int, shade: int, area: Rect) -> Surface:
    """The part `area` of a block's picture."""
    picture = Surface(area.size, pygame.SRCALPHA)
    for part in look.parts:
        colour = mixed(part.colour, VOID, DIMMING[shade])
        place = _flattened(part.box, view, scale).move(-area.x, -area.y)
        if part.edged:
            darkness = (0.14 if shade else 0.3) * min(scale / 16, 1)
            edge = mixed(colour, BLACK, darkness) if part.alpha == 255 else colour
            picture.fill(edge, place.clip(picture.get_rect()))
            if part.box == CUBE and part.alpha == 255:  # in a wall, neighbours share an edge
                place = Rect(place.x + 1, place.y + 1, place.w - 1, place.h - 1)
            elif min(place.size) > 2:
                place = place.inflate(-2, -2)
        picture.fill((*colour, part.alpha), place.clip(picture.get_rect()))
    cell = Rect(-area.x, -area.y, scale, scale)
    if look.motif:
        size = (scale - 1, scale // 3) if look.motif == "band" else (scale // 2, scale // 2)
        place = Rect(cell.x + (scale + 1 - size[0]) // 2, cell.y + (scale + 1 - size[1]) // 2, *size)
        colour = mixed(look.colour, WHITE, 0.8) if look.motif == "band" else mixed(look.colour, BLACK, 0.22)
        picture.fill(mixed(colour, VOID, DIMMING[shade]), place.clip(picture.get_rect()))
    if look.arrow:
        _arrow(picture, cell, view, look.arrow, mixed(POWER if look.powered else TEXT, VOID, DIMMING[shade]))
    elif look.powered and look.parts and look.parts[-1].edged:
        spot = mixed(POWER, VOID, DIMMING[shade])
        pygame.draw.circle(picture, spot, cell.center, max(2, min(scale // 7, 40)))
    if look.label and scale >= 22 and not shade:
        for colour, shift in ((BLACK, 1), (WHITE, 0)):
            corner = cell.x + 2 + shift, cell.bottom - 3 + shift
            write(picture, look.label, Face.TINY, colour, bottomleft=corner)
    return picture


def _flattened(box: Cuboid, view: View, scale: int) -> Rect:
    left, right = box[view.across], box[view.across + 3]
    top, bottom = box[view.upright], box[view.upright + 3]
    if view.down < 0:
        top, bottom = 1 - bottom, 1 - top
    x0, y0, x1, y1 = (math.floor(value * scale + 0.5) for value in (left, top, right, bottom))
    # A thin shape keeps one pixel, inside its cell.
    return Rect(min(x0, x1 - 1) if x0 else 0, min(y0, y1 - 1) if y0 else 0, max(x1 - x0, 1), max(y1 - y0, 1))


def _arrow(picture: Surface, cell: Rect, view: View, arrow: tuple[int, int], colour: Colour) -> None:
    """A triangle; a dot if it points at the eye, and a cross if it points away."""
    axis, sign = arrow
    size = min(cell.w, 240) * 9 // 16
    mark = Surface((60, 60), pygame.SRCALPHA)
    mark.fill((*colour, 0))
    if axis != view.depth:
        pygame.draw.polygon(mark, colour, [(14, 6), (54, 30), (14, 54)])
        angle = (0 if sign > 0 else 180) if axis == view.across else -90 * sign * view.down
        mark = pygame.transform.rotate(mark, angle)
    elif sign == view.near:
        pygame.draw.circle(mark, colour, (30, 30), 24, 6)
        pygame.draw.circle(mark, colour, (30, 30), 9)
    else:
        pygame.draw.line(mark, colour, (12, 12), (48, 48), 10)
        pygame.draw.line(mark, colour, (12, 48), (48, 12), 10)
    mark = pygame.transform.smoothscale(mark, (size, size))
    picture.blit(mark, mark.get_rect(center=cell.center))
