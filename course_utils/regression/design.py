"""Turn a table's rows into a formula's terms, in the same way for every chunk and every new row."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulaic import ModelSpec
from formulaic.errors import FormulaicError
from formulaic.parser.types import Factor
from formulaic.transforms import TRANSFORMS
from formulaic.utils.stateful_transforms import stateful_eval

from course_utils.fitting.inputs import Observations, as_frame, listing, require_columns
from course_utils.regression.columns import Kind, as_numbers, complete_part
from course_utils.regression.formula import FUNCTIONS, Model, is_column

# Terms are computed for this many cells at a time, so that they never need much memory.
SLICE_CELLS = 2**21


@dataclass(frozen=True)
class FormulaDesign:
    """A formula, with everything that it learned from the data.

    `levels` lists the categories of each categorical factor. `spec` is formulaic's recipe for the
    terms; a formula of numeric factors and their products needs none.
    """

    model: Model
    kinds: dict[str, Kind]
    terms: list[str]
    levels: dict[str, list[Any]]
    state: dict[str, Any]
    spec: ModelSpec | None

    @property
    def target(self) -> str:
        return self.model.target.expr

    @property
    def intercept(self) -> bool:
        return self.model.intercept

    @property
    def variables(self) -> list[str]:
        return self.model.variables

    def features(self, rows: Any) -> pd.DataFrame:
        """Return the terms of new rows, shape (n, p). A row with a blank holds NaN."""
        given = as_frame(rows)
        require_columns(self.variables, list(given.columns))
        frame, complete = complete_part(given, {name: self.kinds[name] for name in self.variables})
        terms = np.full((len(given), len(self.terms)), np.nan, order="F")
        rows = slice(None) if len(frame) == len(given) else complete
        for j, column in enumerate(self._terms_of(frame) if len(frame) else []):
            terms[rows, j] = column
        return pd.DataFrame(terms, index=given.index, columns=self.terms, copy=False)

    def observe(self, data: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        """Return the terms, shape (n, p), and the target, shape (n,), of the complete rows."""
        frame = as_frame(data)
        require_columns(self.kinds, list(frame.columns))
        frame, _ = complete_part(frame, self.kinds)
        rows = self._observations(frame)
        terms = pd.DataFrame(dict(zip(self.terms, rows.columns, strict=False)), index=frame.index)
        return terms, pd.Series(rows.columns[-1], index=frame.index, name=self.target)

    def as_stored(self, chunk: pd.DataFrame) -> Observations | None:
        """Return the chunk's own columns, blanks and all, if the formula asks for nothing more."""
        names = [*self.terms, self.target]
        if self.spec is not None or names != list(self.kinds):
            return None
        columns = [as_numbers(chunk[name], kind) for name, kind in self.kinds.items()]
        return Observations(columns, names, chunk.index)

    def slices(self, chunk: pd.DataFrame) -> Iterator[tuple[Observations, pd.Index]]:
        """Yield the complete rows a slice at a time, each with the labels of those left out."""
        size = max(1, SLICE_CELLS // (len(self.terms) + 1))
        for start in range(0, len(chunk), size):
            part = chunk.iloc[start : start + size]
            frame, complete = complete_part(part, self.kinds)
            yield self._observations(frame), part.index[~complete]

    def _observations(self, frame: pd.DataFrame) -> Observations:
        names = [*self.terms, self.target]
        if frame.empty:
            return Observations([np.empty(0) for _ in names], names, frame.index)
        target = self._numeric(self.model.target, frame)
        return Observations([*self._terms_of(frame), target], names, frame.index)

    def _terms_of(self, frame: pd.DataFrame) -> list[np.ndarray]:
        numeric = {}
        for factor in self.model.factors:
            if factor.expr in self.levels:
                self._require_known(factor, frame)
            else:
                numeric[factor.expr] = self._numeric(factor, frame)
        if self.spec is None:
            products = [term.factors for term in self.model.right_side if term.degree]
            return [_product([numeric[f.expr] for f in factors]) for factors in products]
        known = {
            name: frame[name].cat.set_categories(levels)
            for name, levels in self.levels.items()
            if name in self.kinds
        }
        matrix = self.spec.get_model_matrix(frame.assign(**known), context=FUNCTIONS)
        return list(np.asarray(matrix, dtype=float).T)[self.intercept :]

    def _numeric(self, factor: Factor, frame: pd.DataFrame) -> np.ndarray:
        values = evaluate(factor, frame, self.state)
        if not is_column(factor) and not (finite := np.isfinite(values)).all():
            position = int(np.argmin(finite.reshape(len(frame), -1).all(axis=1)))
            inputs = [f"{n} is {frame[n].iloc[position]}" for n in self.model.reads[factor.expr]]
            raise ValueError(
                f"{factor.expr} has no finite value in row {frame.index[position]}, where "
                f"{' and '.join(inputs)}. Use another function (log1p accepts 0), or drop the row."
            )
        return values.astype(float, copy=False)

    def _require_known(self, factor: Factor, frame: pd.DataFrame) -> None:
        known = self.levels[factor.expr]
        seen = category_values(factor, frame, self.state).unique()
        if unknown := [value for value in seen.tolist() if value not in known]:
            raise ValueError(
                f"{factor.expr} has {listing(unknown)}, which the fit never saw. "
                f"It knows {listing(known, most=30)}: use one of those, or fit again."
            )


def evaluate(factor: Factor, frame: pd.DataFrame, state: dict[str, Any]) -> np.ndarray:
    """Compute a numeric factor: shape (n,), or (n, k) for one like poly(x, k)."""
    values = frame[factor.expr] if is_column(factor) else _run(factor, frame, state)
    if isinstance(values, dict):
        return np.column_stack([v for key, v in values.items() if not str(key).startswith("__")])
    return np.asarray(values)


def category_values(factor: Factor, frame: pd.DataFrame, state: dict[str, Any]) -> pd.Series:
    """Compute a categorical factor, such as `region` or `C(cylinders)`, shape (n,)."""
    return frame[factor.expr] if is_column(factor) else pd.Series(_run(factor, frame, state))


def _run(factor: Factor, frame: pd.DataFrame, state: dict[str, Any]) -> Any:
    names = {**TRANSFORMS, **FUNCTIONS, **dict(frame.items())}
    try:
        with np.errstate(all="ignore"):
            values = stateful_eval(factor.expr, names, None, state, None)
    except (TypeError, ValueError, FormulaicError) as error:
        raise ValueError(
            f"Can't compute {factor.expr}: {error}. Check its arguments: only numbers take "
            "arithmetic, and a column that shares a function's name needs renaming."
        ) from None
    return getattr(values, "__wrapped__", values)


def _product(columns: list[np.ndarray]) -> np.ndarray:
    return columns[0] if len(columns) == 1 else np.prod(columns, axis=0)
