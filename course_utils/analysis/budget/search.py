"""Find the best split of a total among the observed plans, even where there are several peaks."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from course_utils.analysis.budget.region import Region

Score = Callable[[np.ndarray], np.ndarray]
SURVEYED, STARTS, ROUNDS, TRIES = 4000, 8, 12, 60


class Search:
    """Splits of one total. Each is a mix of `corners`, so it stays between the observed rows."""

    def __init__(self, region: Region, total: float, score: Score) -> None:
        self.region, self.total, self.score = region, total, score
        self._rng = np.random.default_rng(0)  # The same question always gets the same answer.
        k = len(region.scale)
        directions = [*np.eye(k), *-np.eye(k), *self._rng.normal(size=(12 * (k - 2), k))]
        self.corners = np.empty((0, k))
        for direction in directions:
            self._add_corner(direction / region.scale)

    def survey(self) -> np.ndarray:
        """Return allowed splits from all over the region, shape (m, k). There may be none."""
        if not len(self.corners):
            return self.corners
        self._mixes = np.vstack([np.eye(len(self.corners)), self._random_mixes(SURVEYED)])
        self._mixes = self._mixes[self.region.near(self._mixes @ self.corners)]
        return self._mixes @ self.corners

    def best(self) -> np.ndarray:
        """Climb from the survey's best splits in several places. Return the highest, shape (k,)."""
        plans = self._mixes @ self.corners
        scores = self.score(plans)
        if not (height := np.ptp(scores)):
            return plans[0]
        mixes = self._zoom(self._mixes[_spread_out(plans, scores)])
        peaks = np.array([self._polish(mix, height) for mix in mixes])
        return peaks[self.score(peaks).argmax()]

    def around(self, plan: np.ndarray) -> np.ndarray:
        """Return allowed splits at every distance from `plan`, shape (m, k)."""
        far = self._random_mixes(2 * SURVEYED) @ self.corners
        plans = plan + 10 ** self._rng.uniform(-3, 0, (len(far), 1)) * (far - plan)
        return plans[self.region.near(plans)]

    def _add_corner(self, direction: np.ndarray) -> bool:
        corner = self.region.furthest(direction, self.total)
        if corner is None:
            return False
        if (np.abs(self.corners - corner) < 1e-7 * self.region.scale).all(axis=1).any():
            return False
        self.corners = np.vstack([self.corners, corner])
        return True

    def _random_mixes(self, count: int) -> np.ndarray:
        """Mix only a few corners at a time: mixes of many all fall in the middle."""
        n_corners, k = self.corners.shape
        used = np.arange(k) < self._rng.integers(2, k + 1, (count, 1))
        weights = self._rng.exponential(size=(count, k)) * used
        mixes = np.zeros((count, n_corners))
        picks = self._rng.integers(n_corners, size=(count, k))
        np.add.at(mixes, (np.arange(count)[:, None], picks), weights)
        return mixes / mixes.sum(axis=1, keepdims=True)

    def _zoom(self, mixes: np.ndarray) -> np.ndarray:
        """Try ever shorter random moves. This needs no slopes, so steps and gaps don't stop it."""
        for longest in np.geomspace(0.3, 1e-5, ROUNDS):
            towards = self._random_mixes(len(mixes) * TRIES).reshape(len(mixes), TRIES, -1)
            lengths = np.linspace(0, longest, TRIES)[:, None]
            tried = mixes[:, None] + lengths * (towards - mixes[:, None])
            plans = tried.reshape(-1, len(self.corners)) @ self.corners
            scores = np.where(self.region.near(plans), self.score(plans), -np.inf)
            mixes = tried[np.arange(len(mixes)), scores.reshape(len(mixes), TRIES).argmax(axis=1)]
        return mixes

    def _polish(self, mix: np.ndarray, height: float) -> np.ndarray:
        """Follow the slope to the top, adding any corner that it points to and the search lacks."""
        plan = mix @ self.corners[: len(mix)]
        if len(plan) == 2:  # Two channels leave a line, on which zooming has done all there is.
            return plan
        for _ in range(30):
            mix = self._climb(np.pad(mix, (0, len(self.corners) - len(mix))), height)
            higher = mix @ self.corners
            if (
                not self.region.near(higher[None])[0]
                or np.diff(self.score(np.array([plan, higher]))) < -1e-9 * height
            ):
                break
            plan = higher
            slope = np.linalg.lstsq(self.corners - plan, self._slopes(plan)[1], rcond=1e-6)[0]
            if not self._add_corner(slope):
                break
        return plan

    def _climb(self, mix: np.ndarray, height: float) -> np.ndarray:
        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            here, slopes = self._slopes(_as_mix(weights) @ self.corners)
            return -here / height, -slopes / height

        whole = {"type": "eq", "fun": lambda weights: weights.sum() - 1, "jac": np.ones_like}
        bounds, options = [(0, 1)] * len(mix), {"ftol": 1e-10, "maxiter": 60}
        found = minimize(
            loss, mix, jac=True, method="SLSQP", bounds=bounds, constraints=whole, options=options
        )
        return _as_mix(found.x)

    def _slopes(self, plan: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the score, and its slope towards each corner: a nudge that stays inside."""
        scores = self.score(np.vstack([plan, plan + 1e-7 * (self.corners - plan)]))
        return scores[0], (scores[1:] - scores[0]) / 1e-7


def _as_mix(weights: np.ndarray) -> np.ndarray:
    return weights.clip(0) / weights.clip(0).sum()


def _spread_out(plans: np.ndarray, scores: np.ndarray) -> list[int]:
    """Pick the best plan, then the best that is not close to it, and so on."""
    points = (plans - plans.min(axis=0)) / np.ptp(plans, axis=0).clip(1e-300)
    radius, left = 0.05 * (plans.shape[1] - 1), np.ones(len(plans), dtype=bool)
    picked: list[int] = []
    while left.any() and len(picked) < STARTS:
        picked.append(int(np.where(left, scores, -np.inf).argmax()))
        left &= np.abs(points - points[picked[-1]]).max(axis=1) > radius
    return picked
