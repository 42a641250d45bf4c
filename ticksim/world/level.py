"""One world as the systems see it: the kernels' storage, and Python's ways into it."""

from collections.abc import Callable
from random import Random
from typing import get_args, get_type_hints

from ticksim.game.blocks import BlockState
from ticksim.game.catalogue import get_game
from ticksim.game.entities import VEHICLES, Kind
from ticksim.game.sources import SOURCES, Source
from ticksim.game.versions import single
from ticksim.scene.model import Scene
from ticksim.world.blocks import Blocks
from ticksim.world.chance import as_signed
from ticksim.world.entities import Entities
from ticksim.world.events import Blaster, Explosion
from ticksim.world.facts import absorption
from ticksim.world.geometry import FAR, Span
from ticksim.world.grid import ROOM_FOR_CELLS
from ticksim.world.log import Log
from ticksim.world.state import MOST_SAMPLES_PER_AXIS, World

DIFFICULTIES: tuple[str, ...] = get_args(get_type_hints(Scene)["difficulty"])


class Level:
    def __init__(self, scene: Scene, behaviour_flags: Callable[[BlockState], int]) -> None:
        self.scene = scene
        self.game = get_game(scene.game)
        self.tick = 0
        self.world = world = World(rules=self.game.behaviour)
        world.seed = as_signed(scene.seed)
        world.difficulty = DIFFICULTIES.index(scene.difficulty)
        world.drops_blocks = scene.rules.do_tile_drops
        world.view = 1
        self.random = Random(world.seed % 2**64)
        self.blocks = Blocks(world, self.game, behaviour_flags)
        self.entities = Entities(world, self.game, scene, self.random)
        self.attach(Log())
        for blaster in Blaster:
            self.describe(world.blasts.add(), SOURCES[blaster.name.lower()])
        if scene.chunks:
            world.has_lazy_chunks = True
            for x0, z0, x1, z1 in scene.chunks.ticking:
                world.ticking.append(Span((x0, -FAR, z0), (x1, FAR, z1)))
        world.found_cells.reserve(ROOM_FOR_CELLS)
        world.stops.extend_with_zeros(3)
        world.samples.extend_with_zeros(3 * MOST_SAMPLES_PER_AXIS)
        world.verdicts.reserve(MOST_SAMPLES_PER_AXIS**3)
        world.stretches.reserve(32)
        world.touches.reserve(ROOM_FOR_CELLS)

    def attach(self, log: Log) -> None:
        self.log = log
        log.attach(self.world, self.blocks.palette.states)
        self.entities.make_room(0)

    def describe(self, explosion: Explosion, source: Source) -> None:
        """Fill in what an explosion gets from its source under this scene's game rules."""
        rules = self.scene.rules
        is_restrained = source.drop_rule == "mob" and not rules.mob_griefing
        explosion.power = source.power
        explosion.breaks_blocks = not (source.is_wind or is_restrained)
        explosion.decays = {
            "tnt": rules.tnt_explosion_drop_decay,
            "mob": rules.mob_explosion_drop_decay,
            "block": rules.block_explosion_drop_decay,
        }.get(source.drop_rule, False)
        explosion.fire = source.fire and not is_restrained
        explosion.is_wind = source.is_wind
        explosion.by_entity = source.is_entity
        explosion.is_charged = source is SOURCES["charged_creeper"]
        explosion.has_culprit = source.is_own_culprit
        explosion.most_absorption = absorption(single(source.resistance_cap))
        explosion.push_factor = source.push_factor
        if self.game.behaviour.harmless_blasts_spare_objects and not explosion.breaks_blocks:
            spares_vehicles = is_restrained and source.is_entity
            explosion.spared_kinds = Kind.ITEM | Kind.ARMOR_STAND | Kind.HANGING | (VEHICLES * spares_vehicles)
