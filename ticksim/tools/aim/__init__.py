"""How many TNT reach a target."""

from ticksim.tools.aim.aiming import aim
from ticksim.tools.aim.picture import plot_shots
from ticksim.tools.aim.shots import Shot

__all__ = ["Shot", "aim", "plot_shots"]
