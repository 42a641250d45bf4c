"""Teaches Numba the records and tables of `records`: each is a pointer, and a field is a load or a store."""

import operator
from enum import IntEnum
from functools import cache
from typing import Annotated, Any, get_args, get_origin

from llvmlite import ir
from numba import config, from_dtype, types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing import signature, templates
from numba.extending import NativeValue, models, register_model, unbox

from ticksim.compiled.records import HEADER, Table, dtype_of, members, offset_of

_WORD = ir.IntType(64)
_FIXED_HEADER_FIELDS = ("address", "capacity")


class RecordType(types.Type):  # type: ignore[misc]
    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(cls.__name__)

    @property
    def key(self) -> type:
        return self.cls


class TableType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Table[{item}]")


register_model(RecordType)(models.OpaqueModel)
register_model(TableType)(models.OpaqueModel)


@cache
def numba_type(hint: Any) -> Any:
    """The type that a value so annotated has in a kernel. Narrow integers are widened."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated or (isinstance(hint, type) and issubclass(hint, IntEnum)):
        return types.int64
    if hint in (bool, int, float):
        return from_dtype(dtype_of(hint))
    if origin is tuple:
        return types.BaseTuple.from_types([numba_type(argument) for argument in arguments])
    if origin is Table:
        return TableType(arguments[0])
    if issubclass(hint, tuple):
        return types.BaseTuple.from_types([numba_type(member) for member in members(hint).values()], hint)
    return RecordType(hint)


def _stored_type(hint: Any) -> Any:
    return from_dtype(dtype_of(hint)) if get_origin(hint) is Annotated else numba_type(hint)


def _typed_pointer(context: Any, builder: Any, pointer: Any, hint: Any) -> Any:
    return builder.bitcast(pointer, context.get_data_type(_stored_type(hint)).as_pointer())


def _read(context: Any, builder: Any, pointer: Any, hint: Any) -> Any:
    if isinstance(numba_type(hint), RecordType | TableType):
        return pointer
    value = context.unpack_value(builder, _stored_type(hint), _typed_pointer(context, builder, pointer, hint))
    return context.cast(builder, value, _stored_type(hint), numba_type(hint))


def _write(context: Any, builder: Any, pointer: Any, hint: Any, value: Any, value_type: Any) -> None:
    value = context.cast(builder, value, value_type, numba_type(hint))
    value = context.cast(builder, value, numba_type(hint), _stored_type(hint))
    context.pack_value(builder, _stored_type(hint), value, _typed_pointer(context, builder, pointer, hint))


def _header_field(builder: Any, table: Any, name: str) -> Any:
    return builder.gep(builder.bitcast(table, _WORD.as_pointer()), [_WORD(HEADER.names.index(name))])  # type: ignore[union-attr]


def _header(builder: Any, table: Any, name: str) -> Any:
    field = _header_field(builder, table, name)
    value = builder.load(
        builder.bitcast(field, cgutils.voidptr_t.as_pointer()) if name == "address" else field
    )
    if name in _FIXED_HEADER_FIELDS:  # no kernel changes these, so loops need not read them again
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _require_below(context: Any, builder: Any, index: Any, limit: Any, message: str) -> None:
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, limit)):
        context.call_conv.return_user_exc(builder, IndexError, (message,))


def _row(context: Any, builder: Any, table_type: TableType, table: Any, index: Any) -> Any:
    if config.BOUNDSCHECK:
        _require_below(context, builder, index, _header(builder, table, "size"), f"outside {table_type}")
    start = builder.mul(index, _WORD(dtype_of(table_type.item).itemsize))
    return builder.gep(_header(builder, table, "address"), [start], inbounds=True)


def _new_row(context: Any, builder: Any, table_type: TableType, table: Any) -> Any:
    size = _header(builder, table, "size")
    _require_below(context, builder, size, _header(builder, table, "capacity"), f"{table_type} is full")
    builder.store(builder.add(size, _WORD(1)), _header_field(builder, table, "size"))
    return _row(context, builder, table_type, table, size)


# Typing


@templates.infer_getattr
class _RecordFields(templates.AttributeTemplate):  # type: ignore[misc]
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        return numba_type(members(record.cls)[name]) if name in members(record.cls) else None

    @templates.bound_function("record.copy_from")  # type: ignore[untyped-decorator]
    def resolve_copy_from(self, record: RecordType, args: Any, keywords: Any) -> Any:
        return signature(types.none, record)


def _method(name: str, describe: Any) -> Any:
    return templates.bound_function(f"table.{name}")(lambda self, table, *_: describe(numba_type(table.item)))


@templates.infer_getattr
class _TableMethods(templates.AttributeTemplate):  # type: ignore[misc]
    key = TableType
    resolve_add = _method("add", signature)
    resolve_append = _method("append", lambda item: signature(types.none, item))
    resolve_truncate = _method("truncate", lambda item: signature(types.none, types.int64))
    resolve_spare = _method("spare", lambda item: signature(types.int64))


def _type_operator(function: Any, describe: Any) -> None:
    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, keywords: Any) -> Any:
            return describe(args[0], numba_type(args[0].item)) if isinstance(args[0], TableType) else None

    templates.infer_global(function)(Template)


_type_operator(len, lambda table, item: signature(types.int64, table))
_type_operator(operator.getitem, lambda table, item: signature(item, table, types.int64))
_type_operator(operator.setitem, lambda table, item: signature(types.none, table, types.int64, item))


# Code


def _unbox_record(record_type: RecordType, view: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(view, "address")
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    return NativeValue(pointer, is_error=c.pyapi.c_api_error())


def _get_field(context: Any, builder: Any, record_type: RecordType, record: Any, name: str) -> Any:
    pointer = builder.gep(record, [_WORD(offset_of(record_type.cls, name))], inbounds=True)
    return _read(context, builder, pointer, members(record_type.cls)[name])


def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    cls = sig.args[0].cls
    pointer = builder.gep(args[0], [_WORD(offset_of(cls, name))], inbounds=True)
    _write(context, builder, pointer, members(cls)[name], args[1], sig.args[1])


def _copy_from(context: Any, builder: Any, sig: Any, args: Any) -> None:
    cgutils.raw_memcpy(builder, args[0], args[1], _WORD(dtype_of(sig.args[0].cls).itemsize), 1)


def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return _read(context, builder, _row(context, builder, sig.args[0], *args), sig.args[0].item)


def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> None:
    row = _row(context, builder, sig.args[0], args[0], args[1])
    _write(context, builder, row, sig.args[0].item, args[2], sig.args[2])


def _add(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row = _new_row(context, builder, sig.args[0], args[0])
    cgutils.memset(builder, row, _WORD(dtype_of(sig.args[0].item).itemsize), 0)
    return row


def _append(context: Any, builder: Any, sig: Any, args: Any) -> None:
    row = _new_row(context, builder, sig.args[0], args[0])
    _write(context, builder, row, sig.args[0].item, args[1], sig.args[1])


def _truncate(context: Any, builder: Any, sig: Any, args: Any) -> None:
    builder.store(args[1], _header_field(builder, args[0], "size"))


def _length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return _header(builder, args[0], "size")


def _spare(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.sub(_header(builder, args[0], "capacity"), _header(builder, args[0], "size"))


unbox(RecordType)(_unbox_record)
lower_getattr_generic(RecordType)(_get_field)
lower_setattr_generic(RecordType)(_set_field)
lower_builtin("record.copy_from", RecordType, RecordType)(_copy_from)
lower_builtin(operator.getitem, TableType, types.int64)(_get_item)
lower_builtin(operator.setitem, TableType, types.int64, types.Any)(_set_item)
lower_builtin(len, TableType)(_length)
lower_builtin("table.add", TableType)(_add)
lower_builtin("table.append", TableType, types.Any)(_append)
lower_builtin("table.truncate", TableType, types.int64)(_truncate)
lower_builtin("table.spare", TableType)(_spare)
