"""Each vector operation against the plain NumPy that says the same."""

import numba
import numpy as np
import pytest
from compiling import llvm_of
from numpy.testing import assert_array_equal

from hatsim.compiled.jit import array_of, entry_point, kernel, record
from hatsim.compiled.vectors import (
    BLOCK,
    copy_block,
    copy_members,
    events_writer,
    holds,
    load_flags,
    sets_writer,
)
from hatsim.engine.layout import write_ring

BYTES, INT = array_of(np.int8), numba.int64
EVENT = record(kind="i1", seat="i1", unshown="i1", item="i1", detail="i1")
LOG = record(events=(EVENT, 40))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_load_flags_loads_one_vector(rng, as_in_production):
    def load(flags, at):
        return load_flags(flags, at)

    flags = rng.integers(-1, 2, 100, np.int8)
    compiled = entry_point(load, BYTES, INT)
    for at in range(37):
        assert compiled(flags, at) == np.packbits(flags[at : at + 64] != 0, bitorder="little").view("<i8")[0]
    assert "load <64 x i8>" in llvm_of(kernel(load), BYTES, INT)


@pytest.mark.parametrize(("count", "dtype"), [(42, np.int8), (64, np.int16), (32, np.float32)])
def test_sets_writer_lets_the_last_set_win_and_does_not_branch(count, dtype, rng, as_in_production):
    write_sets = sets_writer(count)

    def write(out, first, second):
        write_sets(out, 3, (first, second), (5, 127))

    compiled = entry_point(write, array_of(dtype), INT, INT)
    for sets in rng.integers(-(2**63), 2**63, (20, 2)).tolist():
        out, expected = np.arange(70, dtype=dtype), np.arange(70, dtype=dtype)
        expected[3 : 3 + count] = 0
        for members, value in zip(sets, (5, 127), strict=True):
            expected[[3 + bit for bit in range(count) if members >> bit & 1]] = value
        compiled(out, *sets)
        assert_array_equal(out, expected)
    assert "br i1" not in llvm_of(kernel(write), array_of(dtype), INT, INT)


def test_copy_block_pads_with_zeros(rng):
    def copy(target, source, count):
        copy_block(target, 1, source, 2, count)

    compiled = entry_point(copy, array_of(EVENT), array_of(EVENT), INT)
    source = rng.integers(1, 100, (12, EVENT.itemsize), np.int8)
    for count in (0, 1, BLOCK - 1, BLOCK, 300):
        target, copied = np.full_like(source, -1), min(count, BLOCK)
        expected = target.copy()
        expected[1 : 1 + BLOCK] = 0
        expected[1 : 1 + copied] = source[2 : 2 + copied]
        compiled(target.view(EVENT)[:, 0], source.view(EVENT)[:, 0], count)
        assert_array_equal(target, expected)


def test_copy_members_copies_nothing_of_the_others():
    def copy(target, source, members):
        copy_members(target, source, members)

    floats = array_of(np.float32)
    target = np.full(BLOCK + 1, -1, np.float32)
    entry_point(copy, floats, floats, INT)(target, np.arange(1, BLOCK + 2, dtype=np.float32), 0b1_1000_0101)
    assert target.tolist() == [1, 0, 3, 0, 0, 0, 0, 8, -1]


@pytest.mark.parametrize("size", [5, 17, 72])
def test_holds_looks_only_at_the_first_values(size, rng):
    def find(rows, count, value):
        return holds(rows[0].numbers, count, value)

    rows = np.zeros(1, record(numbers=("i1", size)))
    numbers = rows["numbers"][0] = rng.permutation(size + 3)[:size] - 1
    compiled = entry_point(find, array_of(rows.dtype), INT, INT)
    for count in range(size + 1):
        assert [value for value in range(-1, size + 2) if compiled(rows, count, value)] == sorted(
            numbers[:count]
        )


@pytest.mark.parametrize("size", [4, 8, 12, 40])
def test_a_ring_is_rotated_and_followed_by_nothing_but_zeros(size, rng):
    def write(out, rows, count, start):
        return write_ring(out, 2, rows[0].numbers, count, start, 1)

    rows = np.zeros(1, record(numbers=("i1", size)))
    numbers = rows["numbers"][0] = rng.integers(-1, 127, size)
    compiled = entry_point(write, array_of(np.int16), array_of(rows.dtype), INT, INT)
    for count in range(1, size + 1):
        for start in range(count):
            out = np.zeros(2 + count + rng.choice([0, 20]), np.int16)
            assert compiled(out, rows, count, start) == 2 + count
            assert out.tolist() == [
                0,
                0,
                *np.roll(numbers[:count], -start) + 1,
                *[0] * (len(out) - 2 - count),
            ]


def test_events_become_rows_with_seats_counted_from_the_viewer(rng):
    write_events = events_writer(("kind", "seat", "item", "detail"), (16, 4, 1))

    def write(out, rows, logs, first, stop, viewer):
        write_events(out, 3, rows, logs[0].events, first, stop, viewer, 5)

    compiled = entry_point(write, array_of(np.int16), INT, array_of(LOG), INT, INT, INT)
    for _ in range(300):
        fields = rng.integers(-1, 127, (40, EVENT.itemsize), np.int8)
        fields[:, 1] = rng.integers(0, 5, 40)
        rows, stop, viewer = rng.integers([0, 0, 0], [45, 41, 5]).tolist()
        first, out = max(0, stop - rows), np.zeros(3 + 4 * rows, np.int16)
        shown = fields[first:stop, [0, 1, 3, 4]].astype(np.int16)
        shown[:, 1] = (shown[:, 1] - viewer) % 5
        compiled(out, rows, fields.ravel().view(LOG), first, stop, viewer)
        assert_array_equal(out, np.pad(shown.ravel() + 1, (3, len(out) - 3 - shown.size)))
