"""How users point at an entity: by its name or, if it has no entry in the scene, as `tnt:3`."""

import re
from collections.abc import Collection, Iterable

from ticksim.errors import InputError, did_you_mean
from ticksim.game.catalogue import get_game, plain_id

_NUMBERED = re.compile(r"(\w+):([1-9][0-9]*)")


def known_name(text: str, names: Collection[str]) -> str:
    name = text.strip()
    if name not in names:
        raise InputError(f"no entity is named {name!r}{did_you_mean(name, names)}")
    return name


def subject_name(text: str, names: Collection[str], version: str) -> str:
    """One of `names`, or a type and a number in their plain form."""
    if text.strip() not in names:
        game, plain = get_game(version), plain_id(text)
        if numbered := _NUMBERED.fullmatch(plain):
            return f"{game.entity_type(numbered[1]).name}:{numbered[2]}"
        kind = re.split(r"\W", plain)[0]
        if kind in game.entity_types and not did_you_mean(text, names):
            hint = f"{kind}:1 is the first {kind} that the run makes, {kind}:2 the next"
            raise InputError(f"no entity is named {text.strip()!r}; {hint}")
    return known_name(text, names)


def numbered_types(names: Iterable[str]) -> set[str]:
    """The types in those of `names` that are a type and a number."""
    return {numbered[1] for numbered in map(_NUMBERED.fullmatch, names) if numbered}
