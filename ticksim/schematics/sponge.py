"""The Sponge format, .schem, which WorldEdit writes."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, field
from numpy.typing import NDArray

from ticksim.errors import InputError
from ticksim.game.blocks import Cell
from ticksim.schematics.nbt import Tags, shaped
from ticksim.schematics.saved import (
    FIRST_WITH_NAMES,
    LARGEST_PALETTE,
    Saved,
    SavedEntity,
    SavedState,
    Sized,
    checked_volume,
    region_of,
    within_build,
)


class _BlockEntity(Struct, rename="pascal"):
    pos: Cell


class _Blocks(Struct, rename="pascal"):
    palette: dict[str, Annotated[int, Meta(ge=0, lt=LARGEST_PALETTE)]]
    data: bytes
    block_entities: list[Tags] = []


class _File(Sized, rename="pascal"):
    version: int
    blocks: _Blocks
    data_version: int = FIRST_WITH_NAMES
    offset: Cell = (0, 0, 0)
    metadata: Tags = field(default_factory=dict)
    entities: tuple[Tags, ...] = ()


def read_sponge(root: Tags) -> Saved:
    if "BlockData" in root:  # before version 3, the blocks had no compound of their own
        block_entities = root.get("BlockEntities", root.get("TileEntities", []))
        blocks = {"Palette": root.get("Palette"), "Data": root["BlockData"], "BlockEntities": block_entities}
        root = {**root, "Blocks": blocks}
    file = shaped(root, _File)
    if not 1 <= file.version <= 3:
        raise InputError(f"it has version {file.version} of the Sponge format; ticksim reads 1 to 3")
    checked_volume(file.size)
    palette = [SavedState("(not in the palette)")] * (max(file.blocks.palette.values(), default=0) + 1)
    for text, index in file.blocks.palette.items():
        palette[index] = SavedState.parse(text)
    origin = file.offset if file.version < 3 and "WEOffsetX" in file.metadata else (0, 0, 0)
    return Saved(
        f"Sponge v{file.version}",
        file.data_version if file.data_version >= FIRST_WITH_NAMES else None,
        file.size,
        [region_of((0, 0, 0), file.size, palette, _varints(file.blocks.data))],
        {shaped(tags, _BlockEntity).pos: _flat(tags) for tags in file.blocks.block_entities},
        [SavedEntity(within_build(tags, origin, file.size), _flat(tags)) for tags in file.entities],
    )


def _flat(tags: Tags) -> Tags:
    """Version 3 keeps the game's own tags in `Data`."""
    data = tags.get("Data")
    return (data if isinstance(data, dict) else tags) | {"id": tags.get("Id", tags.get("id"))}


def _varints(data: bytes) -> NDArray[np.uint8 | np.uint32]:
    """Seven bits a byte, the lowest first; the top bit says that more follow."""
    stream = np.frombuffer(data, np.uint8)
    ends = stream < 0x80
    if ends.all():
        return stream
    values = stream[ends].astype(np.uint32)
    reaching = ends.copy()  # the last bytes of the values that are longer than `back`
    for back in range(1, 5):
        reaching[:back] = False
        reaching[back:] &= ~ends[:-back]
        longer = reaching[ends]
        values[longer] = values[longer] << 7 | stream[:-back][reaching[back:]] & 0x7F
        if not longer.any():
            break
    return values
