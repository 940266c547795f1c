"""A fitted linear model: its coefficients, how sure they are, and its predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Literal, Protocol

import numpy as np
import pandas as pd

from course_utils.fitting.inputs import require_columns
from course_utils.fitting.solve import Solution
from course_utils.fitting.summary import Summary
from course_utils.text import tagged, without_maths

INFERENCE = ("estimate", "error", "t", "p", "lower", "upper")


class Design(Protocol):
    """How a fit turns a table's columns (`variables`) into the numbers it multiplies (`terms`)."""

    @property
    def terms(self) -> list[str]: ...
    @property
    def variables(self) -> list[str]: ...
    @property
    def target(self) -> str: ...
    @property
    def intercept(self) -> bool: ...

    def features(self, rows: Any) -> pd.DataFrame:
        """Return one column a term, without the intercept. A row with a blank holds NaN."""

    def observe(self, data: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        """Return the terms and the target of the rows that a fit would use."""


@dataclass(frozen=True)
class Fit:
    """The result of `least_squares` or `regress`. It holds a summary of the rows, never the rows.

    >>> import course_utils as cu
    >>> fit = cu.regress("Sales ~ Radio", cu.load("advertising"))
    >>> fit.coefficients.round(3).to_dict()
    {'Intercept': 9.312, 'Radio': 0.202}
    >>> fit.predict({"Radio": 30}).round(2).item()
    15.39
    """

    design: Design
    sums: Summary
    solution: Solution
    notes: Sequence[str] = ()
    n_dropped: int = 0
    # The covariance of the coefficients along `whiten`'s axes, if it is not the classical one.
    robust_noise: np.ndarray | None = field(default=None, repr=False)

    @property
    def n_rows(self) -> int:
        return self.sums.n_rows

    @property
    def spare_rows(self) -> int:
        """Rows less coefficients: the residual degrees of freedom."""
        return self.n_rows - len(self.design.terms) - self.design.intercept

    @cached_property
    def coefficients(self) -> pd.Series:
        """One value a term, with "Intercept" first."""
        return self._by_term(self._estimates)

    @cached_property
    def std_errors(self) -> pd.Series:
        """How much each coefficient would vary from sample to sample."""
        return self._by_term(self._errors_of(self._axes))

    @property
    def covariance(self) -> pd.DataFrame:
        """How the coefficients would vary together: the squared errors are on its diagonal."""
        names = self.coefficients.index
        return pd.DataFrame(self._axes @ self._noise @ self._axes.T, index=names, columns=names)

    @property
    def residual_sd(self) -> float:
        """The typical miss, in the target's units, allowing for the coefficients fitted."""
        squares = self.solution.residual_squares
        return (squares / self.spare_rows) ** 0.5 if self.spare_rows else float("nan")

    @property
    def rmse(self) -> float:
        """The root of the mean squared residual on the fitted rows."""
        return (self.solution.residual_squares / self.n_rows) ** 0.5

    @property
    def cost(self) -> float:
        """The course's cost J: half the mean squared residual."""
        return self.rmse**2 / 2

    @property
    def r_squared(self) -> float:
        """The share of squared error removed, against guessing the mean (0, with no intercept)."""
        parts = np.square(self.solution.root[:, -1])
        return float(parts[:-1].sum() / parts.sum()) if parts.any() else float("nan")

    @property
    def f_statistic(self) -> float:
        """The F statistic for "every coefficient but the intercept is zero"."""
        if not self._has_noise or not self.design.terms:
            return float("nan")
        explained = self.solution.root[:-1, -1]
        noise = self._noise[-len(explained) :, -len(explained) :]
        return float(explained @ np.linalg.lstsq(noise, explained)[0] / len(explained))

    @property
    def f_p_value(self) -> float:
        from scipy.special import fdtrc

        return float(fdtrc(len(self.design.terms), self.spare_rows, self.f_statistic))

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """Return a row a term, with its estimate, error, t, p, and the interval lower to upper."""
        values = self._inference(self._estimates, self.std_errors.to_numpy(), level)
        return _table(values, self.coefficients.index, INFERENCE)

    def difference(self, first: str, second: str, level: float = 0.95) -> pd.Series:
        """Return `summary`'s columns for the first coefficient minus the second."""
        names = list(self.coefficients.index)
        require_columns([first, second], names)
        mix = np.array([[(name == first) - (name == second) for name in names]])
        values = self._inference(mix @ self._estimates, self._errors_of(mix @ self._axes), level)
        return pd.Series(values[0], index=_labels(INFERENCE).view(), name=f"{first} − {second}")

    def combine(self, mixes: pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
        """Return `summary`'s columns for weighted sums of coefficients, one a row of `mixes`.

        The columns of `mixes` are terms. One that is left out has weight 0.
        """
        require_columns(mixes.columns, list(self.coefficients.index))
        weights = mixes.reindex(columns=self.coefficients.index, fill_value=0.0).to_numpy(float)
        errors = self._errors_of(weights @ self._axes)
        values = self._inference(weights @ self._estimates, errors, level)
        return _table(values, mixes.index, INFERENCE)

    def predict(self, new: Any) -> pd.Series:
        """Predict for new rows: a DataFrame or a dict, matched by name, or an array in order."""
        return self.predict_terms(self.design.features(new))

    def interval(
        self, new: Any, kind: Literal["prediction", "mean"] = "prediction", level: float = 0.95
    ) -> pd.DataFrame:
        """Return estimate, lower and upper: for one new row, or for the mean of many like it.

        A new row's interval takes the noise to be the same everywhere, even with robust errors.
        """
        if kind not in ("prediction", "mean"):
            raise ValueError(f"kind is {kind!r}. Use 'prediction' or 'mean'.")
        terms = self.design.features(new)
        errors = self._errors_of(self.whiten(terms.to_numpy()))
        if kind == "prediction":
            errors = np.hypot(errors, self.residual_sd)
        estimates, margins = self.predict_terms(terms).to_numpy(), self._multiplier(level) * errors
        values = np.array([estimates, estimates - margins, estimates + margins]).T
        return _table(values, terms.index, ("estimate", "lower", "upper"))

    def residuals(self, data: pd.DataFrame) -> pd.Series:
        """Return prediction minus actual, the course's sign, for each complete row of `data`."""
        terms, actual = self.design.observe(data)
        return (self.predict_terms(terms) - actual.to_numpy()).rename("residual")

    def predict_terms(self, terms: pd.DataFrame) -> pd.Series:
        """Predict from terms that are already computed, shape (n, p)."""
        centre = self._centre  # Measuring from the means keeps the digits of large values.
        values = centre[-1] + (terms.to_numpy() - centre[:-1]) @ self.solution.weights
        return pd.Series(values, index=terms.index, name=self.design.target)

    def whiten(self, terms: np.ndarray) -> np.ndarray:
        """Move terms, shape (n, p), to axes along which the fitted rows are uncorrelated.

        The result has a column a coefficient. A row's squared length there is its leverage.
        """
        moved = (terms - self._centre[:-1]) @ self.solution.inverse
        if not self.design.intercept:
            return moved
        return np.column_stack([np.full(len(terms), self.n_rows**-0.5), moved])

    @property
    def _centre(self) -> np.ndarray:
        return self.sums.means.high * self.design.intercept

    @property
    def _estimates(self) -> np.ndarray:
        return np.concatenate([[self.solution.bias] * self.design.intercept, self.solution.weights])

    @property
    def _axes(self) -> np.ndarray:
        """Each coefficient as a direction along `whiten`'s axes."""
        inverse = self.solution.inverse
        if not self.design.intercept:
            return inverse
        axes = np.zeros((len(inverse) + 1,) * 2)
        axes[0, 0], axes[0, 1:] = self.n_rows**-0.5, -self.sums.means.high[:-1] @ inverse
        axes[1:, 1:] = inverse
        return axes

    @property
    def _noise(self) -> np.ndarray:
        if self.robust_noise is not None:
            return self.robust_noise
        return np.eye(self.n_rows - self.spare_rows) * self.residual_sd**2

    @property
    def _has_noise(self) -> bool:
        return self.residual_sd > 0

    def _errors_of(self, directions: np.ndarray) -> np.ndarray:
        return np.sqrt(np.abs(np.einsum("ij,ij->i", directions @ self._noise, directions)))

    def _multiplier(self, level: float) -> float:
        """How many standard errors an interval reaches to each side."""
        from scipy.special import stdtrit

        if not 0 < level < 1:
            raise ValueError(f"level is {level}. Give a share between 0 and 1, such as 0.95.")
        return stdtrit(self.spare_rows, (1 + level) / 2)

    def _inference(self, estimates: np.ndarray, errors: np.ndarray, level: float) -> np.ndarray:
        """Return a row an estimate, with the columns of INFERENCE."""
        from scipy.special import stdtr

        t = estimates / np.where(errors > 0, errors, np.nan)
        p, margins = 2 * stdtr(self.spare_rows, -np.abs(t)), self._multiplier(level) * errors
        return np.array([estimates, errors, t, p, estimates - margins, estimates + margins]).T

    def _by_term(self, values: np.ndarray) -> pd.Series:
        names = ("Intercept",) * self.design.intercept + tuple(self.design.terms)
        return pd.Series(values, index=_labels(names).view(), copy=False)

    def _describe(self) -> tuple[str, pd.DataFrame, list[str]]:
        heading = f"Fit of {self.design.target} on {self.n_rows:,} rows"
        heading += f": R² {self.r_squared:.3f}, RMSE {self.rmse:,.4g}"
        # An exact fit's zero coefficient comes out as rounding noise, which would only mislead.
        sizes = np.sqrt(self.sums.raw_products().high.diagonal())
        effects = (
            np.abs(self._estimates)
            * np.append([self.n_rows**0.5], sizes[:-1])[1 - self.design.intercept :]
        )
        shown = self.coefficients.where(effects > 1e-15 * sizes[-1], 0.0)
        notes = list(self.notes)
        if not self.spare_rows:
            notes.append("There are as many coefficients as rows, so no error can be estimated.")
        elif not self._has_noise:
            notes.append("The fit is exact: with no noise to measure, there are no p-values.")
        return heading, shown.map("{:,.6g}".format).to_frame("coefficient"), notes

    def __repr__(self) -> str:
        heading, table, notes = self._describe()
        return "\n".join([heading, table.to_string(), *notes])

    def _repr_html_(self) -> str:
        heading, table, notes = self._describe()
        return without_maths(tagged("p", [heading]) + table.to_html(border=0) + tagged("p", notes))


def _table(values: np.ndarray, index: pd.Index, columns: tuple[str, ...]) -> pd.DataFrame:
    return pd.DataFrame(values, index=index.view(), columns=_labels(columns).view(), copy=False)


@lru_cache(maxsize=32)
def _labels(names: tuple[str, ...]) -> pd.Index:
    """Building an Index takes as long as a small fit, so a loop of fits shares one."""
    return pd.Index(names)
