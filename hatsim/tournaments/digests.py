"""Hashing an object with the user's code that it leads to. A pickle would differ between processes."""

import dis
import logging
import random
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from pydantic import BaseModel

from hatsim.bots.compiled import CompiledBot
from hatsim.memory.choice import MemoryChoice
from hatsim.util.sources import OUR_PACKAGES, blocks_of, files_run_by, imported_names, is_library

MAX_DEPTH = 48
_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_UNSTEADY = (*_GENERATORS, logging.Logger)
"""What these hold can differ in every process."""


def hashed(parts: Iterable[object]) -> str:
    return sha256(ascii(list(parts)).encode()).hexdigest()[:16]


def _package_of(value: Any) -> str:
    return str(getattr(value, "__module__", None) or "__main__").partition(".")[0]


class Digests:
    """`of` hashes values. On the way it collects the user's code, and the values that this code can reach."""

    def __init__(self, bot: Any, with_files: bool = False) -> None:
        """With `with_files`, the whole file of each class and function counts, and all that it imports."""
        self.code: set[str] = set()
        self.shared: dict[str, str] = {}
        """By name, the globals and class attributes, which all copies of a bot share."""
        self._home = _package_of(type(bot))
        self._with_files = with_files
        self._seen: dict[int, tuple[Any, str]] = {}  # holds each value, so that its id is not reused
        self._files: set[Path] = set()
        self._depth = 0

    def of(self, value: Any) -> str:
        if isinstance(value, str | bytes | int | float | Path | np.generic | None):
            return repr(value)
        if id(value) not in self._seen:
            if self._depth >= MAX_DEPTH:
                return ""
            self._seen[id(value)] = (value, "")  # what a value finds if it leads back to itself
            self._depth += 1
            self._seen[id(value)] = (value, hashed(self._parts(value)))
            self._depth -= 1
        _, digest = self._seen[id(value)]
        return digest

    @property
    def has_met_a_generator(self) -> bool:
        """Whether a random generator, of Python, NumPy or PyTorch, was among the values so far."""
        torch = sys.modules.get("torch")
        kinds = (*_GENERATORS, torch.Generator) if torch else _GENERATORS
        return any(isinstance(value, kinds) for value, _ in self._seen.values())

    def _parts(self, value: Any) -> Iterable[str]:
        if isinstance(value, ModuleType):
            self._add_imports([value.__name__])
            return []
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, CodeType):
            names = (value.co_names, value.co_varnames, value.co_freevars)
            return [hashed([value.co_code, names]), *map(self.of, value.co_consts)]
        if isinstance(value, set | frozenset):
            return sorted(map(self.of, value))
        if isinstance(value, dict):
            return map(self.of, [type(value), *value.items()])
        if isinstance(value, list | tuple):
            return map(self.of, [type(value), *value])
        if hasattr(type(value), "__array__"):
            with suppress(Exception):
                return self._array(value)
        return [self.of(type(value)), self.of(_state_of(value))]

    def _array(self, value: Any) -> list[str]:
        if hasattr(value, "detach"):  # a PyTorch tensor
            value = value.detach().cpu()
        array = np.asarray(value)
        content = self.of(array.tolist()) if array.dtype == object else sha256(array.tobytes()).hexdigest()
        return [str(array.shape), content]

    def _is_users(self, package: str) -> bool:
        return package not in OUR_PACKAGES and (package == self._home or not is_library(package))

    def _class(self, kind: type) -> list[str]:
        if not self._is_users(_package_of(kind)):
            is_internal = _package_of(kind) in OUR_PACKAGES and not hasattr(kind, "act")  # may be renamed
            return [] if is_internal else [kind.__qualname__]
        parts = list(map(self.of, kind.__bases__))
        for name, member in sorted(vars(kind).items()):
            if isinstance(member, FunctionType | staticmethod | classmethod | property):
                for function in filter(None, _functions_in(member)):
                    parts += [name, self._method(function)]
            elif not name.startswith("__"):
                self.shared[f"{kind.__name__}.{name}"] = self.of(member)
        self._add_code(kind, parts)
        return parts

    def _method(self, function: Any) -> str:
        if not isinstance(function, FunctionType):
            return self.of(function)
        self.shared |= {name: self.of(value) for name, value in _closure_of(function).items()}
        return hashed(self._body(function))

    def _function(self, function: FunctionType) -> list[str]:
        return [*self._body(function), *map(self.of, _closure_of(function).values())]

    def _body(self, function: FunctionType) -> list[str]:
        if not self._is_users(_package_of(function)):
            return [function.__qualname__]
        for block in blocks_of(function.__code__):
            self._add_imports(imported_names(block, function.__globals__.get("__package__")))
            for step in dis.get_instructions(block):
                if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL") and step.argval in function.__globals__:
                    self.shared[step.argval] = self.of(function.__globals__[step.argval])
        parts = list(map(self.of, (function.__code__, function.__defaults__, function.__kwdefaults__)))
        self._add_code(function, parts)
        return parts

    def _add_code(self, owner: type | FunctionType, parts: list[str]) -> None:
        self.code.add(hashed(parts))
        if self._with_files and owner.__module__ != "__main__":  # a script holds much beside its bot
            self._add_imports([str(owner.__module__)])

    def _add_imports(self, names: Iterable[str]) -> None:
        for name in names:
            if name != "__main__" and self._is_users(name.partition(".")[0]):
                for path, package in files_run_by(name):
                    self._add_file(path, package)

    def _add_file(self, path: Path, package: str) -> None:
        if path not in self._files:
            self._files.add(path)
            source = path.read_bytes().replace(b"\r\n", b"\n")
            self.code.add(sha256(source).hexdigest())
            with suppress(SyntaxError, ValueError, ImportError):  # a binary, or a file that is never run
                for block in blocks_of(compile(source, path, "exec")):
                    self._add_imports(imported_names(block, package))


