"""Checks of a whole scene, however it was made."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import TypeVar

from ticksim import limits
from ticksim.errors import InputError, did_you_mean
from ticksim.files import naming
from ticksim.game.blocks import Cell
from ticksim.game.catalogue import Game, get_game, plain_id
from ticksim.limits import require_at_most, require_between
from ticksim.scene.decoding import decode_scene, entry_label, to_document
from ticksim.scene.entries import check_blast, check_cell, check_fill, check_spawn, check_use
from ticksim.scene.expectations import check_expect, known_name
from ticksim.scene.model import Fill, Placement, Rules, Scene, Spawn

T = TypeVar("T")


def checked(scene: Scene) -> Scene:
    """A valid copy with plain ids, absolute paths and no commands left; or an InputError."""
    if not isinstance(scene, Scene):
        raise InputError(f"a Scene is needed, not {scene!r:.60}; ticksim.load() reads one from a file")
    return checked_document(to_document(scene), Path())


def checked_document(document: object, folder: Path) -> Scene:
    """The scene in a file's tables and lists. Its paths start from `folder`."""
    scene = decode_scene(document)
    game = get_game(scene.game)
    _check_settings(scene, game)
    budget = _Budget()

    def check_counted_fill(fill: Fill) -> None:
        check_fill(fill, game)
        budget.add_fill(fill)

    def check_counted_spawn(spawn: Spawn) -> None:
        check_spawn(spawn, game)
        budget.add_spawn(spawn)

    _each("schematics", scene.schematics, lambda placement: _check_placement(placement, game, folder))
    _each("blocks", scene.blocks, check_counted_fill)
    _each("entities", scene.entities, check_counted_spawn)
    _each("explosions", scene.explosions, lambda blast: check_blast(blast, game))
    _each("uses", scene.uses, lambda use: check_use(use, game))
    _check_references(scene, game)
    return scene


def _each(key: str, entries: Sequence[T], check: Callable[[T], None]) -> None:
    for index, entry in enumerate(entries):
        try:
            check(entry)
        except InputError as error:
            raise InputError(f"{entry_label(key, index, getattr(entry, 'name', None))}: {error}") from None


class _Budget:
    """Running totals, so that the entry that passes a limit is the one named."""

    def __init__(self) -> None:
        self.entities = self.blocks = self.late_blocks = 0
        self.sections: set[tuple[int, ...]] = set()

    def add_spawn(self, spawn: Spawn) -> None:
        self.entities += spawn.count
        require_at_most("entities", self.entities, limits.ENTITIES)

    def add_fill(self, fill: Fill) -> None:
        if fill.at:
            volume = 1
            self.sections.add((fill.at[0] >> 4, fill.at[1] >> 4, fill.at[2] >> 4))
        else:
            volume = math.prod(high - low + 1 for low, high in zip(*fill.corners, strict=True))
        self.blocks += volume
        require_at_most("blocks", self.blocks, limits.BLOCKS)
        if fill.tick:
            self.late_blocks += volume
            require_at_most("blocks placed after tick 0", self.late_blocks, limits.LATE_BLOCKS)
        if not fill.at:
            self._add_sections(*fill.corners)
        require_at_most(_SECTIONS, len(self.sections), limits.SECTIONS)

    def _add_sections(self, lowest: Cell, highest: Cell) -> None:
        spans = [range(low >> 4, (high >> 4) + 1) for low, high in zip(lowest, highest, strict=True)]
        require_at_most(_SECTIONS, math.prod(map(len, spans)), limits.SECTIONS)
        self.sections.update(product(*spans))


_SECTIONS = "sections of 16x16x16 with blocks in them"


def _check_settings(scene: Scene, game: Game) -> None:
    require_between("ticks", scene.ticks, 0, limits.TICKS)
    require_between("seed", scene.seed, -(2**63), 2**63 - 1)
    if not game.behaviour.has_decay_rules:
        for field, rule in zip(Rules.__struct_fields__, Rules.__struct_encode_fields__, strict=True):
            if rule.endswith("Decay") and getattr(scene.rules, field) != getattr(Rules(), field):
                fixed = str(getattr(Rules(), field)).lower()
                raise InputError(f"rules: game {game.version} has no {rule}; it acts as if that were {fixed}")
    scene.static = [plain_id(name) for name in scene.static]
    for name in scene.static:
        is_modded = ":" in name
        if not (name in game.block_names or name in game.entity_types or is_modded):
            hint = did_you_mean(name, [*game.block_names, *game.entity_types])
            raise InputError(f"static: game {game.version} has no block or entity {name!r}{hint}")
    if scene.chunks:
        with naming("chunks"):
            scene.chunks.ticking = [_checked_rectangle(*corners) for corners in scene.chunks.ticking]


def _checked_rectangle(x0: int, z0: int, x1: int, z1: int) -> tuple[int, int, int, int]:
    for coordinate in (x0, z0, x1, z1):
        require_between("a chunk coordinate", coordinate, -limits.WORLD_RADIUS, limits.WORLD_RADIUS)
    return min(x0, x1), min(z0, z1), max(x0, x1), max(z0, z1)


def _check_placement(placement: Placement, game: Game, folder: Path) -> None:
    check_cell("at", placement.at, game)
    placement.file = str(existing_file(placement.file, folder))


def existing_file(text: str, folder: Path) -> Path:
    """Either kind of slash works everywhere, so that a scene can be shared."""
    path = folder / text.replace("\\", "/")
    try:
        if path.is_file():
            return path.resolve()
        hint = did_you_mean(path.name, (sibling.name for sibling in path.parent.iterdir()))
    except (OSError, ValueError):
        hint = ""
    raise InputError(f"there is no file {str(path)!r}{hint}")


def _check_references(scene: Scene, game: Game) -> None:
    named: dict[str, list[Spawn]] = defaultdict(list)
    for spawn in scene.entities:
        if spawn.name:
            named[spawn.name].append(spawn)
    if scene.watch is not None:
        with naming("watch"):
            scene.watch = [known_name(name, named) for name in scene.watch]
    _each("expect", scene.expect, lambda expect: check_expect(expect, game, named))
