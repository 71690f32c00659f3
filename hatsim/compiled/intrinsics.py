"""Low-level operations for kernels, written with Numba's code generator."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import literal_unroll
from numba.core import cgutils

types: Any = numba.types
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = numba.extending.intrinsic
_inlined: Callable[[Callable[..., Any]], Callable[..., Any]] = numba.extending.register_jitable(
    forceinline=True
)

_INT = ir.IntType(32)
_WORD = ir.IntType(64)


def _span(context: Any, builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """The address and size in bytes of a record or a contiguous array."""
    if isinstance(kind, types.Record):
        return builder.bitcast(value, cgutils.voidptr_t), _WORD(kind.size)
    if kind.layout != "C":
        raise TypeError("the array must be contiguous")
    array = context.make_array(kind)(context, builder, value)
    return builder.bitcast(array.data, cgutils.voidptr_t), builder.mul(array.nitems, array.itemsize)


@_intrinsic
def fill_bytes(_: Any, target: Any, byte: Any) -> Any:
    """Sets every byte of a record or contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address, size = _span(context, builder, target, arguments[0])
        cgutils.memset(builder, address, size, arguments[1])

    return types.void(target, types.int8), generate


@_intrinsic
def copy_bytes(_: Any, target: Any, source: Any) -> Any:
    """Copies between records or contiguous arrays, as many bytes as the smaller holds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        into, room = _span(context, builder, target, arguments[0])
        out_of, size = _span(context, builder, source, arguments[1])
        count = builder.select(builder.icmp_unsigned("<", room, size), room, size)
        cgutils.raw_memcpy(builder, into, out_of, count, 1)

    return types.void(target, source), generate


@_intrinsic
def copy_first_bytes(_: Any, target: Any, source: Any, count: Any) -> Any:
    """Copies the first `count` bytes of a record. `count` must not exceed the record's size."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cgutils.raw_memcpy(builder, arguments[0], arguments[1], arguments[2], 1)

    return types.void(target, source, types.int64), generate


def _vector_pointer(context: Any, builder: Any, kind: Any, value: Any, at: Any, count: int) -> Any:
    """A pointer to `count` elements of an array, from index `at` on, as one vector."""
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, builder.add(at, _WORD(count - 1)), array.nitems)
    vector = ir.VectorType(context.get_data_type(kind.dtype), count)
    return builder.bitcast(builder.gep(array.data, [at]), vector.as_pointer())


@_intrinsic
def load_flags(_: Any, flags: Any, at: Any) -> Any:
    """A bit set in which bit i tells whether `flags[at + i]` is nonzero, for i from 0 to 63."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, start = arguments
        vector = builder.load(_vector_pointer(context, builder, flags, array, start, _WORD.width), align=1)
        return builder.bitcast(builder.icmp_signed("!=", vector, ir.Constant(vector.type, None)), _WORD)

    return types.int64(flags, types.int64), generate


def set_writer(count: int) -> Callable[[Any, int, int, int], None]:
    """Makes `write(out, at, members, value)`, which sets `out[at + i] = value` for each bit i of `members`.

    Only the lowest `count` bits are read, and `out` must have `count` elements from `at` on. It uses vector
    instructions, because the processor cannot predict when a loop over the set bits will end.
    """

    @_intrinsic
    def write(_: Any, out: Any, at: Any, members: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            array, start, bits, number = arguments
            for first, size in _power_of_two_spans(count):
                place = _vector_pointer(context, builder, out, array, builder.add(start, _WORD(first)), size)
                chosen = builder.trunc(builder.lshr(bits, _WORD(first)), ir.IntType(size))
                old = builder.load(place, align=1)
                single = builder.insert_element(old, number, _INT(0))
                new = builder.shuffle_vector(single, single, ir.Constant(ir.VectorType(_INT, size), None))
                where = builder.bitcast(chosen, ir.VectorType(ir.IntType(1), size))
                builder.store(builder.select(where, new, old), place, align=1)

        return types.void(out, types.int64, types.int64, out.dtype), generate

    return write


def _power_of_two_spans(count: int) -> list[tuple[int, int]]:
    """Splits `range(count)` into (start, size) pieces whose sizes are powers of two, as vectors' are."""
    sizes = [1 << bit for bit in reversed(range(count.bit_length())) if count >> bit & 1]
    return [(sum(sizes[:index]), size) for index, size in enumerate(sizes)]


@_inlined
def write_all(out: Any, at: int, values: tuple[Any, ...]) -> int:
    """Writes a tuple into an array from index `at` on, and returns the next index."""
    for value in literal_unroll(values):  # the values can differ in type
        out[np.uint64(at)] = value  # unsigned, to skip the test for a negative index
        at += 1
    return at


@_intrinsic
def count_bits(_: Any, word: Any) -> Any:
    """The number of set bits in a 64-bit integer."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@_intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest set bit; 64 if there is none."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.int64), generate


@_intrinsic
def prefetch(_: Any, target: Any, offset: Any) -> Any:
    """Asks the processor to load the cache line `offset` bytes into a record or array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address, _ = _span(context, builder, target, arguments[0])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = _INT(0), _INT(3), _INT(1)
        builder.call(function, [builder.gep(address, [arguments[1]]), for_reading, keep_close, is_data])

    return types.void(target, types.int64), generate


@_intrinsic
def call_bot(_: Any, address: Any, view: Any, legal: Any, bot_state: Any, turn: Any) -> Any:
    """Calls a bot's kernel by address, so that one compiled loop serves any combination of bots.

    `bot_state` is an array of bytes. Records are passed as pointers, so the bot sees its own record type.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        place, view_value, legal_value, bot_state_value, turn_value = arguments
        kinds = (view, legal, types.voidptr, turn)
        values = (view_value, legal_value, _span(context, builder, bot_state, bot_state_value)[0], turn_value)
        convention = context.call_conv
        function = builder.inttoptr(place, convention.get_function_type(types.int64, kinds).as_pointer())
        status, action = convention.call_function(builder, function, types.int64, kinds, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return action

    return types.int64(types.int64, view, legal, bot_state, turn), generate


@_intrinsic
def call_c_function(_: Any, address: Any, handle: Any) -> Any:
    """Calls the C function `int64 f(int64)` at an address. Kernels use it to call back into Python."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        function = builder.inttoptr(arguments[0], ir.FunctionType(_WORD, [_WORD]).as_pointer())
        return builder.call(function, [arguments[1]])

    return types.int64(types.int64, types.int64), generate
