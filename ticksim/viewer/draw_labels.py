"""Names, counts and fuses of entities."""

from dataclasses import dataclass

import numpy as np
from pygame import Rect, Surface

from ticksim.game.entities import LIVING, Kind
from ticksim.viewer.colours import TEXT, VOID, WHITE
from ticksim.viewer.playback import Still
from ticksim.viewer.steps import Integers
from ticksim.viewer.theme import Face, lettering, plate, write

_MOST_LABELS = 60
_MOST_FUSE_TAGS = 8  # more would hide what they label
_ROOM_FOR_FUSE = 15  # pixels


@dataclass
class _Heap:
    """Entities that cover each other, which is a stack to the eye even where the engine keeps them apart."""

    box: Rect
    type: int
    name: int
    count: int
    fuse: int | None  # the shortest
    health: float | None


def draw_labels(surface: Surface, still: Still, seen: Integers, boxes: Integers) -> None:
    fuses: list[Rect] = []
    tags: list[Rect] = []
    heaps = _heaps(still, seen, boxes)
    for heap in heaps:
        parts = [(still.recording.words[heap.name] + f" ×{heap.count}" * (heap.count > 1)).strip()]
        if heap.fuse is not None:
            face = Face.NUMBER if heap.box.w >= 26 else Face.TINY
            visible = heap.box.clip(surface.get_rect())
            place = lettering(str(heap.fuse), face, WHITE).get_rect(center=visible.center)
            if heap.box.w >= max(place.w, _ROOM_FOR_FUSE) and place.inflate(8, 0).collidelist(fuses) < 0:
                fuses.append(write(surface, str(heap.fuse), face, WHITE, center=place.center))
            elif len(heaps) <= _MOST_FUSE_TAGS or any(parts):
                parts.append(f"fuse {heap.fuse}")
        if heap.health is not None and heap.count == 1:
            parts.append(f"{heap.health:.3g} hp")
        if any(parts):
            _tag(surface, " · ".join(filter(None, parts)), heap.box, tags)


def _heaps(still: Still, seen: Integers, boxes: Integers) -> list[_Heap]:
    """The last drawn first."""
    rows, seen = still.entities, seen[::-1]
    keys = (boxes[seen, 0] << 42) + (boxes[seen, 1] << 21) + rows["type"][seen] + rows["name"][seen] * 1024
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    counts = np.bincount(which, rows["count"][seen]).astype(np.int64)
    fuses = rows["fuse"][seen[firsts]]
    np.minimum.at(fuses, which, rows["fuse"][seen])
    chosen = np.argsort(firsts)
    if len(chosen) > _MOST_LABELS:  # in a crowd only names and true stacks are worth reading
        tops = seen[firsts[chosen]]
        chosen = chosen[(rows["name"][tops] > 0) | (rows["count"][tops] > 1)]
    heaps: list[_Heap] = []
    for n in chosen if len(chosen) <= _MOST_LABELS else ():
        row, box = rows[seen[firsts[n]]], Rect(boxes[seen[firsts[n]]].tolist())
        new = _Heap(
            box,
            int(row["type"]),
            int(row["name"]),
            int(counts[n]),
            int(fuses[n]) if row["kind"] == Kind.TNT else None,
            float(row["health"]) if row["kind"] & LIVING else None,
        )
        if old := next((heap for heap in heaps if _covers(heap, new)), None):
            old.count += new.count
            old.fuse = old.fuse and new.fuse and min(old.fuse, new.fuse)
        else:
            heaps.append(new)
    return heaps


def _covers(heap: _Heap, other: _Heap) -> bool:
    apart = max(abs(heap.box.x - other.box.x), abs(heap.box.y - other.box.y))
    return (heap.type, heap.name) == (other.type, other.name) and apart <= min(max(heap.box.w // 3, 3), 16)


def _tag(surface: Surface, text: str, box: Rect, taken: list[Rect]) -> None:
    """A label above the box, or above the labels that are there already."""
    label = lettering(text, Face.TINY, TEXT, 200)
    place = label.get_rect(midbottom=(box.centerx, box.top - 6)).inflate(8, 2).clamp(surface.get_rect())
    for _ in range(3):
        if place.collidelist(taken) < 0:
            taken.append(place)
            plate(surface, place, VOID, radius=4, alpha=205)
            surface.blit(label, label.get_rect(center=place.center))
            return
        place.y -= place.h + 1
