"""Compiling small functions, and reading the result."""

import numba

from hatsim.compiled.jit import entry_point, with_machine_code


def set_bounds_checks(monkeypatch, value):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", value)
    numba.core.config.reload_config()


def llvm_of(function, *types):
    twin = with_machine_code(function)
    twin.compile(types)
    return twin.inspect_llvm(types)


def call(function, *arguments):
    return entry_point(function, *map(numba.typeof, arguments))(*arguments)
