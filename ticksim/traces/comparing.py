"""Where two runs part, and how far apart they end."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, TypeAlias

from ticksim.traces.format import Frame
from ticksim.wording import exact

Record: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Difference:
    """A value is None on the side that lacks it."""

    tick: int
    subject: str
    field: str
    a: Any
    b: Any


@dataclass(frozen=True)
class Parting:
    """Of the entities with one name, or the unnamed ones of one type, the pair that ends furthest apart."""

    entity: str
    distance: float
    a_tick: int  # the last frame that lists it
    a_pos: list[float]
    b_tick: int
    b_pos: list[float]


@dataclass(frozen=True)
class Comparison:
    frames: int  # in the longer run
    first: Difference | None
    partings: list[Parting]  # the widest first
    destroyed_only_in_a: int
    destroyed_only_in_b: int


def compare(a: Iterable[Frame], b: Iterable[Frame]) -> Comparison:
    """Reads both runs to their ends, a frame at a time."""
    first, frames = None, 0
    sides = _Aftermath(), _Aftermath()
    last_equal = None
    for frames, pair in enumerate(zip_longest(a, b), 1):
        first = first or difference(*pair, tick=frames - 1)
        if not first:
            last_equal = pair[0]
            continue
        for side, frame in zip(sides, pair, strict=True):
            side.add(last_equal)
            side.add(frame)
        last_equal = None
    in_a, in_b = (side.destroyed for side in sides)
    return Comparison(frames, first, _partings(*sides), len(in_a - in_b), len(in_b - in_a))


def difference(a: Frame | None, b: Frame | None, tick: int) -> Difference | None:
    """The first thing in which two frames differ. None stands for a run that has ended."""
    if a is None or b is None:
        return Difference(tick, "the run", "state", *("ended" if x is None else "going on" for x in (a, b)))
    if a == b:
        return None
    # Explosions come first, as they are the likelier cause of the rest.
    found = (*_of_explosions(a, b), *_of_entities(a, b), *_of_blocks(a, b))
    return Difference(tick, *found[0]) if found else None


def without_drops(frames: Iterable[Frame]) -> Iterator[Frame]:
    """Where drops fly is chance that a scene does not pin, so the game's own recordings differ in it."""
    for frame in frames:
        yield frame | {"entities": [e for e in frame["entities"] if e["type"] != "item" or "id" in e]}


def shown(value: Any) -> str:
    return "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _first_unequal(a: list[Record], b: list[Record]) -> Iterator[tuple[int, Record, Record]]:
    for index, (left, right) in enumerate(zip_longest(a, b, fillvalue={})):
        if left != right:
            yield index, left, right
            return


def _first_key(a: Record, b: Record) -> str:
    return next(key for key in a | b if a.get(key) != b.get(key))


def _of_explosions(a: Frame, b: Frame) -> Iterator[tuple[str, str, Any, Any]]:
    for index, left, right in _first_unequal(a["explosions"], b["explosions"]):
        subject, key = f"explosion {index + 1}", _first_key(left, right)
        if key == "destroyed":
            cells = [set(map(tuple, side[key])) for side in (left, right)]
            cell = min(cells[0] ^ cells[1], default=None)
            if cell:
                yield (
                    subject,
                    f"block {exact(cell)}",
                    *("destroyed" if cell in c else "spared" for c in cells),
                )
                return
        yield subject, key, left.get(key), right.get(key)


def _of_entities(a: Frame, b: Frame) -> Iterator[tuple[str, str, Any, Any]]:
    for _, left, right in _first_unequal(a["entities"], b["entities"]):
        if left and right and left.get("id") == right.get("id"):
            key = _first_key(left, right)
            yield _label(left), key, left.get(key), right.get(key)
        elif not right or (left and "id" in left and all(e.get("id") != left["id"] for e in b["entities"])):
            yield _label(left), "pos", left["pos"], None
        else:
            yield _label(right), "pos", None, right["pos"]


def _of_blocks(a: Frame, b: Frame) -> Iterator[tuple[str, str, Any, Any]]:
    left, right = ({tuple(change["at"]): change["block"] for change in x["blocks"]} for x in (a, b))
    if left != right:
        cell, _ = min(left.items() ^ right.items())
        yield f"block {exact(cell)}", "state", left.get(cell, "unchanged"), right.get(cell, "unchanged")


def _label(entity: Record) -> str:
    details = ([entity["type"]] if "name" in entity else []) + (
        [f"id {entity['id']}"] if "id" in entity else []
    )
    return f"{entity.get('name', entity['type'])} ({', '.join(details) or 'made by the world'})"


@dataclass
class _Aftermath:
    """One run from the last equal frame on."""

    last_seen: dict[object, tuple[int, Record]] = field(default_factory=dict)
    destroyed: set[tuple[int, ...]] = field(default_factory=set)

    def add(self, frame: Frame | None) -> None:
        if frame:
            # Entities that the world made have no id, so only the last of each type is followed.
            self.last_seen.update({e.get("id", e["type"]): (frame["tick"], e) for e in frame["entities"]})
            for explosion in frame["explosions"]:
                self.destroyed.update(map(tuple, explosion["destroyed"]))

    def by_name(self) -> dict[str, list[tuple[int, list[float]]]]:
        """Ids shift when a count changes, so entities are paired by name and order."""
        groups = defaultdict(list)
        for tick, entity in self.last_seen.values():
            unnamed = f"unnamed {entity['type']}" if "id" in entity else f"last {entity['type']} made"
            groups[entity.get("name", unnamed)].append((tick, entity["pos"]))
        return groups


def _partings(a: _Aftermath, b: _Aftermath) -> list[Parting]:
    partings = []
    others = b.by_name()
    for name, group in a.by_name().items():
        pairs = [pair for pair in zip(group, others.get(name, ()), strict=False) if pair[0] != pair[1]]
        if pairs:
            left, right = max(pairs, key=lambda pair: math.dist(pair[0][1], pair[1][1]))
            partings.append(Parting(name, math.dist(left[1], right[1]), *left, *right))
    return sorted(partings, key=lambda parting: -parting.distance)
