"""Records and tables: NumPy storage that Python and kernels read through the same field names.

A record class only declares its fields. Its instances are views, and a kernel gets a bare pointer, so a call
costs the same however much the world holds and no reference is ever counted in an inner loop.
"""

from __future__ import annotations

import struct
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, ClassVar, Generic, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Int32: TypeAlias = Annotated[int, "i4"]
UInt16: TypeAlias = Annotated[int, "u2"]
Bits64: TypeAlias = Annotated[int, "u8"]
Item = TypeVar("Item")

HEADER = np.dtype([("address", "i8"), ("capacity", "i8"), ("size", "i8")])
_CAPACITY, _SIZE = 1, 2


def _once_per_class(describe: Callable[[Any], Item]) -> Callable[[Any], Item]:
    return cache(describe)


@_once_per_class
def members(cls: type) -> dict[str, Any]:
    """The annotated fields of a class that storage can hold: all but text."""
    hints = get_type_hints(cls, include_extras=True)
    return {
        name: hint for name, hint in hints.items() if hint is not str and get_origin(hint) is not ClassVar
    }


@_once_per_class
def dtype_of(hint: Any) -> np.dtype[Any]:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in (bool, int, float):
        return np.dtype({bool: "?", int: "i8", float: "f8"}[hint])
    if origin is Annotated:
        return np.dtype(str(arguments[1]))
    if origin is tuple:
        return np.dtype((dtype_of(arguments[0]), (len(arguments),)))
    if origin is Table:
        return np.dtype(HEADER.descr, align=True)
    return np.dtype([(name, dtype_of(member)) for name, member in members(hint).items()], align=True)


def offset_of(cls: type, name: str) -> int:
    fields = dtype_of(cls).fields
    assert fields is not None
    return fields[name][1]


@cache
def _accessor(hint: Any, offset: int) -> property:
    """A property for the number, tuple or named tuple of tuples that lies `offset` bytes into a record."""
    dtype = dtype_of(hint)
    if dtype.names:
        parts = [_accessor(part, offset + offset_of(hint, name)) for name, part in members(hint).items()]

        def write_parts(view: Record, value: Any) -> None:
            for part, piece in zip(parts, value, strict=True):
                part.__set__(view, piece)

        return property(lambda view: hint(*[part.__get__(view) for part in parts]), write_parts)
    code = {"f8": "d", "i8": "q", "u8": "Q", "i4": "i", "u2": "H", "b1": "?"}[dtype.base.str[1:]]
    layout = struct.Struct(code * (dtype.shape[0] if dtype.shape else 1))
    read, write = layout.unpack_from, layout.pack_into
    if dtype.shape:
        return property(
            lambda view: read(view.table.memory, view.start + offset),
            lambda view, value: write(view.table.memory, view.start + offset, *value),
        )
    return property(
        lambda view: read(view.table.memory, view.start + offset)[0],
        lambda view, value: write(view.table.memory, view.start + offset, value),
    )


def _is_inner_struct(hint: Any) -> bool:
    return get_origin(hint) is Table or hasattr(hint, "__dataclass_fields__")


class Record:
    """A view of one row of a table. It stays valid when the table grows."""

    def __init_subclass__(cls) -> None:
        for name, hint in members(cls).items():
            if not _is_inner_struct(hint):
                setattr(cls, name, _accessor(hint, offset_of(cls, name)))

    def __init__(self, table: Table[Any], start: int) -> None:
        self.table = table
        self.start = start

    def _address(self) -> int:
        return self.table.header[0] + self.start

    address = property(_address)

    def copy_from(self, other: Record) -> None:
        size = self.table.stride
        row = other.table.memory[other.start : other.start + size]
        self.table.memory[self.start : self.start + size] = row


class Table(Generic[Item]):
    """A list in NumPy storage. Only Python can make it grow, so it reserves room for what kernels add."""

    def __init__(self, item: Any, header: memoryview | None = None) -> None:
        self.item = item
        self.dtype = dtype_of(item)
        self.stride = self.dtype.itemsize
        self.header = (memoryview(bytearray(HEADER.itemsize)) if header is None else header).cast("q")
        self.memory = memoryview(bytearray())
        self._holds_records = isinstance(item, type) and issubclass(item, Record)

    @property
    def array(self) -> NDArray[Any]:
        """The rows as a NumPy view, which is valid until the table next grows."""
        return np.frombuffer(self.memory, self.dtype, len(self))

    def reserve(self, extra: int) -> None:
        """Make room for `extra` more rows."""
        needed = self.header[_SIZE] + extra
        if needed > self.header[_CAPACITY]:
            capacity = max(needed, 2 * self.header[_CAPACITY])
            used = self.header[_SIZE] * self.stride
            storage = np.empty(capacity * self.stride, np.uint8)
            storage.data[:used] = self.memory[:used]
            self.memory = storage.data
            self.header[0], self.header[_CAPACITY] = storage.__array_interface__["data"][0], capacity

    def extend(self, rows: NDArray[Any]) -> None:
        first = len(self)
        self.reserve(len(rows))
        self.header[_SIZE] += len(rows)
        self.array[first:] = rows

    def extend_with_zeros(self, count: int) -> None:
        self.reserve(count)
        first = self.header[_SIZE] * self.stride
        self.header[_SIZE] += count
        self.memory[first : first + count * self.stride] = bytes(count * self.stride)

    def drop_first(self, count: int) -> None:
        rest = self.array[count:].copy()
        self.truncate(0)
        self.extend(rest)

    # The rest also works in kernels.

    def __len__(self) -> int:
        return self.header[_SIZE]

    def __getitem__(self, index: int) -> Item:
        if not 0 <= index < self.header[_SIZE]:
            raise IndexError(index)
        if self._holds_records:
            return self.item(self, index * self.stride)  # type: ignore[no-any-return]
        return _accessor(self.item, 0).__get__(Record(self, index * self.stride))  # type: ignore[no-any-return]

    def __setitem__(self, index: int, value: Item) -> None:
        if not 0 <= index < self.header[_SIZE]:
            raise IndexError(index)
        _accessor(self.item, 0).__set__(Record(self, index * self.stride), value)

    def add(self) -> Item:
        """A new last row, all zero."""
        self.extend_with_zeros(1)
        return self[len(self) - 1]

    def append(self, value: Item) -> None:
        self.extend_with_zeros(1)
        self[len(self) - 1] = value

    def truncate(self, size: int) -> None:
        self.header[_SIZE] = size

    def spare(self) -> int:
        return self.header[_CAPACITY] - self.header[_SIZE]


@cache
def _packed(constants: Any) -> bytes:
    values = tuple(getattr(constants, name) for name in members(type(constants)))
    return np.array(values, dtype_of(type(constants))).tobytes()


@_once_per_class
def _inner_structs(cls: type) -> list[tuple[str, Any, slice]]:
    return [
        (name, get_args(hint), slice(offset_of(cls, name), offset_of(cls, name) + dtype_of(hint).itemsize))
        for name, hint in members(cls).items()
        if _is_inner_struct(hint)
    ]


class Store(Record):
    """A record that stands alone, and whose fields may also be tables and frozen dataclasses."""

    address = 0  # it never moves, and a plain attribute is quickest to pass

    def __init__(self, **constants: Any) -> None:
        super().__init__(Table(type(self)), 0)
        self.table.extend_with_zeros(1)
        self.address = self._address()
        for name, item, place in _inner_structs(type(self)):
            if item:
                setattr(self, name, Table(item[0], self.table.memory[place]))
            else:
                setattr(self, name, constants[name])
                self.table.memory[place] = _packed(constants[name])
