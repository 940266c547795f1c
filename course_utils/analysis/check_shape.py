"""Look for a bend or a missed interaction, by trying extra terms on the residuals."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from course_utils.analysis.diagnosis import FALSE_ALARMS, Finding
from course_utils.analysis.evidence import PINNED, Evidence
from course_utils.analysis.extra_terms import ExtraTerm, extra_terms

SMALLEST_GAIN = 0.02
MOST_FINDINGS = 3
INTERCEPT = ExtraTerm("intercept", (), "", lambda rows: np.empty(0))


@dataclass
class Leftover:
    """Residuals, shape (n,), and an orthonormal basis, shape (n, k), of what has been fitted."""

    residuals: np.ndarray
    basis: np.ndarray

    def __post_init__(self) -> None:
        self.residuals = self.residuals - self.basis @ (self.basis.T @ self.residuals)

    def new_directions(self, values: np.ndarray) -> np.ndarray:
        """Return an orthonormal basis of the part of `values` that has not been fitted."""
        values = values / np.maximum(np.linalg.norm(values, axis=0), 1e-300)
        return _orthonormal(values - self.basis @ (self.basis.T @ values))

    def after(self, values: np.ndarray) -> "Leftover":
        return Leftover(self.residuals, np.hstack([self.basis, self.new_directions(values)]))


def check_shape(evidence: Evidence) -> tuple[list[Finding], Leftover]:
    """Return the findings, and what is left of all the rows once the missing terms are added.

    A wrong shape looks like uneven or correlated noise, so those checks work on what is left.
    """
    everything = Leftover(evidence.residuals, evidence.basis)
    rows = evidence.sample
    searched = Leftover(evidence.residuals[rows], _orthonormal(evidence.basis[rows]))
    findings, candidates = [], extra_terms(evidence)
    if not evidence.fit.design.intercept:
        ones = np.ones((len(evidence.actual), 1))
        if trial := _try(searched, ones[rows], FALSE_ALARMS / 4):
            findings.append(_finding(evidence, INTERCEPT, trial[1], first=True))
        searched, everything = searched.after(ones[rows]), everything.after(ones)
    level = FALSE_ALARMS / max(len(candidates), 1)
    rounding = 1e-20 * evidence.residuals @ evidence.residuals
    while len(findings) < MOST_FINDINGS and searched.residuals @ searched.residuals > rounding:
        trials = [
            (t, term) for term in candidates if (t := _try(searched, term.build(rows), level))
        ]
        if not trials:
            break
        (_, gain), best = max(trials, key=lambda pair: pair[0][0])
        findings.append(_finding(evidence, best, gain, first=not findings))
        searched = searched.after(best.build(rows))
        everything = everything.after(best.build(slice(None)))
        candidates = [term for term in candidates if term.columns != best.columns]
    return findings, everything


def _try(left: Leftover, values: np.ndarray, level: float) -> tuple[float, float] | None:
    """If adding `values` clearly helps, return its merit and the share of squared error removed."""
    new = left.new_directions(values)
    n_rows, width = new.shape
    spare = n_rows - left.basis.shape[1] - width
    if not width or spare < 3:
        return None
    weights = new.T @ left.residuals
    gain = min(weights @ weights / (left.residuals @ left.residuals), 1 - 1e-12)
    classical = gain / (1 - gain) * spare / width
    if gain < SMALLEST_GAIN or fdtrc(width, spare, classical) > level:
        return None

    # One odd row, uneven noise or drifting noise can each fool that F test. So the term must also
    # pass with robust (HC3) errors, widened for any likeness between neighbouring rows.
    after = left.residuals - new @ weights
    freedom = 1 - np.einsum("ij,ij->i", left.basis, left.basis) - np.square(new).sum(axis=1)
    # A row that the new term fits exactly is no evidence for it: its miss counts as noise.
    noise = np.where(freedom > PINNED, after / np.maximum(freedom, PINNED), 2 * left.residuals)
    scores = new * noise[:, None]
    floor = 1e-14 * (weights @ weights) * np.eye(width)
    robust = weights @ np.linalg.solve(scores.T @ scores + floor, weights) / width
    drift = max(_neighbour_likeness(after) * _neighbour_likeness(new @ weights), 0)
    if fdtrc(width, spare, min(robust, classical) * (1 - drift) / (1 + drift)) > level:
        return None
    # Schwarz's criterion, so that a wide term has to earn its extra coefficients.
    return -n_rows * np.log1p(-gain) - width * np.log(n_rows), gain


def _neighbour_likeness(values: np.ndarray) -> float:
    return values[1:] @ values[:-1] / (values @ values or 1)


def _orthonormal(values: np.ndarray) -> np.ndarray:
    """Return a basis for columns of length 1 or less, without the directions that are rounding."""
    squares, directions = np.linalg.eigh(values.T @ values)
    real = squares > 1e-11
    return values @ (directions[:, real] / np.sqrt(squares[real]))


def _finding(evidence: Evidence, term: ExtraTerm, gain: float, first: bool) -> Finding:
    target = evidence.fit.design.target
    share = "over 99%" if gain > 0.99 else f"{gain:.0%}"
    removes = f"would remove {share} of the squared error{'' if first else ' that is then left'}."
    if term.shape == "intercept":
        message = f"The fit is forced through zero, and the rows disagree: an intercept {removes}"
        return Finding("bend", message, "Fit again with an intercept.")
    if term.shape == "product":
        a, b = term.columns
        message = f"How {target} goes with {a} depends on {b}: allowing for that {removes}"
        advice = f"Try adding their interaction to the formula: {term.formula}."
        return Finding("interaction", message, advice, columns=term.columns)
    if term.shape == "curve":
        message = f"The residuals bend along {term.columns[0]}: following the curve {removes}"
        return Finding("bend", message, f"Try adding {term.formula}.", columns=term.columns)
    message = f"The residuals bend from low predictions to high ones: following the curve {removes}"
    advice = f"Try predicting log({target}), or adding" if can_log(evidence) else "Try adding"
    return Finding("bend", message, f"{advice} interactions between the strongest columns.")


def can_log(evidence: Evidence) -> bool:
    """Say whether the logarithm of the target is worth suggesting."""
    return evidence.actual.min() > 0 and not evidence.fit.design.target.startswith(("log", "np."))
