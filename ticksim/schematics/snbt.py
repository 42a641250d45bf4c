"""NBT as text, as in commands and .snbt files."""

import re
from typing import Any

import numpy as np

from ticksim import limits
from ticksim.errors import InputError
from ticksim.schematics.nbt import Tags

_TOKEN = re.compile(r"""\s*("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\[[BIL];|[\w.+-]+|\S|\Z)""", re.ASCII)
_WORD = re.compile(r"[\w.+-]+", re.ASCII)
_INTEGER = re.compile(r"([-+]?(?:0|[1-9]\d{0,18}))[bsl]?", re.IGNORECASE)
_DECIMAL = re.compile(r"(?![-+]?\d+$)([-+]?(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?)([fd]?)", re.IGNORECASE)
_SINGLES = re.compile(r"\[\s*[-+.\de]+f", re.IGNORECASE)
_ESCAPE = re.compile(r"\\([\\\"'])")
_DEEPEST = 100


class Singles(list[float]):
    """A list with the suffix f on its numbers. Old versions do not take one where they want doubles."""


def parse_snbt(text: str) -> Tags:
    tags, rest = split_snbt(text)
    if rest.strip():
        raise InputError(f"unexpected {rest.strip()[:20]!r} after the closing }}")
    return tags


def split_snbt(text: str) -> tuple[Tags, str]:
    """The {compound} that `text` starts with, and what follows it."""
    parser = _Parser(text)
    if parser.token != "{":
        raise parser.wanted("{")
    return parser.value(0), text[parser.start :]


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.matches = _TOKEN.finditer(text)
        self.token, self.start, self.values = "", 0, 0
        self.take()

    def take(self) -> str:
        taken, match = self.token, next(self.matches, None)
        self.token, self.start = (match[1], match.start(1)) if match else ("", len(self.text))
        return taken

    def wanted(self, what: str) -> InputError:
        line = self.text.count("\n", 0, self.start) + 1
        place = f"line {line}: " if "\n" in self.text else ""
        if not self.token:
            return InputError(f"{place}the NBT text is cut off where {what} should follow")
        return InputError(f"{place}expected {what} at {self.text[self.start : self.start + 20]!r}")

    def value(self, depth: int) -> Any:
        self.values += 1
        if depth > _DEEPEST or self.values > limits.NBT_TAGS:
            raise InputError(
                f"the NBT text is past the limits of {_DEEPEST} levels and {limits.NBT_TAGS:,} tags"
            )
        if self.token == "{":
            return dict(self.members("}", depth))
        if self.token.startswith("["):
            start = self.start
            members = self.members("]", depth)
            return Singles(members) if _SINGLES.match(self.text, start) else members
        is_bare = _WORD.match(self.token)
        word = self.word("a value")
        return _scalar(word) if is_bare else word

    def members(self, closing: str, depth: int) -> list[Any]:
        members = []
        self.take()
        while self.token != closing:
            members.append((self.key(), self.value(depth + 1)) if closing == "}" else self.value(depth + 1))
            if self.token == ",":
                self.take()
            elif self.token != closing:
                raise self.wanted(f"a comma or {closing}")
        self.take()
        return members

    def key(self) -> str:
        key = self.word("a tag's name")
        if self.token != ":":
            raise self.wanted("a colon")
        self.take()
        return key

    def word(self, what: str) -> str:
        if len(self.token) > 1 and self.token[0] in "\"'":
            return _ESCAPE.sub(r"\1", self.take()[1:-1])
        if not _WORD.match(self.token):
            raise self.wanted(what)
        return self.take()


def _scalar(word: str) -> object:
    if whole := _INTEGER.fullmatch(word):
        return int(whole[1])
    if decimal := _DECIMAL.fullmatch(word):
        if decimal[2].lower() != "f":
            return float(decimal[1])
        with np.errstate(over="ignore"):
            return float(np.float32(decimal[1]))
    return {"true": True, "false": False}.get(word.lower(), word)


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
