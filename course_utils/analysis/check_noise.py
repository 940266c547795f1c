"""Look for noise that is larger in some rows than in others, or that carries over between rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc, ndtr

from course_utils.analysis.check_shape import Leftover, can_log
from course_utils.analysis.diagnosis import FALSE_ALARMS, Finding
from course_utils.analysis.evidence import PINNED, Evidence, is_category
from course_utils.text import amount

SMALLEST_RATIO = 1.5
SMALLEST_CORRELATION = 0.2
SMALLEST_GROUP = 5
FEWEST_SPARE_ROWS = 8


@dataclass(frozen=True)
class _Split:
    """A way to sort the searched rows into groups whose noise might differ."""

    column: str | None
    groups: np.ndarray
    places: list[str]
    score: np.ndarray | None  # The trend to test for. Categories have none.


def check_spread(evidence: Evidence, left: Leftover) -> tuple[list[Finding], np.ndarray]:
    """Return the finding, if any, and each row's noise relative to the usual, shape (n,)."""
    even = np.ones(len(left.residuals))
    basis = left.basis[evidence.sample]
    freedom = 1 - np.einsum("ij,ij->i", basis, basis)
    rows = evidence.sample[freedom > PINNED]
    sizes = np.abs(left.residuals[rows]) / np.sqrt(freedom[freedom > PINNED])
    if not _has_noise(evidence, left) or not np.median(sizes) > 0:
        return [], even
    sizes = np.minimum(sizes, 5 * np.median(sizes))  # A few outliers are not a trend.
    splits = list(_splits(evidence, rows))
    trials = [(_f_test(split, sizes), split) for split in splits]
    for (p_value, _), split in sorted(trials, key=lambda trial: trial[0]):
        if p_value > FALSE_ALARMS / len(splits):
            break
        by_group = pd.Series(sizes).groupby(split.groups)
        enough = max(SMALLEST_GROUP, len(rows) // 200)
        typical = by_group.mean()[by_group.size() >= enough].drop(-1, errors="ignore")
        if len(typical) > 1 and typical.max() >= SMALLEST_RATIO * typical.min():
            misses = pd.Series(np.abs(left.residuals[rows])).groupby(split.groups).mean()
            finding = _spread_finding(evidence, split, misses[typical.index], left)
            return [finding], _local_noise(evidence, split, rows, sizes)
    return [], even


def _driver(evidence: Evidence, column: str | None) -> pd.Series:
    return pd.Series(evidence.predictions) if column is None else evidence.variables[column]


def _splits(evidence: Evidence, rows: np.ndarray) -> Iterator[_Split]:
    columns: list[str | None] = list(evidence.variables)
    for column in [*columns, None] if len(columns) > 1 else columns:
        values, name = _driver(evidence, column).iloc[rows], column or "the prediction"
        if is_category(values):
            places = [f"where {name} is {level}" for level in values.cat.categories]
            yield _Split(column, values.cat.codes.to_numpy(), places, None)
        elif values.min() < values.max():
            ranks = (values.rank().to_numpy() - 0.5) / len(rows) - 0.5
            ends = np.where(np.abs(ranks) > 1 / 6, ranks > 0, -1)
            if len(set(ends) - {-1}) < 2:  # So many ties that a third is empty.
                ends = (ranks > 0).astype(int)
            yield _Split(column, ends, [f"where {name} is {end}" for end in ("low", "high")], ranks)
            if values.nunique() > 2:
                places = [f"in the middle of the range of {name}", "at its ends"]
                yield _Split(column, (np.abs(ranks) > 0.25).astype(int), places, ranks**2)


def _f_test(split: _Split, sizes: np.ndarray) -> tuple[float, float]:
    """Return the p-value for the sizes following the split and, to break ties, minus F."""
    gaps = sizes - sizes.mean()
    if split.score is None:
        counts = np.bincount(split.groups)
        explained = np.sum(np.bincount(split.groups, gaps) ** 2 / np.maximum(counts, 1))
        width = int(np.count_nonzero(counts)) - 1
    else:
        score = split.score - split.score.mean()
        explained, width = (score @ gaps) ** 2 / (score @ score or 1), 1
    spare = len(sizes) - width - 1
    if not width or spare < 1 or not explained > 0:
        return 1.0, 0.0
    f = explained / width / (max(gaps @ gaps - explained, 1e-12 * explained) / spare)
    return float(fdtrc(width, spare, f)), -f


def _local_noise(
    evidence: Evidence, split: _Split, rows: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    driver = _driver(evidence, split.column)
    if is_category(driver):
        bins = driver.cat.codes.to_numpy()
    else:
        edges = np.quantile(driver.iloc[rows], np.linspace(0, 1, 8)[1:-1])
        bins = np.searchsorted(edges, driver.to_numpy())
    # One imaginary row of the usual size steadies a small bin, and fills an empty one.
    totals = np.bincount(bins[rows], sizes / sizes.mean(), minlength=bins.max() + 1) + 1
    return (totals / (np.bincount(bins[rows], minlength=bins.max() + 1) + 1))[bins]


def _spread_finding(
    evidence: Evidence, split: _Split, misses: pd.Series, left: Leftover
) -> Finding:
    small, large = (
        f"{amount(misses[group], 2)} {split.places[group]}"
        for group in (misses.idxmin(), misses.idxmax())
    )
    mended = ", even with the shape mended" * (left.basis.shape[1] > evidence.basis.shape[1])
    message = f"The noise is uneven{mended}: the average miss is {small}, and {large}."
    if evidence.fit.robust_noise is None:
        advice = 'The standard errors assume even noise, so fit with regress(..., errors="robust").'
    else:
        advice = "The robust errors already allow for this."
    advice += " Prediction intervals will still be too narrow in the noisy rows."
    sizes = np.abs(evidence.residuals[evidence.sample])
    predictions = evidence.predictions[evidence.sample]
    if can_log(evidence) and (predictions - predictions.mean()) @ sizes > 0:
        advice += f" Predicting log({evidence.fit.design.target}) may even the noise out."
    return Finding("spread", message, advice, columns=(split.column,) if split.column else ())


def is_sorted(values: np.ndarray) -> bool:
    """Say whether values only rise, or only fall.

    >>> is_sorted(np.array([3, 2, 2])), is_sorted(np.array([1, 3, 2]))
    (True, False)
    """
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def check_order(evidence: Evidence, left: Leftover, local_noise: np.ndarray) -> list[Finding]:
    """Test the correlation between each residual and the next."""
    if not _has_noise(evidence, left):
        return []
    n_rows, n_fitted = left.basis.shape
    residuals = left.residuals / local_noise
    limit = 5 * (np.median(np.abs(residuals)) or np.inf)
    residuals = np.clip(residuals, -limit, limit)
    residuals -= residuals.mean()
    correlation = residuals[1:] @ residuals[:-1] / (residuals @ residuals or 1)
    # Fitting leaves a little correlation even in independent noise. This is its average.
    expected = -np.einsum("ij,ij->", left.basis[1:], left.basis[:-1]) / (n_rows - n_fitted)
    z = (correlation - expected) * np.sqrt(n_rows + 2)
    if abs(correlation) < SMALLEST_CORRELATION or 2 * ndtr(-abs(z)) > FALSE_ALARMS:
        return []
    habit = "resemble" if correlation > 0 else "be the opposite of"
    message = (
        f"Each row's miss tends to {habit} the one before (correlation {correlation:.2f}), so the "
        f"rows are not independent and the intervals may be too "
        f"{'narrow' if correlation > 0 else 'wide'}, even robust ones."
    )
    advice = (
        "If the rows are in time order, add the trend, the season or last period's value, or use "
        "Newey-West (HAC) errors from statsmodels. If they come in groups, add the group."
    )
    numeric = (name for name, column in evidence.variables.items() if not is_category(column))
    keys = tuple(str(n) for n in numeric if is_sorted(evidence.variables[n].to_numpy()))[:1]
    if keys:
        advice += f" The rows are sorted by {keys[0]}, so a curve along it could be the cause."
    return [Finding("order", message, advice, columns=keys)]


def _has_noise(evidence: Evidence, left: Leftover) -> bool:
    spare = left.basis.shape[0] - left.basis.shape[1]
    return spare >= FEWEST_SPARE_ROWS and left.residuals.std() > 1e-7 * evidence.fit.rmse
