"""The spending that the data can speak for: between observed rows, and near one of them."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linprog
from scipy.spatial import KDTree

# A plan is near if an observed row is within NEAR standard deviations. Where rows are sparse, the
# limit grows with a lonely row's distance from its neighbour, so that chance gaps don't count.
NEAR, LONELY, ALLOWANCE = 0.5, 0.95, 1.5


class Region:
    """Plans that are a weighted average of observed rows, and that lie in no wide gap among them.

    `spend` has shape (n, k). `others`, shape (n, m), holds the other columns, which the same
    weights must average to `held`, shape (m,). A plan has shape (k,).

    >>> region = Region(np.array([[0.0, 0], [4, 0], [0, 4]]), np.empty((3, 0)), np.empty(0))
    >>> region.contains(np.array([1, 1])), region.contains(np.array([3, 3]))
    (True, False)
    """

    def __init__(self, spend: np.ndarray, others: np.ndarray, held: np.ndarray) -> None:
        self.spend = spend
        self.centre, self.scale = spend.mean(axis=0), spread(spend)
        self._points = (spend - self.centre) / self.scale
        distinct = pd.DataFrame(self._points).drop_duplicates().to_numpy()
        self._tree = KDTree(distinct, balanced_tree=False)
        some = self._tree.data[:: max(1, self._tree.n // 2000)]
        gaps = self._tree.query(some, k=2)[0][:, 1] if self._tree.n > 1 else [0.0]
        self.reach = max(NEAR, ALLOWANCE * float(np.quantile(gaps, LONELY)))

        low, size = others.min(axis=0), spread(others)
        self._balance = sparse.csr_array(
            np.vstack([np.ones(len(spend)), ((others - low) / size).T])
        )
        self._balanced = np.append(1, (held - low) / size)
        # Few rows decide each answer, so a long table starts from a few and adds what it lacks.
        self._active = np.arange(0, len(spend), max(1, len(spend) // 500))

    def near(self, plans: np.ndarray) -> np.ndarray:
        """Say of each plan, shape (m, k), whether an observed row is within reach."""
        return self._tree.query((plans - self.centre) / self.scale)[0] <= self.reach

    def contains(self, plan: np.ndarray) -> bool:
        point = (plan - self.centre) / self.scale
        no_cost = np.zeros(len(self.spend))
        return (
            bool(self.near(plan[None])[0]) and self._mix(no_cost, self._points.T, point) is not None
        )

    def furthest(self, direction: np.ndarray, total: float | None = None) -> np.ndarray | None:
        """Return the weighted average that goes furthest in a direction, among those of a total."""
        reach = self._points @ (direction * self.scale)
        cost = -reach / (np.abs(reach).max() or 1)
        if total is None:
            return self._mix(cost, np.empty((0, len(cost))), np.empty(0))
        excess = (self.spend.sum(axis=1) - total) / self.scale.sum()
        return self._mix(cost, excess[None], np.zeros(1))

    def _mix(self, cost: np.ndarray, columns: np.ndarray, means: np.ndarray) -> np.ndarray | None:
        """Return the spending of the cheapest mix of rows in which `columns` average `means`."""
        rules = sparse.vstack([self._balance, sparse.csr_array(columns)], format="csc")
        wanted = np.append(self._balanced, means)
        # Slack at a high price lets a few rows give an answer, whose prices show what rows to add.
        slack = sparse.eye_array(len(wanted))
        for _ in range(len(cost)):
            rows = self._active
            found = linprog(
                np.append(cost[rows], np.full(2 * len(wanted), 1e6)),
                A_eq=sparse.hstack([rules[:, rows], slack, -slack]),
                b_eq=wanted,
            )
            if not found.success:
                return None
            savings = rules.T @ found.eqlin.marginals - cost
            savings[rows] = 0
            if not (useful := np.flatnonzero(savings > 1e-7)).size:
                break
            self._active = np.union1d(rows, useful[np.argsort(-savings[useful])[:50]])
        if found.x[len(rows) :].sum() > 1e-7:
            return None
        return found.x[: len(rows)].clip(0) @ self.spend[rows]


def spread(columns: np.ndarray) -> np.ndarray:
    """Return each column's standard deviation, or 1 for a column that never varies."""
    return np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), 1.0)
