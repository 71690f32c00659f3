"""Kernels as outsiders write them: with any mix of annotations, defaults and keywords."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from hatsim.compiled.jit import array_of, entry_point, kernel, record

KERNELS = """
from typing import TYPE_CHECKING

from hatsim.compiled.jit import kernel

if TYPE_CHECKING:
    from nowhere import Unknown

@kernel
def bare(a, b):
    return a + b

@kernel
def partly(a, b: int) -> int:
    return a - b

@kernel
def quoted(a: "Unknown", b: "float"):
    return a * b

@kernel
def defaults(a: int, scale: float = 2, shift=0.5, flip: bool = False, cap=None):
    value = a * scale + shift
    if cap is not None:
        value = min(value, cap)
    return -value if flip else value

@kernel
def starred(a: int, *rest):
    return a + len(rest) + rest[0]
"""
CALLER = """
import numba
from hatsim.compiled.jit import entry_point
from kernels import *

def call(n):
    return (
        bare(n, 1), partly(n, n), partly(n, b=1), quoted(n, n), starred(n, 10, 20),
        defaults(n), defaults(n, 3), defaults(n, flip=True), defaults(shift=1, a=n, cap=4.0),
    )

assert entry_point(call, numba.int8)(3) == call(3) == (4, 0, 2, 9, 15, 6.5, 9.5, -6.5, 4)
assert partly.signatures == [(numba.int8, numba.int64)]
assert quoted.signatures == [(numba.int8, numba.float64)]
"""


@pytest.mark.parametrize("header", ["", "from __future__ import annotations"])
@pytest.mark.slow
def test_any_signature_compiles_and_loads_from_the_cache(tmp_path, header):
    (tmp_path / "kernels.py").write_text(header + KERNELS)
    for caller in ("first", "second"):  # the second is compiled against cached kernels
        (tmp_path / f"{caller}.py").write_text(f"# {caller}{CALLER}")
        env = os.environ | {"HATSIM_CACHE": str(tmp_path / "cache")}
        done = subprocess.run([sys.executable, f"{caller}.py"], cwd=tmp_path, env=env, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HATSIM_CACHE", str(tmp_path))


@pytest.mark.usefixtures("empty_cache")
def test_annotated_scalars_are_compiled_once_for_all_widths_and_constants():
    @kernel
    def scale(number: int, factor: float, negate: bool):
        return -number * factor if negate else number * factor

    def call(small, single):
        return scale(small, single, True) + scale(7, 2, False) + scale(np.uint16(small), 0.5, small > 0)

    assert entry_point(call, numba.int8, numba.float32)(4, 1.5) == -6 + 14 - 2
    assert scale.signatures == [(numba.int64, numba.float64, numba.boolean)]


@pytest.mark.usefixtures("empty_cache")
def test_record_types_with_the_same_first_fields_each_get_their_own_code():
    short, long = record(a="i8"), record(a="i8", b="i8")

    @kernel
    def first_field(item):
        return item.a

    def call(shorts, longs):
        return first_field(shorts[0]), first_field(longs[0])

    arrays = np.array([(1,)], short), np.array([(2, 3)], long)
    assert entry_point(call, array_of(short), array_of(long))(*arrays) == (1, 2)
    for dtype in (short, long):
        types = (numba.from_dtype(dtype),)
        template, *_ = first_field.get_call_template(types, {})
        assert [case.args for case in template.cases] == [types]


def test_a_kernel_called_from_python_is_interpreted():
    @kernel
    def double(number):
        return 2 * number

    assert double(2**70) == 2**71
    assert not double.signatures


def test_a_call_with_too_few_arguments_names_the_missing_one():
    @kernel
    def add(first: int, second: int):
        return first + second

    def call():
        return add(1)

    with pytest.raises(numba.TypingError, match="second"):
        entry_point(call)
