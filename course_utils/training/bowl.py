"""The shape of the cost: its height anywhere, its lowest point, and its steepest curve."""

from dataclasses import dataclass

import numpy as np

from course_utils.fitting.solve import Solution
from course_utils.fitting.summary import Summary

TOLERANCE = 1e-6


@dataclass(frozen=True)
class Bowl:
    """The cost J of any weights and bias, worked out from a summary instead of the rows."""

    sums: Summary
    best: Solution

    @property
    def lowest(self) -> float:
        return self.best.residual_squares / (2 * self.sums.n_rows)

    @property
    def variances(self) -> np.ndarray:
        """The variance of each feature, then of the target."""
        return np.abs(self.sums.products.high.diagonal()) / self.sums.n_rows

    @np.errstate(all="ignore")
    def cost(self, path: np.ndarray) -> np.ndarray:
        """Return J for each row of `path`, shape (m, p + 1): the weights, then the bias."""
        weights, bias, means = path[:, :-1], path[:, -1], self.sums.means.high
        tilt = (weights - self.best.weights) @ self.best.root[:-1, :-1].T
        mean_residual = weights @ means[:-1] + bias - means[-1]
        return self.lowest + (np.square(tilt).sum(axis=1) / self.sums.n_rows + mean_residual**2) / 2

    def is_lowest(self, cost: float) -> bool:
        """Say whether a cost is within a millionth of the target's variance of the lowest."""
        scale = self.variances[-1] or self.sums.means.high[-1] ** 2 * TOLERANCE or TOLERANCE
        return bool(cost - self.lowest <= TOLERANCE * scale)

    def steepest_curve(self) -> float:
        """Return λmax of XᵀX / n, with a column of ones in X (lesson 03)."""
        means = np.append(self.sums.means.high[:-1], 1.0)
        curvature = np.outer(means, means)
        curvature[:-1, :-1] += self.sums.products.high[:-1, :-1] / self.sums.n_rows
        return float(np.linalg.eigvalsh(curvature)[-1])
