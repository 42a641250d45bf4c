"""Blocks on their way from one cell to the next: two steps, and then the landing."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from ticksim.game.blocks import BlockState, Cell, Shape
from ticksim.game.sides import STEPS, Side
from ticksim.systems.blocks.component import is_set, with_flag
from ticksim.systems.blocks.pushing import STEP, Pushing
from ticksim.systems.blocks.stored import attach
from ticksim.systems.blocks.unsimulated import Watched

if TYPE_CHECKING:
    from ticksim.game.catalogue import Game
    from ticksim.systems.blocks.updater import Updater

_NOTHING = Shape((), ((), (), ()))


@dataclass(eq=False)
class MovingBlock:
    """What a `moving_piston` block carries. It lies in the cell where it will land."""

    carried: BlockState
    motion: Side
    is_extending: bool
    is_piston: bool  # an extending head or a retracting base
    lands_in: int  # the tick
    progress: float = 0.0
    shape: Shape = _NOTHING

    @property
    def is_retracting_base(self) -> bool:
        return self.is_piston and not self.is_extending


@cache
def _displaced(state: BlockState, motion: Side, progress: float) -> Shape:
    dx, dy, dz = offset = [step * (progress - 1) for step in STEPS[motion]]
    x, y, z = (
        tuple(plane + by for plane in planes) for planes, by in zip(state.shape.planes, offset, strict=True)
    )
    boxes = tuple(
        (x0 + dx, y0 + dy, z0 + dz, x1 + dx, y1 + dy, z1 + dz) for x0, y0, z0, x1, y1, z1 in state.shape.boxes
    )
    return Shape(boxes, (x, y, z))


@cache
def _retracting(base: BlockState, head: BlockState, motion: Side, progress: float) -> Shape:
    fixed, arm = base.shape, _displaced(head, motion, progress)
    x, y, z = (tuple(sorted({*a, *b})) for a, b in zip(fixed.planes, arm.planes, strict=True))
    return Shape(fixed.boxes + arm.boxes, (x, y, z))


@cache
def _head(game: Game, piston: BlockState, is_short: bool) -> BlockState:
    return with_flag(game.state("piston_head").but("facing", piston.properties["facing"]), "short", is_short)


def _store_shape(updater: Updater, cell: Cell, block: MovingBlock) -> None:
    game, has_arrived = updater.level.game, block.progress >= 1
    fixed = _NOTHING
    if block.is_retracting_base:
        base = with_flag(block.carried, "extended", True)
        fixed = base.shape
        block.shape = _retracting(base, _head(game, base, is_short=has_arrived), block.motion, block.progress)
    else:
        solid = _head(game, block.carried, is_short=not has_arrived) if block.is_piston else block.carried
        block.shape = _displaced(solid, block.motion, block.progress)
    during_shove = block.shape if has_arrived else fixed
    updater.blocks.store_moving(cell, updater.blocks[cell], block.shape, during_shove, STEPS[block.motion])


def set_in_motion(
    updater: Updater, cell: Cell, carried: BlockState, motion: Side, is_extending: bool, is_piston: bool
) -> None:
    """Give the `moving_piston` block that has just been put in a cell its cargo."""
    if updater.blocks[cell].name == "moving_piston":
        updater.moving.pop(cell, None)
        block = MovingBlock(carried, motion, is_extending, is_piston, lands_in=updater.level.tick + 2)
        updater.moving[cell] = block
        attach(updater.blocks, cell, block)
        _store_shape(updater, cell, block)


def advance_all(updater: Updater) -> None:
    pushing = Pushing(updater)
    for cell, block in list(updater.moving.items()):
        if updater.moving.get(cell) is not block:
            continue
        if block.progress >= 1:
            _land(updater, cell)
            pushing.look_again()
            continue
        pusher = block.carried
        if block.is_retracting_base:
            pusher = _head(updater.level.game, pusher, is_short=block.progress > 0)
        pushing.step(cell, block, _displaced(pusher, block.motion, block.progress).boxes)
        block.progress += STEP
        if updater.moving.get(cell) is block:
            _store_shape(updater, cell, block)


def _land(updater: Updater, cell: Cell) -> None:
    carried = updater.moving.pop(cell).carried
    state = updater.fitted(cell, carried)
    if state.air:
        updater.silently(cell, carried, by_piston=True)
        updater.break_block(cell)
        return
    dry = with_flag(state, "waterlogged", False) if is_set(state, "waterlogged") else state
    updater.loudly(cell, dry, by_piston=True)
    updater.update((cell,), state.type)


def cut_short(updater: Updater, cell: Cell) -> None:
    """Make the moving block in a cell, if there is one, arrive now."""
    if block := updater.moving.pop(cell, None):
        state = updater.level.game.air if block.is_piston else updater.fitted(cell, block.carried)
        updater.loudly(cell, state)
        updater.update((cell,), state.type)


class MovingPiston(Watched):
    """A saved build can hold one whose cargo is unknown."""

    def on_arrive(self, cell: Cell, state: BlockState, old: BlockState) -> None:
        """One that a piston makes needs no watching."""

    def on_watch(self, cells: list[Cell]) -> None:
        for cell in cells:
            if cell not in self.updater.moving:
                self.refuse(cell, self.blocks[cell], "finish a move that was under way when it was saved")

    def on_leave(self, cell: Cell, state: BlockState, new: BlockState, by_piston: bool) -> None:
        self.updater.moving.pop(cell, None)
