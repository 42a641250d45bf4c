"""The window and its loop."""

import os

import pygame
from pygame import Surface

from ticksim.errors import TicksimError
from ticksim.viewer.controls import Controls
from ticksim.viewer.layout import LEAST_SIZE
from ticksim.viewer.screen import Screen
from ticksim.viewer.state import Viewer

FRAMES_A_SECOND = 60
_LONGEST_STEP = 0.1  # seconds; a stall does not skip the run ahead
_IDLE_AFTER = 0.5  # seconds
_IDLE_REDRAW = 0.25


def open_display(size: tuple[int, int], title: str) -> None:
    os.environ.setdefault("SDL_VIDEO_ALLOW_SCREENSAVER", "1")
    try:
        pygame.display.init()
        # Where there is no display, SDL falls back on a driver that shows nothing.
        if pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER"):
            raise pygame.error("none was found")
        if pygame.display.get_driver() == "x11":  # without a GPU, a detour through OpenGL takes 10 ms a frame
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        pygame.display.set_caption(f"{title} - ticksim")
        pygame.display.set_icon(_icon())
        pygame.display.set_mode(size, pygame.RESIZABLE)
    except pygame.error as error:
        pygame.display.quit()
        raise TicksimError(
            f"`view` needs a display ({error}). Run it on a desktop, or draw the same picture to a file: "
            "ticksim render SCENE --out shot.gif"
        ) from None
    pygame.key.set_repeat(300, 40)


def _icon() -> Surface:
    icon = Surface((32, 32))
    icon.fill((226, 72, 56))
    icon.fill((240, 240, 240), (0, 11, 32, 10))
    return icon


class Window:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.controls = Controls(viewer)
        self._screen = Screen(self.controls)
        self._last_stir = self._last_drawn = 0.0

    def run(self) -> None:
        clock = pygame.time.Clock()
        while not self.viewer.closed:
            self.frame(min(clock.tick(FRAMES_A_SECOND) / 1000, _LONGEST_STEP))

    def frame(self, seconds: float) -> None:
        viewer, events = self.viewer, pygame.event.get()
        display = pygame.display.get_surface()
        assert display
        viewer.size = max(display.get_width(), LEAST_SIZE[0]), max(display.get_height(), LEAST_SIZE[1])
        for event in events:
            self.controls.handle(event)
        shown = viewer.still
        viewer.update(seconds)
        is_working = viewer.runs.busy or viewer.probes.waiting
        if events or viewer.playback.playing or is_working or viewer.still is not shown:
            self._last_stir = viewer.seconds
        # A window that stands open all evening should not keep a core busy.
        if viewer.seconds - self._last_stir < _IDLE_AFTER or viewer.seconds - self._last_drawn > _IDLE_REDRAW:
            self._last_drawn = viewer.seconds
            self._draw(display)

    def _draw(self, display: Surface) -> None:
        if display.get_size() == self.viewer.size:
            self._screen.draw(display)
        else:  # too small for the layout, which is cut off
            whole = Surface(self.viewer.size, 0, 32)
            self._screen.draw(whole)
            display.blit(whole, (0, 0))
        pygame.display.flip()
