"""The two decorators. Each function is compiled once, for the argument types that it is annotated with.

With NUMBA_DISABLE_JIT=1 both leave the function as plain Python, for a debugger.
"""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

from llvmlite.binding import Linkage
from numba import config
from numba.core import codegen, compiler
from numba.core.registry import CPUDispatcher

from ticksim.compiled.cache import KernelCache
from ticksim.compiled.lowering import numba_type

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no runtime. Never fastmath: it would reorder additions.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _argument_types(function: Callable[..., Any]) -> tuple[Any, ...]:
    hints = inspect.get_annotations(function, eval_str=True)
    return tuple(numba_type(hint) for name, hint in hints.items() if name != "return")


class _LinkOnlyLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into a kernel. Optimising it alone as well would triple the wait."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Optimised as a whole program: nothing outside calls what was linked in, so LLVM may inline it all."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        is_inner = self.state.flags.no_compile = self.state.flags.no_cpython_wrapper
        library = _LinkOnlyLibrary if is_inner else _KernelLibrary
        self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
        if not is_inner:
            self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _InnerFunction(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, keywords: Any) -> Any:
        if not self.overloads:
            self.compile(_argument_types(self.py_func))
            self.disable_compile()
        return super().get_call_template(args, keywords)

    def add_overload(self, result: Any) -> None:
        # With no machine code there is no entry point, so the function itself is the key for callers.
        result.target_context.insert_user_function(self, result.fndesc, [result.library])
        self.overloads[tuple(result.signature.args)] = result._replace(entry_point=self)

    def __call__(self, *args: Any) -> Any:
        raise TypeError(
            f"{self.py_func.__name__} runs inside kernels; wrap it in kernel() to call it from Python"
        )


def compiled(function: Function) -> Function:
    """A function for kernels to call."""
    if config.DISABLE_JIT:
        return function
    options = {**_OPTIONS, "no_cpython_wrapper": True}
    return cast(Function, _InnerFunction(function, targetoptions=options, pipeline_class=_KernelCompiler))


def kernel(function: Function) -> Function:
    """A function for Python to call, compiled or read from the cache on first use."""
    if config.DISABLE_JIT:
        return function
    source = getattr(function, "py_func", function)
    entry: Callable[..., Any] | None = None

    @wraps(source)
    def call(*args: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = _entry_point(source)
        return entry(*args)

    return cast(Function, call)


@cache  # machine code lives as long as its dispatcher
def _dispatcher(source: Callable[..., Any]) -> Any:
    dispatcher = CPUDispatcher(source, targetoptions=dict(_OPTIONS), pipeline_class=_KernelCompiler)
    dispatcher._cache = KernelCache(source)
    return dispatcher


def _entry_point(source: Callable[..., Any]) -> Any:
    """This skips Numba's search for a matching signature, which costs more than a small kernel does."""
    return _dispatcher(source).compile(_argument_types(source))
