"""The record of one descent, and an honest verdict on where it ended."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

Status = Literal["converged", "unfinished", "diverged"]


class DivergedError(ValueError):
    """The run exploded, so its weights mean nothing."""


@dataclass(frozen=True)
class Run:
    """The result of `descend`.

    `path` has shape (epochs + 1, p + 1): the weights and then the bias, from the start onwards.
    `status` compares the last cost with `best_cost`, the exact optimum. After a divergence,
    `stable_rate` is a learning rate that works.

    >>> import course_utils as cu
    >>> run = cu.descend([1, 2, 3], [2, 4, 6], learning_rate=0.1, epochs=2)
    >>> run.status, run.history["cost"].round(2).tolist()
    ('unfinished', [9.33, 1.88, 0.4])
    """

    names: list[str]
    path: np.ndarray
    costs: np.ndarray
    status: Status
    best_cost: float
    learning_rate: float
    stable_rate: float | None
    remark: str

    @property
    def epochs(self) -> int:
        return len(self.path) - 1

    @property
    def weights(self) -> np.ndarray:
        """The last weights, shape (p,), in the units of the X that was passed."""
        return self._last[:-1].copy()

    @property
    def bias(self) -> float:
        return float(self._last[-1])

    @property
    def cost(self) -> float:
        """The last J: half the mean squared residual."""
        return float(self.costs[-1])

    @cached_property
    def history(self) -> pd.DataFrame:
        """A row an epoch, 0 the start, with the columns cost, a weight a feature, and bias."""
        weights = [f"{name} weight" if name in ("cost", "bias") else name for name in self.names]
        table = np.column_stack([self.costs, self.path])
        return pd.DataFrame(table, columns=["cost", *weights, "bias"]).rename_axis("epoch")

    @property
    def _last(self) -> np.ndarray:
        if self.status == "diverged":
            raise DivergedError(f"This run diverged, so it has no weights to use. {self.remark}")
        return self.path[-1]

    def __repr__(self) -> str:
        epochs = "1 epoch" if self.epochs == 1 else f"{self.epochs:,} epochs"
        heading = f"{self.status.capitalize()} after {epochs}"
        if self.status == "diverged":
            return f"{heading}.\n{self.remark}"
        labels = [f"weight of {name}" for name in self.names] + ["bias"]
        width = max(map(len, labels))
        values = zip(labels, self.path[-1], strict=True)
        lines = [f"  {label:<{width}}  {value:,.6g}" for label, value in values]
        return "\n".join([f"{heading}: cost {self.cost:,.6g}", *lines, self.remark]).rstrip()
