"""Which learning rates are stable, and how to choose one when the caller has not."""

from dataclasses import dataclass, replace
from math import ceil, floor, log10

import numpy as np

from course_utils.training.bowl import Bowl
from course_utils.training.optimizers import MEMORY
from course_utils.training.schedule import Plan

# Z-scores leave correlated features in a long valley. Past this ratio of its steepest curve to its
# gentlest, the features are decorrelated too.
MAX_CONDITION = 100


def rate_limit(plan: Plan, bowl: Bowl) -> float | None:
    """Return the rate above which descent must explode. Only full batches without Adam have one."""
    if plan.optimizer == "adam" or plan.batch_size < bowl.sums.n_rows:
        return None
    return 2 * (1 + MEMORY * (plan.optimizer == "momentum")) / bowl.steepest_curve()


def safe_rate(plan: Plan, X: np.ndarray, curve: float, target_size: float) -> float:
    """Return a stable rate, rounded down to two digits. `curve` is λmax of XᵀX / n."""
    if plan.optimizer == "adam":  # Its steps are about the size of the rate, whatever the slope.
        rate = 0.01 * target_size / curve**0.5
    elif plan.batch_size >= len(X):
        rate = 1 / curve
    else:  # No batch can curve more steeply than the most extreme row.
        rate = 1 / (np.einsum("ij,ij->i", X, X).max() + 1)
        rate *= (1 - MEMORY) ** 2 if plan.optimizer == "momentum" else 1
    unit = 10.0 ** (floor(log10(rate)) - 1)
    return float(f"{floor(rate / unit) * unit:.2g}")


@dataclass(frozen=True)
class Scaling:
    """A change of units that makes the bowl round: features become (X − means) @ stretch."""

    means: np.ndarray
    stretch: np.ndarray
    target_sd: float
    curves: np.ndarray

    @classmethod
    def of(cls, bowl: Bowl, must_be_round: bool) -> "Scaling":
        n_rows, deviations = bowl.sums.n_rows, np.sqrt(bowl.variances)
        stretch = np.diag(1 / deviations[:-1])
        correlations = stretch @ bowl.sums.products.high[:-1, :-1] @ stretch / n_rows
        curves = np.append(np.linalg.eigvalsh(correlations), 1.0)
        if must_be_round or curves.max() > MAX_CONDITION * curves.min():
            stretch, curves = bowl.best.inverse * n_rows**0.5, np.ones(1)
        return cls(bowl.sums.means.high, stretch, deviations[-1] or 1.0, curves)

    def rows(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return (X - self.means[:-1]) @ self.stretch, (y - self.means[-1]) / self.target_sd

    def scaled(self, parameters: np.ndarray) -> np.ndarray:
        weights, bias = parameters[:-1], parameters[-1]
        offset = bias + self.means[:-1] @ weights - self.means[-1]
        return np.append(np.linalg.solve(self.stretch, weights), offset) / self.target_sd

    def original(self, path: np.ndarray) -> np.ndarray:
        weights = path[:, :-1] @ self.stretch.T * self.target_sd
        bias = path[:, -1] * self.target_sd + self.means[-1] - weights @ self.means[:-1]
        return np.column_stack([weights, bias])


def choose(plan: Plan, epochs: int | None, scaled_X: np.ndarray, scaling: Scaling) -> Plan:
    """Fill in a rate, and enough epochs, for features that have been scaled."""
    rate = safe_rate(plan, scaled_X, scaling.curves.max(), target_size=1.0)
    batches = ceil(len(scaled_X) / plan.batch_size)
    if plan.optimizer == "adam" or batches > 1:
        # These jitter round the bottom, and settle only as the rate falls to zero.
        # The rates have to add up to enough to get there, and any more only adds jitter.
        epochs = epochs or max(ceil(40 / (rate * batches)), 20, min(20_000, 10**7 // len(scaled_X)))
        rate = min(rate, float(f"{40 / (epochs * batches):.2g}"))
        return replace(plan, learning_rate=rate, epochs=epochs, decay=True)
    # Each step keeps this share of the distance left, along the gentlest curve.
    kept = MEMORY**0.5 if plan.optimizer == "momentum" else 1 - rate * scaling.curves.min()
    needed = ceil(-17 / log10(max(kept, 0.1)))
    return replace(plan, learning_rate=rate, epochs=epochs or needed)
