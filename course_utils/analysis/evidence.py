"""Measure each fitted row once, for all the checks to share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from course_utils.analysis.fitted_rows import needed_columns
from course_utils.fitting.fit import Fit
from course_utils.fitting.inputs import as_frame, require_columns
from course_utils.regression.columns import complete_part
from course_utils.regression.design import FormulaDesign, category_values

# The searches for a pattern look at this many rows, which is ample for any effect worth a report.
SEARCH_ROWS = 20_000
# A row whose leverage is this near to 1 is fitted exactly, whatever its target.
PINNED = 1e-9


@dataclass(frozen=True)
class Evidence:
    """The n fitted rows, for a fit with k coefficients.

    `variables` holds the columns that the model reads, as floats or as categories. `basis`, shape
    (n, k), has orthonormal columns that span the model's terms. Other arrays have shape (n,).
    """

    fit: Fit
    variables: pd.DataFrame
    terms: pd.DataFrame
    actual: np.ndarray
    predictions: np.ndarray
    basis: np.ndarray

    @cached_property
    def residuals(self) -> np.ndarray:
        return self.predictions - self.actual

    @cached_property
    def leverage(self) -> np.ndarray:
        return np.minimum(np.einsum("ij,ij->i", self.basis, self.basis), 1)

    @cached_property
    def freedom(self) -> np.ndarray:
        """1 − leverage: the share of a row's noise that its residual keeps. NaN if none."""
        return np.where(self.leverage < 1 - PINNED, 1 - self.leverage, np.nan)

    @cached_property
    def is_exact(self) -> bool:
        """Whether the residuals are no more than rounding."""
        rounding = 1e-14 * np.abs(self.actual).max() + 1e-11 * self.actual.std()
        return bool(self.fit.rmse <= rounding)

    @cached_property
    def standardized(self) -> np.ndarray:
        """Each residual over its own standard deviation."""
        noise = np.nan if self.is_exact else self.fit.residual_sd
        return self.residuals / (noise * np.sqrt(self.freedom))

    @cached_property
    def studentized(self) -> np.ndarray:
        """The same, with the noise measured on the other rows alone."""
        spare = self.fit.spare_rows
        if spare < 2:
            return np.full(len(self.actual), np.nan)
        left = np.maximum(spare - self.standardized**2, 1e-12 * spare)
        return self.standardized * np.sqrt((spare - 1) / left)

    @cached_property
    def sample(self) -> np.ndarray:
        """The positions, in order, of the rows in which to search for patterns."""
        n_rows = len(self.actual)
        if n_rows <= SEARCH_ROWS:
            return np.arange(n_rows)
        return np.sort(np.random.default_rng(0).choice(n_rows, SEARCH_ROWS, replace=False))

    def labels(self, positions: np.ndarray) -> tuple:
        return tuple(self.variables.index[positions].tolist())

    def measures(self) -> pd.DataFrame:
        cooks = self.standardized**2 * self.leverage / self.freedom / self.basis.shape[1]
        columns = {
            "prediction": self.predictions,
            "residual": self.residuals,
            "leverage": self.leverage,
            "studentized": self.studentized,
            "cooks_distance": cooks,
        }
        return pd.DataFrame(columns, index=self.variables.index, copy=False)


def gather(fit: Fit, data: pd.DataFrame) -> Evidence:
    """Measure the complete rows of `data`, which must be the rows that `fit` was made from."""
    if not isinstance(fit, Fit) or not isinstance(data, pd.DataFrame):
        raise ValueError(
            "Pass a fit, then the DataFrame that it was made from: diagnose(fit, table). "
            "For a file, read_table(path) gives the DataFrame."
        )
    variables, terms, actual = _complete_rows(fit, as_frame(data))
    if len(actual) != fit.n_rows:
        raise ValueError(
            f"The fit was made from {fit.n_rows:,} rows, and this table has {len(actual):,} "
            "complete ones. Pass the table that was fitted, or fit this one first."
        )
    predictions = fit.predict_terms(terms).to_numpy()
    evidence = Evidence(fit, variables, terms, actual, predictions, fit.whiten(terms.to_numpy()))
    rmse = np.sqrt(np.mean(evidence.residuals**2))
    if not abs(rmse - fit.rmse) <= 1e-4 * fit.rmse + 1e-6 * np.abs(actual).max():
        raise ValueError(
            "These are not the values that the fit was made from. If the table has changed, "
            "fit it again."
        )
    return evidence


def is_category(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def term_sources(fit: Fit) -> list[tuple[str, ...]]:
    """Return, for each term, the table's columns that it is computed from."""
    design = fit.design
    if not isinstance(design, FormulaDesign):
        return [(name,) for name in design.terms]
    sources = []
    for term in (term for term in design.model.right_side if term.degree):
        names = dict.fromkeys(name for f in term.factors for name in design.model.reads[f.expr])
        sources += [tuple(names)] * (len(design.spec.term_indices[term]) if design.spec else 1)
    return sources


def _complete_rows(fit: Fit, data: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    design = fit.design
    require_columns(needed_columns(fit), list(data.columns))
    if not isinstance(design, FormulaDesign):
        terms, actual = design.observe(data.dropna(subset=needed_columns(fit)))
        return terms, terms, actual.to_numpy()
    frame, _ = complete_part(data, design.kinds)
    terms, actual = design.observe(data)
    variables = {name: frame[name].array for name in design.variables}
    factors, reads = design.model.factors, design.model.reads
    numeric = {name for f in factors if f.expr not in design.levels for name in reads[f.expr]}
    for factor in (f for f in factors if f.expr in design.levels and len(frame)):
        # C(cylinders) makes a category of a column of numbers.
        for name in set(reads[factor.expr]) - numeric:
            values = pd.Categorical(category_values(factor, frame, design.state))
            variables[name] = values.remove_unused_categories()
    return pd.DataFrame(variables, index=frame.index, copy=False), terms, actual.to_numpy()
