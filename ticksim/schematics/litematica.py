"""Litematica's .litematic."""

import math
from typing import cast

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from ticksim import limits
from ticksim.errors import InputError
from ticksim.game.blocks import Cell
from ticksim.game.catalogue import plain_id
from ticksim.schematics.build import PendingTick
from ticksim.schematics.nbt import Tags, shaped
from ticksim.schematics.saved import (
    LARGEST_PALETTE,
    Positioned,
    Saved,
    SavedEntity,
    SavedState,
    Xyz,
    checked_volume,
    moved,
    region_of,
)

_LAST_OF_1_13 = 1631  # files of format 5 and later carry their own data version


class _Tick(Xyz):
    time: int = field(name="Time")
    block: str = field(name="Block", default="")
    fluid: str = field(name="Fluid", default="")
    priority: int = field(name="Priority", default=0)
    order: int = field(name="SubTick", default=0)


class _Region(Struct, rename="pascal"):
    """`position` is any corner, and `size` runs from it in either direction."""

    position: Xyz
    size: Xyz
    block_state_palette: list[SavedState]
    block_states: bytes
    tile_entities: list[Tags] = []
    entities: list[Tags] = []
    pending_block_ticks: list[_Tick] = []
    pending_fluid_ticks: list[_Tick] = []

    @property
    def extent(self) -> Cell:
        return abs(self.size.x), abs(self.size.y), abs(self.size.z)

    @property
    def lowest(self) -> Cell:
        return moved(self.position.cell, (min(0, side + 1) for side in self.size.cell))


class _File(Struct, rename="pascal"):
    version: int
    regions: dict[str, _Region]
    minecraft_data_version: int = _LAST_OF_1_13


def read_litematica(root: Tags) -> Saved:
    file = shaped(root, _File)
    regions = list(file.regions.values())
    if not regions:
        raise InputError("it has no regions")
    limits.require_at_most("regions", len(regions), limits.REGIONS)
    checked_volume(*(region.extent for region in regions))
    origin = cast(Cell, tuple(np.min([region.lowest for region in regions], axis=0).tolist()))
    end = cast(Cell, tuple(np.max([moved(r.lowest, r.extent) for r in regions], axis=0).tolist()))
    saved = Saved(f"Litematica v{file.version}", file.minecraft_data_version, moved(end, origin, -1), [])
    ticks: list[tuple[_Tick, Cell]] = []
    for region in regions:
        corner = moved(region.lowest, origin, -1)
        palette = region.block_state_palette
        indices = _unpack(region.block_states, len(palette), math.prod(region.extent))
        saved.regions.append(region_of(corner, region.extent, palette, indices))
        for tags in region.tile_entities:
            saved.block_entities[moved(shaped(tags, Xyz).cell, corner)] = tags
        for tags in region.entities:  # these alone count from `position`
            pos = shaped(tags, Positioned).pos
            saved.entities.append(SavedEntity(moved(pos, moved(region.position.cell, origin, -1)), tags))
        ticks += [(tick, corner) for tick in region.pending_block_ticks + region.pending_fluid_ticks]
    for tick, corner in sorted(ticks, key=lambda pair: (pair[0].time, pair[0].priority, pair[0].order)):
        cell, name = moved(tick.cell, corner), plain_id(tick.block or tick.fluid)
        saved.pending_ticks.append(PendingTick(cell, name, tick.time, tick.priority, not tick.block))
    return saved


def _unpack(longs: bytes, palette_size: int, count: int) -> NDArray[np.uint16]:
    """Indices lie end to end from the lowest bit of each long, so eight of them fill `bits` bytes."""
    limits.require_at_most("block states", palette_size, LARGEST_PALETTE)
    bits = max(2, (palette_size - 1).bit_length())
    if len(longs) * 8 < count * bits:
        raise InputError("it is cut off or damaged: a region has too few blocks for its size")
    stream = np.frombuffer(longs, ">u8").astype("<u8").view(np.uint8)
    octets = np.resize(stream, (math.ceil(count / 8), bits))
    indices = np.empty((len(octets), 8), np.uint16)
    for place in range(8):
        first, shift = divmod(place * bits, 8)
        window = np.zeros(len(octets), np.uint32)
        for byte in range(math.ceil((shift + bits) / 8)):
            window |= octets[:, first + byte].astype(np.uint32) << 8 * byte
        indices[:, place] = (window >> shift) & (2**bits - 1)
    return indices.ravel()[:count]
