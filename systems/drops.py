"""Turns the blocks that an explosion destroyed into item entities."""

from collections import defaultdict
from dataclasses import dataclass

import esper

from ticksim.game.blocks import Cell
from ticksim.game.items import stack_size
from ticksim.game.loot import roll_block
from ticksim.game.versions import single
from ticksim.systems.removal import Destroyed
from ticksim.world.blocks import Block
from ticksim.world.level import Level

_LARGEST_PILE = 16


@dataclass(eq=False)
class _Pile:
    item: str
    count: int
    cell: Cell


def _top_up(unfinished: list[_Pile], item: str, count: int) -> int:
    """Add to the earlier piles, oldest first, and return what is left."""
    stack = stack_size(item)
    for pile in unfinished[:]:
        if pile.count + count <= stack:
            room = max(0, min(_LARGEST_PILE, stack) - pile.count)
            if count < room:
                pile.count += count
                return 0
            pile.count, count = pile.count + room, count - room
            unfinished.remove(pile)
    return count


class Drops(esper.Processor):
    def process(self, level: Level) -> None:
        if not (level.selected and level.scene.rules.do_tile_drops):
            return
        explosion = level.explosion
        survival, by_entity = single(1 / explosion.power) if explosion.decays else 1.0, explosion.by_entity
        piles: list[_Pile] = []
        unfinished: dict[str, list[_Pile]] = defaultdict(list)
        for entity, (block, destroyed) in sorted(esper.get_components(Block, Destroyed)):
            esper.delete_entity(entity, immediate=True)
            for item, count in roll_block(destroyed.state, level.random, survival, by_entity):
                if left := _top_up(unfinished[item], item, count):
                    piles.append(_Pile(item, left, block.cell))
                    unfinished[item].append(piles[-1])
            if destroyed.state.name.startswith("infested_"):
                x, y, z = block.cell
                level.entities.make("silverfish", (x + 0.5, y, z + 0.5))
        for pile in piles:
            level.entities.drop_in_cell(pile.item, pile.count, pile.cell)