def _functions_in(member: Any) -> tuple[Any, ...]:
    if isinstance(member, property):
        return member.fget, member.fset
    return (getattr(member, "__func__", member),)


def _closure_of(function: FunctionType) -> dict[str, Any]:
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            found[name] = cell.cell_contents
    return found


def _is_default(settings: BaseModel, name: str, value: Any) -> bool:
    # Stored fingerprints leave out `sealed=false`, once the default. A run lists its sealed bots itself.
    is_unsealed = name == "sealed" and value is False
    return is_unsealed or value == type(settings).model_fields[name].default


def _state_of(value: Any) -> Any:
    """Returns what an object holds, without what hatsim derives from that, which any release may change."""
    if isinstance(value, MemoryChoice):
        return value.model, value.rule
    if isinstance(value, BaseModel):
        is_ours = _package_of(type(value)) in OUR_PACKAGES  # a later release may add a parameter
        return {name: part for name, part in value if not is_ours or not _is_default(value, name, part)}
    if isinstance(value, _UNSTEADY):
        return None
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    if hasattr(value, "__func__"):
        return value.__func__, getattr(value, "__self__", None)
    attributes: Mapping[str, Any] = getattr(value, "__dict__", {})
    if "py_func" in attributes:  # compiled by Numba
        return attributes["py_func"]
    has_slots = any(getattr(base, "__slots__", ()) for base in type(value).__mro__)
    if isinstance(attributes.get("settings"), BaseModel):
        attributes = _settings_and_public_attributes(value)
    elif not attributes or has_slots:
        with suppress(Exception):  # some things, such as a lock, cannot be pickled
            return _pickled_state_of(value)
    incidental = getattr(value, "incidental", ())
    return {name: attributes[name] for name in sorted(attributes) if name not in incidental}


def _settings_and_public_attributes(bot: Any) -> dict[str, Any]:
    state = _state_of(vars(bot)["settings"])
    for name, value in vars(bot).items():
        if not name.startswith("_") or isinstance(value, FunctionType):
            state[name] = value
    derived = ["settings"]
    if isinstance(bot, CompiledBot):
        derived += ["initial_state", "python_memory"]
    return {name: value for name, value in state.items() if name not in derived}


def _pickled_state_of(value: Any) -> Any:
    """Returns what a pickle would store, but for the function that rebuilds the value."""
    reduced = value.__reduce_ex__(4)
    if isinstance(reduced, str):  # the name of a global
        return reduced
    arguments_and_state = reduced[1:3]
    items = [list(iterator or ()) for iterator in reduced[3:5]]
    return [*arguments_and_state, *items]
