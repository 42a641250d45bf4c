"""How the window is divided."""

from dataclasses import dataclass

from pygame import Rect

from ticksim.viewer.camera import TOP, Camera, Pane

LEAST_SIZE = (640, 400)
PANE_HEADER = 30
_TOP_BAR, _BOTTOM_BAR, _SIDEBAR = 44, 86, 288
_LEAST_WIDTH_WITH_SIDEBAR = 1000


@dataclass(frozen=True)
class Layout:
    top_bar: Rect
    stage: Rect
    panes: list[Pane]
    sidebar: Rect
    controls: Rect
    timeline: Rect


def layout_of(size: tuple[int, int], camera: Camera, stacked: bool, sidebar: bool | None) -> Layout:
    """If `sidebar` is None, the window has one if it is wide enough."""
    width, height = max(size[0], LEAST_SIZE[0]), max(size[1], LEAST_SIZE[1])
    aside = _SIDEBAR * (width >= _LEAST_WIDTH_WITH_SIDEBAR if sidebar is None else sidebar)
    stage = Rect(0, _TOP_BAR + 1, width - aside, height - _TOP_BAR - _BOTTOM_BAR - 2)
    first = Rect(stage.topleft, (stage.w, stage.h // 2) if stacked else (stage.w // 2, stage.h))
    second = first.move((0, first.h + 1) if stacked else (first.w + 1, 0)).clip(stage)
    panes = [
        Pane(view, Rect(part.x, part.y + PANE_HEADER, part.w, part.h - PANE_HEADER), camera)
        for view, part in ((TOP, first), (camera.side, second))
    ]
    return Layout(
        top_bar=Rect(0, 0, width, _TOP_BAR),
        stage=stage,
        panes=panes,
        sidebar=Rect(stage.right + 1, stage.y, max(aside - 1, 0), stage.h),
        controls=Rect(0, stage.bottom + 1, width, 42),
        timeline=Rect(0, stage.bottom + 43, width, _BOTTOM_BAR - 42),
    )
