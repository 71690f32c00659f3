"""The decorators of compiled code, and the record types that it works on."""

from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from hatsim.compiled.cache import SourceKeyedCache

Function = TypeVar("Function", bound=Callable[..., Any])
Record: TypeAlias = Any
"""One element of a structured array. Compiled code reads its fields as attributes."""
Array: TypeAlias = NDArray[Any]


def record(**fields: Any) -> np.dtype[Any]:
    """A record type. A field is a NumPy type, another record type, or a (type, shape) pair."""
    return np.dtype(
        [(name, *kind) if isinstance(kind, tuple) else (name, kind) for name, kind in fields.items()],
        align=True,
    )


def duplicate(records: Array) -> Array:
    """A copy of a structured array, ten times faster than NumPy's field-by-field one."""
    return np.ndarray(records.shape, records.dtype, np.frombuffer(records.tobytes(), np.uint8).copy())


def _compile(function: Function, rules: ModuleType | None = None, **options: Any) -> Function:
    modules = [function.__module__]
    if rules is not None:
        modules.append(rules.__name__)
        # The name becomes the symbol's, which must differ from game to game.
        function.__qualname__ = f"{rules.__name__}.{function.__qualname__.replace('.<locals>', '')}"
    # Kernels allocate nothing, so they can do without reference counts, which cost more than the rules.
    settings = {"_nrt": False, "nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"} | options
    dispatcher: Any = numba.jit(**settings)(function)
    dispatcher._cache = SourceKeyedCache(f"{function.__module__}.{function.__qualname__}", modules)
    _widen_arguments(dispatcher, function)
    compiled: Function = dispatcher
    return compiled


def _widen_arguments(dispatcher: Any, function: Callable[..., Any]) -> None:
    """Makes the annotations `int`, `float` and `bool` binding.

    Numba would compile the function again for every integer width and every constant that it is called with.
    """
    scalars = {int: numba.int64, float: numba.float64, bool: numba.boolean}
    wanted = [scalars.get(hint) for name, hint in function.__annotations__.items() if name != "return"]
    template_for = dispatcher.get_call_template

    def widened(given: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return template_for(tuple(kind or own for kind, own in zip(wanted, given, strict=True)), keywords)

    dispatcher.get_call_template = widened


def kernel(function: Function) -> Function:
    """Compiles a function that allocates no arrays."""
    return _compile(function)


def inlined(function: Function) -> Function:
    """A kernel that is copied into its callers.

    Required of one that serves the records of several games: Numba's symbol names for record types can
    coincide between processes, and so between cached functions.
    """
    return _compile(function, forceinline=True)


def allocating(function: Function) -> Function:
    """Compiles a function that makes arrays of its own."""
    return _compile(function, _nrt=True)


def kernel_for(rules: ModuleType) -> Callable[[Function], Function]:
    """Compiles a nested function that calls one game's `rules`."""
    return lambda function: _compile(function, rules, forceinline=True)


def array_of(dtype: Any, dimensions: int = 1) -> Any:
    """The Numba type of a C-contiguous array."""
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")


def entry_point(function: Any, *argument_types: Any) -> Callable[..., Any]:
    """A kernel as a callable that skips Numba's type look-up, which is most of a short call's cost.

    Nothing checks the arguments: pass only arrays that the library made, of exactly these types.
    """
    entry: Callable[..., Any] = function.compile(argument_types)
    return entry
