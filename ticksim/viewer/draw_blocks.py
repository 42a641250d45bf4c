"""The still part of a view: grid, blocks, chunk borders and lazy chunks."""

import numpy as np
import pygame
from pygame import Surface

from ticksim.viewer.camera import DETAIL_SCALE, Pane
from ticksim.viewer.colours import VOID
from ticksim.viewer.draw_grid import draw_chunks, draw_grid
from ticksim.viewer.looks import look_of
from ticksim.viewer.projection import Projection, Tile
from ticksim.viewer.recording import Recording
from ticksim.viewer.sprites import LARGEST_KEPT, extent, painted, sprite
from ticksim.viewer.steps import Integers


class Backdrop:
    """Keeps its picture until the camera or a block changes."""

    def __init__(self) -> None:
        self._picture = Surface((0, 0))
        self._projection: Projection | None = None
        self._drawn: object = None

    def picture(self, pane: Pane, recording: Recording, grid: bool) -> Surface:
        terrain, old = recording.terrain, self._projection
        if old is None or (old.terrain, old.view, old.layer) != (terrain, pane.view, pane.layer):
            old = self._projection = Projection(terrain, pane.view, pane.layer)
        lo, hi = pane.bounds()
        wanted = old, terrain.revision, lo.tolist(), hi.tolist(), pane.rect.size, grid
        if wanted != self._drawn:
            self._drawn = wanted
            if self._picture.get_size() != pane.rect.size:
                self._picture = Surface(pane.rect.size, 0, 32)
            self._picture.fill(VOID)
            if grid:
                draw_grid(self._picture, pane)
            if tiles := old.tiles(lo, hi):
                draw = _draw_shapes if pane.camera.scale >= DETAIL_SCALE else _draw_thumbnails
                draw(self._picture, pane, recording, tiles)
            draw_chunks(self._picture, pane, recording.ticking, borders=grid)
        return self._picture


def _corners(pane: Pane, tiles: dict[tuple[int, int], Tile]) -> Integers:
    corners = np.zeros((len(tiles), 3), np.int64)
    corners[:, [pane.view.across, pane.view.upright]] = np.array(list(tiles)) * 16
    return corners


def _draw_thumbnails(surface: Surface, pane: Pane, _: Recording, tiles: dict[tuple[int, int], Tile]) -> None:
    corners = _corners(pane, tiles)
    for tile, (x, y, w, h) in zip(tiles.values(), pane.boxes(corners, corners + 16).tolist(), strict=True):
        if w >= 16:
            surface.blit(pygame.transform.scale(tile.thumbnail, (w, h)), (x, y))
        elif (filled := tile.thumbnail.get_bounding_rect()).w:  # scaling down would skip a thin floor
            size = max(1, -(-filled.w * w // 16)), max(1, -(-filled.h * h // 16))
            shrunk = pygame.transform.scale(tile.thumbnail.subsurface(filled), size)
            surface.blit(shrunk, (x + filled.x * w // 16, y + filled.y * h // 16))


def _draw_shapes(
    surface: Surface, pane: Pane, recording: Recording, tiles: dict[tuple[int, int], Tile]
) -> None:
    view, scale, palette = pane.view, int(pane.camera.scale), recording.terrain.palette
    layers = [(tile.states, tile.submerged, tile.shades) for tile in tiles.values()]
    states, submerged, shades = (np.stack(part, axis=1) for part in zip(*layers, strict=True))
    found = _, tile, upright, across = np.nonzero(states)
    cells = _corners(pane, tiles)[tile]
    cells[:, view.across] += across
    cells[:, view.upright] += upright
    boxes = pane.boxes(cells, cells + 1)
    seen = pane.shows(boxes + np.array([-1, -1, 2, 2]) * scale)  # a fence reaches out of its cell
    if not len(seen):
        return
    seen = seen[np.argsort(-shades[found][seen], kind="stable")]
    codes = states[found].astype(np.int64) << 4 | shades[found] << 1 | submerged[found]
    distinct, which = np.unique(codes[seen], return_inverse=True)
    kinds = [(palette[code >> 4], bool(code & 1), code >> 1 & 7) for code in distinct.tolist()]
    if scale <= LARGEST_KEPT:
        pictures, shifts = zip(*(sprite(*kind, view, scale) for kind in kinds), strict=True)
        places = zip(*(boxes[seen, :2] + np.array(shifts)[which]).T.tolist(), strict=True)
        surface.blits(zip(map(pictures.__getitem__, which.tolist()), places, strict=True), False)
        return
    for kind, (x, y) in zip(which.tolist(), boxes[seen, :2].tolist(), strict=True):
        state, full, shade = kinds[kind]
        look = look_of(state, full)
        area = extent(look, view, scale).move(x, y).clip(surface.get_rect())
        if area.w and area.h:
            surface.blit(painted(look, view, scale, shade, area.move(-x, -y)), area)
