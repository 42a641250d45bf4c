"""Numba glue: typed records and tables in NumPy storage, and the decorators that compile over them."""

from ticksim.compiled.functions import compiled, kernel
from ticksim.compiled.records import Bits64, Int32, Record, Store, Table, UInt16

__all__ = ["Bits64", "Int32", "Record", "Store", "Table", "UInt16", "compiled", "kernel"]
