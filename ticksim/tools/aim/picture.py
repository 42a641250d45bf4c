"""The shots from the side, and their arrivals from above."""

from collections.abc import Sequence

import numpy as np

from ticksim.files import AnyPath
from ticksim.tools.aim.flight import follow
from ticksim.tools.aim.shots import Shot
from ticksim.tools.plotting import figure

_MOST_SHOTS = 6  # as many as there are colours


def plot_shots(shots: Sequence[Shot], target: tuple[float, float], path: AnyPath) -> None:
    with figure(path, 10.0, 4.4) as drawing:
        side, above = drawing.subplots(1, 2, width_ratios=(3, 2))
        for number, shot in enumerate(shots[:_MOST_SHOTS], 1):
            x, y, z = np.array([body.pos for _, body in follow(shot.scene, shot.tick)]).T
            loads = ", ".join(f"{count:,} {name}" for name, count in shot.counts.items())
            label = f"{number}: {loads}; tick {shot.tick:,}"
            [line] = side.plot(np.hypot(x - x[0], z - z[0]), y, "-o", markevery=[-1], label=label)
            above.plot(x[-1], z[-1], "o", color=line.get_color())
            above.annotate(str(number), (x[-1], z[-1]), xytext=(5, 4), textcoords="offset points")
        side.set(title="From the side", xlabel="blocks from the cannon", ylabel="y")
        reach = 1.25 * max(0.5, *(shot.miss for shot in shots[:_MOST_SHOTS]))
        above.plot(*target, "k+", markersize=14)
        above.set(title="Arrivals around the target, from above", xlabel="x", ylabel="z", aspect="equal")
        above.set(xlim=(target[0] - reach, target[0] + reach), ylim=(target[1] + reach, target[1] - reach))
        above.locator_params(nbins=4)
        drawing.legend(loc="outside lower center", ncols=3)
