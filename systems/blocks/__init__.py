"""Block updates: redstone, pistons, falling blocks and fluids, in the game's order.

`BlockUpdates` is the way in. `updater` has the rules that all blocks share, and `kinds` says which
of the other modules gives each block its behaviour.
"""

from ticksim.systems.blocks.kinds import feels_touch, is_inert, is_power_source
from ticksim.systems.blocks.phases import BlockEvents, FluidTicks, MovingBlocks, ScheduledTicks
from ticksim.systems.blocks.updates import BlockUpdates

__all__ = [
    "BlockEvents",
    "BlockUpdates",
    "FluidTicks",
    "MovingBlocks",
    "ScheduledTicks",
    "feels_touch",
    "is_inert",
    "is_power_source",
]
