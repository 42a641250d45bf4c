"""Draws the plots of docs/lag.md into docs/images, and prints the figures that the page quotes."""

from pathlib import Path

import numpy as np
from lag_fit import chamber, read_times

from ticksim.cli.common import print_table
from ticksim.tools.lag import map_stacks, predict
from ticksim.tools.lag.plots import draw_heat, plot_stack_map
from ticksim.tools.lag.stacks import with_counts
from ticksim.tools.plotting import BLUE, GREEN, ORANGE, RED, figure

IMAGES = Path(__file__).parent.parent / "docs" / "images"
GAME = "1.16.5"
PIT, CHAMBER = chamber(GAME, 1, None), chamber(GAME, 1, 1)
RECORDED = [
    (int(row["first"]), int(row["second"]), float(row["ms"]) / 1000)
    for row in read_times("stack_times.csv")
    if row["game"] == GAME
]
SHARES = np.linspace(0, 1, 41)


def times(scene, first, second=0, loaded=2):
    cost = predict(with_counts(scene, {"first": int(first), "second": int(second)}), loaded=loaded)
    return cost.seconds, cost.movement_seconds, cost.explosion_seconds


def splits(total):
    """Total, movement and explosion time at each of SHARES in the first stack."""
    firsts = (SHARES * total).round()
    return np.transpose([times(CHAMBER, first, total - first) for first in firsts])


def recorded_splits(total):
    """Shares and seconds. A single stack stands for the share 1."""
    found = [(first / total, seconds) for first, second, seconds in RECORDED if first + second == total]
    return np.array(found).reshape(-1, 2).T


def draw_parts(axes, x, total, movement, explosions):
    axes.plot(x, total, color="black", label="total")
    axes.plot(x, explosions, "--", color=RED, label="explosions")
    axes.plot(x, movement, color=BLUE, label="movement")


def single_stack():
    sizes = np.arange(0, 5121, 160)
    parts = np.transpose([times(PIT, size) for size in sizes])
    t0, t1, _ = np.polyfit(sizes, parts[0], 2)
    share = parts[1, -1] / parts[0, -1]
    print(f"One stack: T0 = {t0 * 1e6:.2f} us, T1 = {t1 * 1e6:.0f} us; movement is {share:.1%}")
    with figure(IMAGES / "lag_single_stack.png", 9, 3.4) as drawing:
        whole, each = drawing.subplots(1, 2)
        draw_parts(whole, sizes, *parts)
        recorded = [(first, seconds) for first, second, seconds in RECORDED if not second]
        whole.plot(*np.transpose(recorded), "o", color="black", label="recorded")
        whole.set(title="One stack", xlabel="TNT", ylabel="seconds")
        whole.legend()
        costs = [1000 * cost.seconds for cost in predict(with_counts(PIT, {"first": 1280})).explosions]
        each.plot(range(1279, -1, -1), costs, color=RED)
        each.set(title="Each explosion of a stack of 1280", xlabel="TNT that remain", ylabel="ms")


def two_stacks():
    by_total = {total: splits(total) for total in (160, 320, 640, 1280, 2560, 5120)}
    with figure(IMAGES / "lag_split.png", 11.5, 3.6) as drawing:
        small, large, shapes = drawing.subplots(1, 3)
        for axes, total in ((small, 1280), (large, 5120)):
            draw_parts(axes, SHARES, *by_total[total])
            axes.plot(*recorded_splits(total), "o", color="black", label="recorded")
            axes.set(title=f"{total} TNT in two stacks", ylabel="seconds")
        large.legend(loc="upper right")
        for total, colour in zip((320, 640, 1280, 2560), (BLUE, GREEN, ORANGE, RED), strict=True):
            seconds, (shares, recorded) = by_total[total][0], recorded_splits(total)
            shapes.plot(SHARES, seconds / seconds[-1], color=colour, label=f"{total} TNT")
            shapes.plot(shares, recorded / seconds[-1], "o", color=colour)
            shapes.axvline(SHARES[seconds.argmax()], color=colour, linestyle=":", linewidth=1)
        shapes.set(title="Where the peak lies", ylabel="time, relative to one stack")
        shapes.legend()
        drawing.supxlabel("share of the TNT in the first stack", fontsize=9)
    rows = [
        (
            total,
            f"{SHARES[whole.argmax()]:.0%}",
            f"{SHARES[movement.argmax()]:.0%}",
            *(f"{value:.3g}" for value in (whole.max(), movement.max(), explosions[-1], explosions.max())),
        )
        for total, (whole, movement, explosions) in by_total.items()
    ]
    headings = "TNT", "peak at", "movement's at", "peak", "movement's", "explosions, one stack", "at most"
    print_table(headings, rows, headings)
    swapped = chamber(GAME, 640, 640)
    _, first, second = swapped.entities
    first.pos, second.pos = second.pos, first.pos
    print(
        f"640 + 640: {times(CHAMBER, 640, 640)[0]:.0f} s; corners swapped: {predict(swapped).seconds:.0f} s"
    )


def heat_maps():
    maps = {loaded: map_stacks(CHAMBER, "first", "second", loaded=loaded) for loaded in (0, 2, 10)}
    plot_stack_map(maps[2], IMAGES / "lag_map.png")
    most = np.max(maps[10].movement_seconds)
    with figure(IMAGES / "lag_loaded.png", 11.5, 3.4) as drawing:
        for axes, (loaded, costs) in zip(drawing.subplots(1, 3), maps.items(), strict=True):
            draw_heat(axes, costs, f"Movement with --loaded {loaded}", costs.movement_seconds, most)
    for loaded in (0, 2, 10, 32):
        print(f"--loaded {loaded}: the moves of 640 + 640 take {times(CHAMBER, 640, 640, loaded)[1]:.2f} s")


if __name__ == "__main__":
    single_stack()
    two_stacks()
    heat_maps()
