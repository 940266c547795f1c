"""Arithmetic with about 32 digits, built from pairs of ordinary 16-digit floats.

Sums of squares hold a regression's answer, but nearly redundant columns cancel most of their
digits. Carrying each rounding error along, in a second float, leaves enough to spare. The method
is Dekker's (1971), and is usually called double-double.
"""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

Number = TypeVar("Number", float, np.ndarray)


def two_sum(a: Number, b: Number) -> tuple[Number, Number]:
    """Return a + b, rounded as usual, and exactly what the rounding lost."""
    total = a + b
    b_kept = total - a
    return total, (a - (total - b_kept)) + (b - b_kept)


def halves(a: Number) -> tuple[Number, Number]:
    """Split a float into two so short that products of them need no rounding."""
    stretched = a * (2.0**27 + 1)
    high = stretched - (stretched - a)
    return high, a - high


def two_product(a: Number, b: Number) -> tuple[Number, Number]:
    """Return a * b, rounded as usual, and exactly what the rounding lost."""
    product = a * b
    a_high, a_low = halves(a)
    b_high, b_low = halves(b)
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


@dataclass(slots=True)
class Extended:
    """An array of numbers, each equal to `high + low`. `high` alone is the nearest float.

    >>> big, one = Extended.of(1e20), Extended.of(1.0)
    >>> float((big + one - big).high)
    1.0
    """

    high: np.ndarray
    low: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray | float) -> "Extended":
        high = np.asarray(values, dtype=float)
        return cls(high, np.zeros(high.shape))

    def __getitem__(self, index: Any) -> "Extended":
        return Extended(self.high[index], self.low[index])

    def __setitem__(self, index: Any, value: "Extended") -> None:
        self.high[index], self.low[index] = value.high, value.low

    def __add__(self, other: "Extended") -> "Extended":
        total, lost = two_sum(self.high, other.high)
        return Extended(*two_sum(total, lost + (self.low + other.low)))

    def __sub__(self, other: "Extended") -> "Extended":
        return self + Extended(-other.high, -other.low)

    def __mul__(self, other: "Extended") -> "Extended":
        product, lost = two_product(self.high, other.high)
        return Extended(*two_sum(product, lost + (self.high * other.low + self.low * other.high)))

    def __truediv__(self, other: "Extended") -> "Extended":
        rough = self.high / other.high
        remainder = self - other * Extended.of(rough)
        return Extended(*two_sum(rough, remainder.high / other.high))

    def copy(self) -> "Extended":
        return Extended(self.high.copy(), self.low.copy())

    def sum(self) -> "Extended":
        """Add along the first axis, by folding the second half onto the first until one is left."""
        length = len(self.high)
        if length == 0:
            return Extended.of(self.high.sum(axis=0))
        folded = self.copy()
        while length > 1:
            half = length // 2
            folded[:half] += folded[length - half : length]
            length -= half
        return folded[0]
