"""The values of a varied key, from text such as `3,5,8`, `40..50` or `0.1..0.5:0.1`."""

import re
import tomllib
from decimal import Decimal
from typing import Any

from ticksim.errors import InputError
from ticksim.limits import require_at_most

MOST_VARIANTS = 20_000

_NUMBER = r"\s*([+-]?\d{1,20}(?:\.\d{1,20})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")
_ITEM = re.compile(r"""(?:\[[^\]]*\]|"[^"]*"|[^,])+""")  # a comma within brackets or quotes parts nothing


def parse_values(text: str) -> list[Any]:
    values: list[Any] = []
    for item in filter(None, map(str.strip, _ITEM.findall(text))):
        ends = _RANGE.fullmatch(item)
        values += _range(*map(Decimal, ends.groups("1"))) if ends else [_value(item)]
        require_at_most("values", len(values), MOST_VARIANTS)
    return values


def _range(first: Decimal, last: Decimal, step: Decimal) -> list[Any]:
    """Decimals, so that 0.1..0.3:0.1 ends at 0.3 as typed."""
    if step <= 0:
        raise InputError(f"the step of a range must be above 0, not {step}")
    size = int(abs(last - first) / step) + 1
    require_at_most("values", size, MOST_VARIANTS)
    kind = int if first % 1 == 0 and step % 1 == 0 else float
    return [kind(first + index * step.copy_sign(last - first)) for index in range(size)]


def _value(item: str) -> Any:
    """As in a scene file, but text needs no quotes."""
    try:
        return tomllib.loads(f"value = {item}")["value"]
    except (ValueError, RecursionError):
        return item
