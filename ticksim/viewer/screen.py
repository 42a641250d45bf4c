"""Draws the whole picture, for the window and for files alike. Nothing here changes the viewer."""

from pygame import Surface

from ticksim.viewer import bars, dialogs
from ticksim.viewer.colours import EDGE, PANEL, VOID
from ticksim.viewer.controls import Controls
from ticksim.viewer.draw_blocks import Backdrop
from ticksim.viewer.draw_pane import draw_pane
from ticksim.viewer.sidebar import draw_sidebar
from ticksim.viewer.timeline import draw_timeline
from ticksim.viewer.widgets import Widgets


class Screen:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._backdrops = Backdrop(), Backdrop()

    def draw(self, surface: Surface) -> None:
        controls, viewer = self._controls, self._controls.viewer
        layout, still = viewer.layout, viewer.still
        covered = viewer.show_help or viewer.prompt or controls.drag
        ui = Widgets(surface, (-1, -1) if covered else controls.pointer)
        surface.fill(EDGE)
        if still:
            for pane, other, backdrop in zip(layout.panes, layout.panes[::-1], self._backdrops, strict=True):
                draw_pane(surface.subsurface(pane.rect), pane, other, backdrop, controls)
                pointer = controls.pixel_in(pane) if pane.rect.collidepoint(controls.pointer) else None
                bars.draw_pane_header(ui, pane, still, pointer)
        else:
            surface.fill(VOID, layout.stage)
        surface.fill(PANEL, layout.controls.union(layout.timeline))
        surface.fill(PANEL, layout.sidebar)
        bars.draw_top_bar(ui, layout.top_bar, viewer)
        bars.draw_controls(ui, layout.controls, viewer)
        if still:
            draw_timeline(surface, layout.timeline, still.recording, still.tick, controls.pointer)
            if layout.sidebar.w:
                controls.sidebar_overflow = draw_sidebar(ui, layout.sidebar, viewer)
        dialogs.draw_messages(surface, layout.stage, viewer)
        ui.draw_tip()
        if viewer.show_help:
            dialogs.draw_help(surface)
        if viewer.prompt:
            dialogs.draw_prompt(surface, viewer.prompt)
        controls.buttons = ui.buttons
