"""One scene, run over many seeds and values."""

from ticksim.tools.sweep.picture import plot_sweep
from ticksim.tools.sweep.results import Sweep
from ticksim.tools.sweep.sweeping import sweep

__all__ = ["Sweep", "plot_sweep", "sweep"]
