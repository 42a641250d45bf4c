"""/summon, /setblock and /fill lines as scene entries, read as one game version reads them."""

import io
import math
import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from ticksim.errors import InputError, did_you_mean
from ticksim.game.blocks import Cell
from ticksim.game.catalogue import Game, plain_id
from ticksim.game.items import container_slots
from ticksim.scene.dialects import as_read
from ticksim.scene.entries import check_position
from ticksim.scene.model import Fill, Spawn, Vec
from ticksim.schematics.nbt import Tags
from ticksim.schematics.snbt import parse_snbt, split_snbt
from ticksim.schematics.tags import read_contents, read_name, read_spawn

_USAGE = {
    "summon": "summon TYPE X Y Z {tags}",
    "setblock": "setblock X Y Z BLOCK",
    "fill": "fill X Y Z X Y Z BLOCK",
}
_COORDINATES = {"summon": slice(1, 4), "setblock": slice(3), "fill": slice(6)}  # among the arguments
_FOR_PLAYERS_ONLY = ("say", "tell", "msg", "tellraw", "title", "playsound", "particle")
_COORDINATE = re.compile(r"(~?)(-?(?:\d+\.?\d*|\.\d+))?", re.ASCII)
_FILTER = re.compile(r"replace ([^ \[]+ ?(?:\[[^\]]*\])?) ?(.*)")
_BLOCK = re.compile(r"([^\s\[{]+\s*(?:\[[^\]]*\]?)?)\s*(.*)", re.DOTALL)


def command_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each command with its line number. A backslash at the end of a line joins the next to it."""
    start = 0
    parts: list[str] = []
    for number, line in enumerate(io.StringIO(text + "\n\n", newline=None), 1):
        line = line.strip()
        start = start if parts else number
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            command, parts = "".join(parts).strip(), []
            if command and not command.startswith("#"):
                yield start, command


def read_command(line: str, game: Game, origin: Vec | None) -> list[Fill] | Spawn:
    verb, arguments = _verb_and_arguments(line)
    if verb in _FOR_PLAYERS_ONLY:
        return []
    if verb not in _USAGE:
        raise InputError(
            f"ticksim reads summon, setblock and fill, not {verb!r:.40}{did_you_mean(verb, _USAGE)}"
        )
    if verb == "summon":
        return _summon(arguments, game, origin)
    coordinates = _COORDINATES[verb].stop
    words = arguments.split(maxsplit=coordinates)
    block = _BLOCK.fullmatch(words[-1]) if len(words) > coordinates else None
    if not block:
        raise InputError(f"write it like '{_USAGE[verb]}'")
    tags, mode = split_snbt(block[2]) if block[2].startswith("{") else ({}, block[2])
    first = _cell(words[:3], origin)
    last = _cell(words[3:6], origin) if verb == "fill" else first
    box = Fill(block[1], from_=first, to=last, items=_items(block[1], tags, game))
    return _in_mode(box, " ".join(mode.lower().split()))


def is_relative(text: str) -> bool:
    """Whether the commands would build the same thing wherever they were run."""
    commands = (_verb_and_arguments(line) for _, line in command_lines(text))
    return all(
        word.startswith("~")
        for verb, arguments in commands
        for word in arguments.split()[_COORDINATES.get(verb, slice(0))]
    )


def _verb_and_arguments(line: str) -> tuple[str, str]:
    word, *rest = line.lstrip("/ ").split(maxsplit=1) or [""]
    return plain_id(word), "".join(rest)


def _summon(arguments: str, game: Game, origin: Vec | None) -> Spawn:
    words = arguments.split(maxsplit=4)
    if len(words) not in (1, 4, 5):
        raise InputError(f"write it like '{_USAGE['summon']}'")
    entity_type = game.entity_type(words[0])
    if entity_type.name == "player":
        raise InputError("the game cannot summon a player; give it an entry in entities")
    tags = as_read(parse_snbt(words[4]) if len(words) == 5 else {}, entity_type.name, game)
    if entity_type.name == "falling_block":
        _check_falling_time(tags, game)
    pos = _position(words[1:4] or ["~"] * 3, origin, centred=True)
    spawn = read_spawn(entity_type, pos, tags, game, game.behaviour.data_version)
    spawn.name = read_name(tags)
    return spawn


def _check_falling_time(tags: Tags, game: Game) -> None:
    time = tags.get("Time", 0)
    if time == 0 and game.behaviour.falling_block_leaves_in_first_turn:
        raise InputError(f"game {game.version} removes a falling block at once unless it has Time:1")
    if time not in (0, 1):
        raise InputError("ticksim starts a falling block at Time:1, and at no other")


def _position(words: list[str], origin: Vec | None, *, centred: bool) -> Vec:
    def coordinate(axis: int) -> float:
        word = words[axis]
        match = _COORDINATE.fullmatch(word)
        if not match:
            raise InputError(f"{word!r:.40} is not a coordinate such as 12, -0.5 or ~3")
        if match[1]:
            if origin is None:
                raise InputError(
                    "the position is relative; in a scene, give [[commands]] an origin = [x, y, z]"
                )
            return origin[axis] + float(match[2] or 0)
        is_whole = "." not in word
        if not centred and not is_whole:
            raise InputError(f"a block's coordinates are whole numbers, not {word}")
        return float(word) + (0.5 if centred and is_whole and axis != 1 else 0.0)

    return coordinate(0), coordinate(1), coordinate(2)


def _cell(words: list[str], origin: Vec | None) -> Cell:
    pos = _position(words, origin, centred=False)
    check_position("the position", pos)
    return math.floor(pos[0]), math.floor(pos[1]), math.floor(pos[2])


def _items(block: str, tags: Tags, game: Game) -> dict[str, int]:
    name = game.state(block).name
    if "LootTable" in tags:
        raise InputError("ticksim does not simulate a LootTable; list the Items")
    totals: Counter[str] = Counter()
    if tags:
        stacks = read_contents(as_read(tags, name, game), game, game.behaviour.data_version)
        for slot, (item, count) in sorted(stacks.items()):
            if 0 <= slot < container_slots(name):
                totals[item] += count
    return dict(totals)


def _in_mode(box: Fill, mode: str) -> list[Fill]:
    if only := _FILTER.fullmatch("replace air" if mode == "keep" else mode):
        box.replace, mode = only.groups()
        if only[1].startswith("#"):
            raise InputError(f"ticksim does not know block tags such as {only[1]!r:.60}; name each block")
    low, high = box.corners
    if mode in ("", "replace", "strict"):
        return [replace(box, at=low, from_=None, to=None) if low == high else box]
    if mode not in ("hollow", "outline"):
        raise InputError(
            f"ticksim reads the modes replace, keep, strict, hollow and outline, not {mode!r:.60}"
        )
    (x0, y0, z0), (x1, y1, z1) = low, high
    if min(x1 - x0, y1 - y0, z1 - z0) < 2:  # it has no inside
        return [box]
    faces = [
        *(((x0, y, z0), (x1, y, z1)) for y in (y0, y1)),
        *(((x0, y0 + 1, z), (x1, y1 - 1, z)) for z in (z0, z1)),
        *(((x, y0 + 1, z0 + 1), (x, y1 - 1, z1 - 1)) for x in (x0, x1)),
    ]
    fills = [replace(box, from_=first, to=last) for first, last in faces]
    inside = Fill("air", from_=(x0 + 1, y0 + 1, z0 + 1), to=(x1 - 1, y1 - 1, z1 - 1), replace=box.replace)
    return [*fills, inside] if mode == "hollow" else fills
