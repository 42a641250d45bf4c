"""Where compiled kernels are kept between runs.

Numba's own cache misses a change in a function that a kernel calls from another file, and a stale kernel
is a silently wrong result. So this one lives in a folder named after all the sources of the kernels.
"""

import hashlib
import os
import sys
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numba
from numba.core import caching
from platformdirs import user_cache_dir

_KERNEL_PACKAGES = ("compiled", "game", "physics", "systems", "world")


@cache
def cache_folder() -> Path:
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    digest.update((files("ticksim") / "limits.py").read_bytes())
    for package in _KERNEL_PACKAGES:
        for source in sorted(files(f"ticksim.{package}").iterdir(), key=lambda source: source.name):
            if source.name.endswith(".py"):
                digest.update(source.read_bytes())
    return Path(os.environ.get("TICKSIM_CACHE") or user_cache_dir("ticksim", False)) / digest.hexdigest()[:16]


@cache
def _say_once(message: str) -> None:
    print(f"ticksim: {message}", file=sys.stderr)


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls()

    def get_cache_path(self) -> str:
        return str(cache_folder())

    def get_source_stamp(self) -> str:
        return cache_folder().name

    def get_disambiguator(self) -> str:
        return "kernel"


class _Format(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Format

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return codegen.magic_tuple()  # the processor; the folder's name stands for all the rest

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all of its compiler, which takes longer than most runs.
        try:
            found = self._load_overload(signature, context)
        except OSError:
            found = None
        if found is None:
            _say_once("compiling the kernels that this needs, for up to 20 s. They are kept for later runs.")
        return found

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            self._save_overload(signature, result)
        except OSError:  # the run itself can go on
            _say_once(f"cannot keep kernels in {cache_folder().parent}; set TICKSIM_CACHE to another folder.")
