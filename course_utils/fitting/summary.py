"""The few numbers that hold a whole regression, however many rows it has (lesson 04)."""

from dataclasses import dataclass

import numpy as np

from course_utils.fitting.extended import Extended


@dataclass(frozen=True, slots=True)
class Summary:
    """A count, means and centred sums of products, for k columns: the features, then the target.

    `means` has shape (k,). `products` has shape (k, k): entry (i, j) is the sum over the rows of
    (column i − its mean) × (column j − its mean). `single`, shape (k,), marks the columns that were
    stored as float32, and so hold only about seven digits.
    """

    n_rows: int
    means: Extended
    products: Extended
    single: np.ndarray

    def merge(self, other: "Summary") -> "Summary":
        """Return the summary of both sets of rows, without looking at a row of either."""
        if not (self.n_rows and other.n_rows):
            return self if self.n_rows else other
        n_rows = self.n_rows + other.n_rows
        gap = other.means - self.means
        shift = gap * (Extended.of(other.n_rows) / Extended.of(n_rows))
        # Each part was centred on its own means, so the gap between them is spread not yet counted.
        between = gap[:, None] * (shift * Extended.of(self.n_rows))
        products = self.products + other.products + between
        return Summary(n_rows, self.means + shift, products, self.single | other.single)

    @property
    def spreads(self) -> np.ndarray:
        """Each column's standard deviation, shape (k,)."""
        return np.sqrt(np.abs(self.products.high.diagonal()) / self.n_rows)

    def raw_products(self) -> Extended:
        """Return the sums of products about zero, which a line with no intercept needs."""
        return self.products + self.means[:, None] * (self.means * Extended.of(self.n_rows))

    @classmethod
    def empty(cls, n_columns: int) -> "Summary":
        zeros = np.zeros((n_columns, n_columns))
        return cls(0, Extended.of(zeros[0]), Extended.of(zeros), zeros[0] > 0)
