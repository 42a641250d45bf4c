"""Binary NBT as plain dicts and lists. Byte arrays and long arrays stay bytes, for NumPy."""

import gzip
import io
import struct
import zlib
from typing import Any, TypeAlias, TypeVar

import msgspec
import pynbt

from ticksim import limits
from ticksim.errors import InputError

Tags: TypeAlias = dict[str, Any]
T = TypeVar("T")

_GZIP = b"\x1f\x8b"
_COMPOUND = b"\x0a"


class _Source:
    """What pynbt reads numbers through. It counts tags, as a few packed bytes can stand for millions."""

    def __init__(self, src: io.BytesIO) -> None:
        self.src = src
        self.tags = 0

    def __call__(self, layout: str, size: int) -> Any:
        data = self.src.read(size)
        if layout == "b":  # starts each member of a compound
            self._count(1)
        elif layout == "bi":  # starts a list
            self._count(int.from_bytes(data[1:], signed=True))
        elif layout[0].isdigit():  # an array
            if layout[-1] == "q":
                return data
            self._count(size // 4)
        return struct.unpack(">" + layout, data)

    def _count(self, tags: int) -> None:
        self.tags += max(tags, 0)
        if self.tags > limits.NBT_TAGS:
            raise InputError(f"it holds more than the limit of {limits.NBT_TAGS:,} tags")


def parse_nbt(data: bytes) -> Tags:
    stream = io.BytesIO(_unpacked(data) if data.startswith(_GZIP) else data)
    if stream.read(1) != _COMPOUND:
        raise InputError("this is not a schematic: it holds no NBT data")
    try:
        root: Tags = _plain(pynbt.TAG_Compound.read(_Source(stream)))
    except InputError:
        raise
    except (struct.error, IndexError, ValueError, RuntimeError):
        raise InputError("the file is cut off or damaged, or is not for Java Edition") from None
    return root


def _unpacked(data: bytes) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        raise InputError("the file is cut off or damaged") from None
    if len(unpacked) > limits.FILE_BYTES:
        raise InputError(f"unpacked, it is larger than the limit of {limits.FILE_BYTES >> 20} MB")
    return unpacked


def _plain(tag: Any) -> Any:
    if isinstance(tag, dict):
        return {key: _plain(member) for key, member in tag.items()}
    if isinstance(tag, list):
        return [_plain(member) for member in tag]
    return tag.value


def shaped(tags: object, layout: type[T]) -> T:
    """The tags as the class that describes their layout."""
    try:
        return msgspec.convert(tags, layout, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"the NBT data is not as the game writes it: {error}") from None
