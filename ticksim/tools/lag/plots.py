"""Pictures of predictions, maps and plans."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ticksim.files import AnyPath
from ticksim.tools.lag.planning import Plan
from ticksim.tools.lag.prediction import TICK_SECONDS, Prediction
from ticksim.tools.lag.stacks import StackMap
from ticksim.tools.plotting import BLUE, GREY, RED, figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_prediction(prediction: Prediction, path: AnyPath) -> None:
    """The cost of each tick, and of each explosion."""
    ticks = prediction.ticks
    edges = np.arange(len(ticks) + 1) - 0.5
    with figure(path) as drawing:
        drawing.suptitle(f"{prediction.seconds:.3g} s in game {prediction.game}")
        by_tick, by_explosion = drawing.subplots(1, 2)
        for label, colour, seconds in (  # each is drawn over the one before
            ("other", GREY, [tick.seconds for tick in ticks]),
            ("explosions", RED, [tick.movement_seconds + tick.explosion_seconds for tick in ticks]),
            ("movement", BLUE, [tick.movement_seconds for tick in ticks]),
        ):
            by_tick.stairs(1000 * np.array(seconds), edges, fill=True, color=colour, label=label)
        if prediction.delay_seconds:
            by_tick.axhline(1000 * TICK_SECONDS, color="black", linestyle=":", label="a tick's 50 ms")
        by_tick.set(title="Each tick", xlabel="tick", ylabel="ms")
        by_tick.legend()
        costs = [1000 * explosion.seconds for explosion in prediction.explosions]
        by_explosion.plot(range(1, len(costs) + 1), costs, ".", color=RED, markersize=3)
        by_explosion.set(title="Each explosion", xlabel="explosion, in order", ylabel="ms", ylim=(0, None))
        for axes in (by_tick, by_explosion):
            axes.locator_params(axis="x", integer=True)


def draw_heat(axes: Axes, stacks: StackMap, title: str, seconds: list[list[float]], most: float) -> None:
    """One of a map's tables, in colours from 0 to `most`."""
    table = np.transpose(seconds)
    heat = axes.pcolormesh(
        stacks.sizes, stacks.sizes, table, vmin=0, vmax=most, shading="gouraud", cmap="viridis"
    )
    lines = axes.contour(stacks.sizes, stacks.sizes, table, 6, colors="white", linewidths=0.6)
    axes.clabel(lines, fontsize=8)
    overflows = np.take(stacks.sizes, np.argwhere(np.array(stacks.overflows)))
    if len(overflows):
        axes.plot(*overflows.T, "r.", markersize=2.5, label="overflow")
        axes.legend(loc="lower left", labelcolor="white")
    axes.set(title=title, xlabel=f"TNT in {stacks.first!r}", ylabel=f"TNT in {stacks.second!r}", aspect=1)
    axes.figure.colorbar(heat, ax=axes, label="seconds", shrink=0.8)


def plot_stack_map(stacks: StackMap, path: AnyPath) -> None:
    """Heat maps of total, movement and explosion time."""
    tables = {
        "Total": stacks.seconds,
        "Movement": stacks.movement_seconds,
        "Explosions": stacks.explosion_seconds,
    }
    with figure(path, 11.5, 3.4) as drawing:
        for axes, (title, seconds) in zip(drawing.subplots(1, 3), tables.items(), strict=True):
            draw_heat(axes, stacks, title, seconds, float(np.max(seconds)))


def plot_plan(plan: Plan, path: AnyPath) -> None:
    """The real time by the size of the stack."""
    with figure(path, 6, 4) as drawing:
        axes = drawing.subplots()
        stacks = [option.stack for option in plan.options]
        axes.plot(stacks, [option.seconds for option in plan.options], "o-")
        axes.plot(plan.stack, plan.seconds, "o", color=RED, label=f"{plan.rounds:,} × {plan.stack:,} TNT")
        axes.set_title(f"{plan.tnt_needed:,} TNT in game {plan.game}")
        axes.set(xlabel="TNT in a round", ylabel="seconds", ylim=(0, None))
        axes.legend()
