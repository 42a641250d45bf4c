"""What a scene would cost the game's server."""

from ticksim.tools.lag.planning import Plan, plan_acceleration
from ticksim.tools.lag.prediction import Prediction, calibrate, predict
from ticksim.tools.lag.stacks import StackMap, map_stacks

__all__ = ["Plan", "Prediction", "StackMap", "calibrate", "map_stacks", "plan_acceleration", "predict"]
