"""Run every check on a fit. docs/diagnostics.md gives the thresholds and the measured rates."""

from dataclasses import replace

import pandas as pd

from course_utils.analysis.check_columns import check_collinearity, check_row_count
from course_utils.analysis.check_noise import check_order, check_spread, is_sorted
from course_utils.analysis.check_rows import check_pinned_rows, check_rows
from course_utils.analysis.check_shape import check_shape
from course_utils.analysis.diagnosis import Diagnosis, Finding
from course_utils.analysis.evidence import gather
from course_utils.fitting.fit import Fit

__all__ = ["Diagnosis", "Finding", "diagnose"]


def diagnose(fit: Fit, data: pd.DataFrame) -> Diagnosis:
    """Check a fit against the table that it was made from, and say what to try.

    Rows with a blank are left out, as `regress` leaves them out. Findings name rows by the table's
    index. No finding means that these checks saw no fault, and not that the model is true.

    >>> import course_utils as cu
    >>> ads = cu.load("advertising")
    >>> first = diagnose(cu.regress("Sales ~ TV + Radio", ads), ads).findings[0]
    >>> first.kind, first.columns
    ('interaction', ('TV', 'Radio'))
    """
    evidence = gather(fit, data)
    target, measures = fit.design.target, evidence.measures()
    findings = check_row_count(fit)
    if evidence.is_exact or not fit.spare_rows:
        exact = "The fit is exact, so there are no misses to check."
        notes = [exact] if fit.spare_rows else []
        return Diagnosis(target, findings, notes, measures, evidence.variables[[]], checked=False)

    shape, left = check_shape(evidence)
    spread, local_noise = check_spread(evidence, left)
    pinned, notes = check_pinned_rows(evidence)
    rows = check_rows(evidence, local_noise)
    if shape:
        caution = "Mend the shape first: a wrong shape makes sound rows look odd."
        rows = [replace(row, advice=f"{caution} {row.advice}") for row in rows]
    order = check_order(evidence, left, local_noise)
    # Sorting by the target lines the misses up. A steady rise over time can sort it too, but then
    # some feature is in order as well.
    if order and not order[0].columns and is_sorted(evidence.actual):
        order = []
        notes.append(f"The rows are sorted by {target}, so their order could not be checked.")
    collinearity, inflation = check_collinearity(evidence)

    findings += [*shape, *pinned, *rows, *spread, *order, *collinearity]
    plotted = list(dict.fromkeys(name for f in [*shape, *spread] for name in f.columns))
    return Diagnosis(target, findings, notes, measures, evidence.variables[plotted], inflation)
