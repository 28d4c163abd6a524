"""A product of small matrices on one thread. Importing this file loads Numba.

At a model's widths, BLAS spends much of its time on rearranging its operands, and may start threads. Numba's loops keep
no sums in vector registers, so the innermost loop is written in LLVM's vectors, which it fits to any processor.
"""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tsc.arrays import Array
from tsc.kernels import vectorised

# A tile of sums fills half of the processor's vector registers. Its shape has no effect on the result.
_ROWS = 4
_COLUMNS = 64 if binding.get_host_cpu_features().get("avx512f") else 16
_DEPTH = 96  # so many rows of the right matrix stay in the fastest cache


def _emit_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    """Write the instructions of `_add_tile`."""
    left, right, sums = range(3)
    row, column, first, last = arguments[3:]
    arrays = [context.make_array(signature.args[at])(context, builder, arguments[at]) for at in (left, right, sums)]
    vector = ir.VectorType(ir.FloatType(), _COLUMNS)
    lanes = ir.Constant(ir.VectorType(ir.IntType(32), _COLUMNS), None)

    def address(matrix: int, *index: Any) -> Any:
        return cgutils.get_item_pointer(context, builder, signature.args[matrix], arrays[matrix], index)

    def vector_at(matrix: int, row: Any) -> Any:
        return builder.bitcast(address(matrix, row, column), vector.as_pointer())

    # Rows beyond the last repeat it, and so store the same sums again.
    final = builder.sub(builder.extract_value(arrays[sums].shape, 0), row.type(1))
    rows = [builder.add(row, row.type(step)) for step in range(_ROWS)]
    rows = [builder.select(builder.icmp_signed("<", at, final), at, final) for at in rows]
    totals = [cgutils.alloca_once_value(builder, builder.load(vector_at(sums, at), align=4)) for at in rows]
    with cgutils.for_range(builder, last, start=first) as loop:
        factors = builder.load(vector_at(right, loop.index), align=4)
        for at, total in zip(rows, totals, strict=True):
            number = builder.load(address(left, at, loop.index))
            single = builder.insert_element(ir.Constant(vector, ir.Undefined), number, row.type(0))
            product = builder.fmul(builder.shuffle_vector(single, single, lanes), factors, flags=["contract"])
            builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
    for at, total in zip(rows, totals, strict=True):
        builder.store(builder.load(total), vector_at(sums, at), align=4)


@intrinsic
def _add_tile(_: Any, left: Any, right: Any, sums: Any, row: Any, column: Any, first: Any, last: Any) -> Any:
    """Add the terms `first` to `last` of `left @ right` to the tile of `sums` that starts at `row` and `column`."""
    if not (left.dtype == right.dtype == sums.dtype == types.float32 and right.layout == sums.layout == "C"):
        return None
    return types.void(left, right, sums, *[types.intp] * 4), _emit_tile


@vectorised
def add_product(left: Array, right: Array, sums: Array) -> None:
    """Add `left @ right` to `sums`. All are float32, and only `left` may be a transposed view."""
    (rows, depth), columns = left.shape, right.shape[1]
    if len(right) != depth or sums.shape != (rows, columns):
        raise ValueError("The matrices do not fit each other.")
    tiled = columns - columns % _COLUMNS
    for first in range(0, depth, _DEPTH):
        for column in range(0, tiled, _COLUMNS):
            for row in range(0, rows, _ROWS):
                _add_tile(left, right, sums, row, column, first, min(first + _DEPTH, depth))
    if tiled < columns:
        for row in range(rows):
            for term in range(depth):
                factor, factors, totals = left[row, term], right[term, tiled:], sums[row, tiled:]
                for column in range(len(totals)):
                    totals[column] += factor * factors[column]
