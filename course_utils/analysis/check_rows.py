"""Look for single rows that the model misses by far too much, or that steer it."""

import numpy as np
from scipy.special import stdtrit

from course_utils.analysis.diagnosis import FALSE_ALARMS, Finding, name_rows
from course_utils.analysis.evidence import Evidence, is_category
from course_utils.text import amount, in_words

# Outliers are reported if they hold this share of the squared error, or the smaller share when one
# is GROSS standard deviations out. A large table with slightly long tails then gets no finding.
ERROR_SHARE, GROSS_ERROR_SHARE, GROSS = 0.05, 0.01, 6
# A normal curve's standard deviation, over its median distance from the middle.
SD_PER_MEDIAN = 1.4826
# That median is as steady as a standard deviation taken from this share of the rows.
MEDIAN_EFFICIENCY = 0.37


def check_rows(evidence: Evidence, local_noise: np.ndarray) -> list[Finding]:
    """Name influential rows, then outliers. `local_noise` excuses rows from a noisy region."""
    n_rows, spare = len(evidence.actual), evidence.fit.spare_rows
    if spare < 3:
        return []
    excuse = np.maximum(local_noise, 1)
    surprise = np.nan_to_num(np.abs(evidence.studentized)) / excuse
    outlying = (surprise > _cutoff(spare - 1, n_rows)) | _hidden_outliers(evidence, excuse)

    # The few rows that are far out among the features get a test of their own, at a lower bar.
    remote = evidence.leverage > max(2 * evidence.leverage.mean(), 0.1)
    suspect = outlying | (remote & (surprise > _cutoff(spare - 1, max(remote.sum(), 1))))
    # DFFITS: the most that leaving a row out moves any estimate, in standard errors.
    pull = surprise * np.sqrt(np.nan_to_num(evidence.leverage / evidence.freedom))
    influential = suspect & (pull > max(1, np.sqrt(n_rows / 1000)))
    influential &= bool(evidence.fit.design.terms)

    findings = []
    if influential.any():
        findings.append(_influential(evidence, _worst_first(influential, pull)))
    outlying &= ~influential
    share = GROSS_ERROR_SHARE if (surprise[outlying] > GROSS).any() else ERROR_SHARE
    squares = evidence.residuals**2
    if squares[outlying].sum() > share * squares.sum():
        findings.append(_outliers(evidence, _worst_first(outlying, surprise), suspect))
    return findings


def check_pinned_rows(evidence: Evidence) -> tuple[list[Finding], list[str]]:
    """Report rows of leverage 1, whose residual is 0 whatever they hold.

    That is expected of a category with one row, and gets a note. It is a fault when the row is all
    that a column of measurements has to go on.
    """
    pinned = np.isnan(evidence.freedom)
    findings: list[Finding] = []
    for name, column in evidence.variables.items() if pinned.any() else ():
        if is_category(column) or column.isin([0, 1]).all():
            continue
        gaps = np.abs(column.to_numpy() - column.median())
        row = int(gaps.argmax())
        if pinned[row] and np.partition(gaps, -2)[-2] < 0.01 * gaps[row]:
            pinned[row] = False
            labels = evidence.labels(np.array([row]))
            message = (
                f"{name_rows(labels)} alone decides the weight of {name}: it has "
                f"{amount(column.iloc[row])}, where the other rows are close to "
                f"{amount(column.median())}."
            )
            advice = f"Check that value. If it is right, you need more rows in which {name} varies."
            findings.append(Finding("influential", message, advice, labels, (str(name),)))
    if not pinned.any():
        return findings, []
    return findings, [
        f"{name_rows(evidence.labels(np.flatnonzero(pinned)))} could not be checked: the fit "
        "passes exactly through a row that has a coefficient to itself, such as a category's only "
        "row."
    ]


def _cutoff(spare: float, n_tests: int) -> float:
    """The size of t that any of `n_tests` sound rows passes in a third of the false alarms."""
    return -stdtrit(spare, FALSE_ALARMS / 3 / 2 / n_tests)


def _hidden_outliers(evidence: Evidence, excuse: np.ndarray) -> np.ndarray:
    """Several outliers inflate the noise enough to hide each other. They can't move a median."""
    gaps = np.abs(evidence.standardized - np.nanmedian(evidence.standardized)) / excuse
    noise = SD_PER_MEDIAN * np.nanmedian(gaps)
    cutoff = max(_cutoff(MEDIAN_EFFICIENCY * evidence.fit.spare_rows, len(gaps)), 6)
    # With most residuals alike, as for a target of 0s and 1s, the median measures no noise.
    return (gaps > cutoff * noise) & (np.abs(evidence.standardized) > 2) & (noise > 1e-6)


def _worst_first(chosen: np.ndarray, badness: np.ndarray) -> np.ndarray:
    positions = np.flatnonzero(chosen)
    return positions[np.argsort(-badness[positions], kind="stable")]


def _influential(evidence: Evidence, positions: np.ndarray) -> Finding:
    fit, worst, labels = evidence.fit, positions[0], evidence.labels(positions)
    inverse = fit.solution.inverse
    direction = inverse @ evidence.basis[worst, int(fit.design.intercept) :]
    changes = direction * evidence.residuals[worst] / evidence.freedom[worst]
    j = int(np.argmax(np.abs(changes) / np.linalg.norm(inverse, axis=1)))
    before, one = fit.solution.weights[j], len(labels) == 1
    message = (
        f"{name_rows(labels)} {'pulls' if one else 'pull'} the fit towards "
        f"{'itself' if one else 'themselves'}. Without row {in_words(labels[:1])}, the weight of "
        f"{fit.design.terms[j]} would go from {amount(before)} to {amount(before + changes[j])}."
    )
    advice = (
        f"Check {'it' if one else 'them'} against the source. If the values are right, report the "
        f"fit both with and without {'it' if one else 'them'}."
    )
    return Finding("influential", message, advice, labels)


def _outliers(evidence: Evidence, positions: np.ndarray, flagged: np.ndarray) -> Finding:
    worst, labels = positions[0], evidence.labels(positions)
    usual = np.abs(evidence.residuals[~flagged]).mean()
    one = len(labels) == 1
    message = (
        f"{name_rows(labels)} {'is' if one else 'are'} missed by far more than the rest. "
        f"{'It' if one else name_rows(labels[:1])} has {evidence.fit.design.target} "
        f"{amount(evidence.actual[worst])} where the fit predicts "
        f"{amount(evidence.predictions[worst])}, and the other rows are missed by "
        f"{amount(usual, 2)} on average."
    )
    advice = (
        "Look for a typing slip, another unit or a special event. Keep a row that is right: it "
        "may show what the model lacks."
    )
    return Finding("outlier", message, advice, labels)
