"""Compiled loops that add up products of columns, about as fast as memory delivers them.

Rows are copied a tile at a time into a buffer that fits the processor's cache. Columns arrive as
memory addresses, so one compiled function serves every layout, without a copy of the whole table.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import carray, njit, types
from numba.extending import intrinsic, register_jitable

from course_utils.fitting.extended import Extended, halves, two_product, two_sum

for _function in (halves, two_product, two_sum):
    register_jitable(_function)

TILE_ROWS = 256
READ_IN_PLACE = [np.dtype(name) for name in ("float64", "float32", "int64", "int32")]


def sum_products(
    columns: Sequence[np.ndarray], shift: np.ndarray, weights: np.ndarray, exact: bool
) -> Extended:
    """Return ZᵀZ, shape (k + 1, k + 1), where Z is the k columns less `shift`, then ones.

    If there are `weights`, shape (k − 1,), what they predict is first taken off the last column.
    """
    if not all(map(_readable, columns)):  # Unusual types are converted, a little at a time.
        size = max(4 * TILE_ROWS, 2**17 // len(columns))
        total = Extended.of(0.0)
        for start in range(0, len(columns[0]), size):
            parts = (column[start : start + size] for column in columns)
            part = [c if _readable(c) else c.astype(float, order="C") for c in parts]
            total += sum_products(part, shift, weights, exact)
        return total
    layout = np.array(
        [(c.ctypes.data, c.strides[0] // c.itemsize, READ_IN_PLACE.index(c.dtype)) for c in columns]
    )
    return Extended(*_sum_products(layout, len(columns[0]), shift.copy(), weights, exact))


def _readable(column: np.ndarray) -> bool:
    step = column.strides[0]
    return column.dtype in READ_IN_PLACE and step > 0 and step % column.itemsize == 0


@njit(nogil=True, cache=True)
def _sum_products(
    layout: np.ndarray, n_rows: int, shift: np.ndarray, weights: np.ndarray, exact: bool
) -> tuple[np.ndarray, np.ndarray]:
    width = len(shift) + 1
    padded = (width + 2) // 3 * 3
    tile = _aligned_rows(padded)
    scratch = _aligned_rows(2)
    high, low = np.zeros((padded, padded)), np.zeros((padded, padded))
    for k in range(TILE_ROWS):
        tile[width - 1, k] = 1.0
    for start in range(0, n_rows, TILE_ROWS):
        count = min(TILE_ROWS, n_rows - start)
        for j in range(width - 1):
            _read(layout[j, 0], layout[j, 1], layout[j, 2], start, count, shift[j], tile[j])
        for j in range(len(weights)):
            feature, target, weight = tile[j], tile[width - 2], weights[j]
            for k in range(count):
                target[k] -= weight * feature[k]
        for k in range(count, TILE_ROWS):
            for j in range(width):
                tile[j, k] = 0.0
        if exact:
            _add_exact_products(tile, width, scratch[0], scratch[1], high, low)
        else:
            _add_products(tile, high, low)
    for i in range(width):
        for j in range(i, width):
            high[i, j], low[i, j] = two_sum(high[i, j], low[i, j])
            high[j, i], low[j, i] = high[i, j], low[i, j]
    return high[:width, :width], low[:width, :width]


@njit
def _aligned_rows(count: int) -> np.ndarray:
    """Zeroed rows that start on a cache line, a little longer than a tile so they don't collide."""
    length = TILE_ROWS + 8
    memory = np.zeros(count * length + 8)
    skip = (-np.int64(memory.ctypes.data) % 64) // 8
    return memory[skip : skip + count * length].reshape(count, length)


@intrinsic
def _pointer(_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(types.voidptr))

    return types.voidptr(address), generate


@njit(inline="always")
def _read(
    address: int, step: int, kind: int, start: int, count: int, shift: float, into: np.ndarray
) -> None:
    memory: Any = _pointer(address)  # type: ignore[call-arg]
    end = (start + count - 1) * step + 1
    if kind == 0:
        _copy(carray(memory, end, np.float64), step, start, count, shift, into)
    elif kind == 1:
        _copy(carray(memory, end, np.float32), step, start, count, shift, into)
    elif kind == 2:
        _copy(carray(memory, end, np.int64), step, start, count, shift, into)
    else:
        _copy(carray(memory, end, np.int32), step, start, count, shift, into)


@njit(inline="always")
def _copy(
    source: np.ndarray, step: int, start: int, count: int, shift: float, into: np.ndarray
) -> None:
    # Unsigned positions skip the test for negative ones, which would stop vector instructions.
    if step == 1:
        for k in range(count):
            into[k] = source[np.uint64(start + k)] - shift
    else:
        for k in range(count):
            into[k] = source[np.uint64((start + k) * step)] - shift


@njit
def _add_products(tile: np.ndarray, high: np.ndarray, low: np.ndarray) -> None:
    for i in range(0, len(tile), 3):
        for j in range(i, len(tile), 3):
            sums = _nine_sums(tile, i, j)
            for k in range(9):
                row, column = i + k // 3, j + k % 3
                high[row, column], lost = two_sum(high[row, column], sums[k])
                low[row, column] += lost


@njit(fastmath={"reassoc", "contract"})
def _nine_sums(tile: np.ndarray, i: int, j: int) -> tuple[float, ...]:
    """Three columns against three others: as many as fit in a processor's sixteen registers."""
    a, b, c = tile[i], tile[i + 1], tile[i + 2]
    p, q, r = tile[j], tile[j + 1], tile[j + 2]
    ap = aq = ar = bp = bq = br = cp = cq = cr = 0.0
    for k in range(TILE_ROWS):
        ap, aq, ar = ap + a[k] * p[k], aq + a[k] * q[k], ar + a[k] * r[k]
        bp, bq, br = bp + b[k] * p[k], bq + b[k] * q[k], br + b[k] * r[k]
        cp, cq, cr = cp + c[k] * p[k], cq + c[k] * q[k], cr + c[k] * r[k]
    return ap, aq, ar, bp, bq, br, cp, cq, cr


@njit
def _add_exact_products(
    tile: np.ndarray,
    width: int,
    terms: np.ndarray,
    errors: np.ndarray,
    high: np.ndarray,
    low: np.ndarray,
) -> None:
    """The same sums, keeping every rounding error. Folding in halves suits vector instructions."""
    for i in range(width):
        for j in range(i, width):
            for k in range(TILE_ROWS):
                terms[k], errors[k] = two_product(tile[i, k], tile[j, k])
            half = TILE_ROWS // 2
            while half:
                for k in range(half):
                    partner = np.uint64(half + k)
                    terms[k], lost = two_sum(terms[k], terms[partner])
                    errors[k] += errors[partner] + lost
                half //= 2
            total, lost = two_sum(high[i, j], terms[0])
            high[i, j], low[i, j] = two_sum(total, low[i, j] + errors[0] + lost)
