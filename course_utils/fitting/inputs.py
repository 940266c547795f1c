"""Check the X and y that a caller passes, and view them as named columns without copying."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from course_utils.fitting.piece import NotFiniteError
from course_utils.fitting.summarise import summarise
from course_utils.fitting.summary import Summary

MAX_TERMS = 1_000
LARGEST_VALUE = 1e130


@dataclass(frozen=True, slots=True)
class Observations:
    """p feature columns and then the target, each of shape (n,), with their names."""

    columns: list[np.ndarray]
    names: list[str]
    index: pd.Index | None

    def summarise(self) -> Summary:
        """Summarise the rows, or name the first value that makes that impossible."""
        try:
            return summarise(self.columns)
        except NotFiniteError:
            self.require_finite()
            raise

    def require_finite(self) -> None:
        for name, column in zip(self.names, self.columns, strict=True):
            usable = np.abs(column) < np.float64(LARGEST_VALUE)
            if usable.all():
                continue
            position = int(usable.argmin())
            where = f"row {position if self.index is None else self.index[position]}"
            if np.isnan(column[position]):
                raise NotFiniteError(
                    f"{name!r} has a blank (NaN) in {where}. Fill it in, drop the row, or use "
                    "regress, which leaves out rows with blanks and says which."
                )
            raise NotFiniteError(
                f"{name!r} is {column[position]:g} in {where}, which is too large to fit. "
                "Correct that value, drop the row, or use a larger unit."
            )


def observations(X: Any, y: Any) -> Observations:
    """Pair features X, shape (n,) or (n, p), with a target y, shape (n,) or (n, 1)."""
    features, names = _split(X, "x")
    targets, target_names = _split(y, "y")
    if len(targets) != 1:
        raise ValueError(f"y has {len(targets)} columns, and a fit predicts one. Pass just one.")
    if not features:
        raise ValueError("X has no columns. Pass at least one feature.")
    if len(features[0]) != len(targets[0]):
        raise ValueError(
            f"X has {len(features[0])} rows but y has {len(targets[0])}. Each row of X needs its "
            "own value of y: take both from the same table, with one row an observation."
        )
    indexes = [side.index for side in (X, y) if isinstance(side, pd.Series | pd.DataFrame)]
    if len(indexes) == 2 and not indexes[0].equals(indexes[1]):
        raise ValueError(
            "X and y have different row labels (indexes), so their rows may not belong together. "
            "Line them up with y.loc[X.index], or pass .to_numpy() of each to pair by position."
        )
    if len(features[0]) == 0:
        raise ValueError("There are no rows to fit. Check the filter that produced X and y.")
    return Observations([*features, *targets], names + target_names, next(iter(indexes), None))


def check_term_count(n_terms: int) -> None:
    if n_terms > MAX_TERMS:
        raise ValueError(
            f"This fit has {n_terms:,} terms, and the limit is {MAX_TERMS:,}. Use fewer columns or "
            "categories. If each observation is a column, transpose the table first."
        )


def require_columns(wanted: Iterable[str], present: Sequence[str]) -> None:
    """Refuse a column that the table lacks, and suggest the one that was probably meant."""
    for name in wanted:
        if name not in present:
            folded = {other.casefold(): other for other in present}
            nearest = get_close_matches(name.casefold(), folded, n=1)
            nearest += [other for other in folded if other.startswith(name.casefold())]
            advice = f"Did you mean {folded[nearest[0]]!r}? " if nearest else ""
            raise ValueError(
                f"The table has no column {name!r}. {advice}Its columns are: {listing(present)}."
            )


def listing(items: Sequence[Any], most: int = 12) -> str:
    """Name the first few items and count the rest.

    >>> listing(["a", "b", "c"], most=2)
    "'a', 'b' and 1 more"
    """
    shown = ", ".join(repr(item) if isinstance(item, str) else str(item) for item in items[:most])
    return shown + (f" and {len(items) - most:,} more" if len(items) > most else "")


def as_frame(rows: Any) -> pd.DataFrame:
    """Make a table of a DataFrame, a dict of columns, or one row given as a dict or a Series."""
    if isinstance(rows, pd.Series):
        rows = rows.to_dict()
    if isinstance(rows, Mapping):
        rows = pd.DataFrame([rows] if all(np.ndim(v) == 0 for v in rows.values()) else rows)
    if not isinstance(rows, pd.DataFrame):
        raise ValueError("Give new rows with their column names: a DataFrame, or a dict.")
    return rows if all(isinstance(c, str) for c in rows.columns) else rows.rename(columns=str)


def numbers(values: Any, name: str) -> np.ndarray:
    """View values as a NumPy array of numbers, in which a blank is NaN."""
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(float), np.nan)
    if isinstance(values, pd.Series) and not isinstance(values.dtype, np.dtype):
        numeric = pd.api.types.is_numeric_dtype(values.dtype)
        values = values.to_numpy(dtype=float if numeric else object, na_value=np.nan)
    array = np.asarray(values)
    if array.dtype.kind in "fiub":
        return array
    if array.dtype.kind == "O" and not any(isinstance(value, str) for value in array.flat):
        try:
            return np.where(pd.isna(array), np.nan, array).astype(float)
        except (TypeError, ValueError):
            pass
    raise ValueError(
        f"{name!r} holds something other than numbers, such as text or dates. Convert it with "
        "pd.to_numeric, or use regress, whose formulas take categories and dates."
    )


def _split(table: Any, letter: str) -> tuple[list[np.ndarray], list[str]]:
    if isinstance(table, pd.DataFrame):
        check_term_count(table.shape[1])
        names = [str(name) for name in table.columns]
        if len(set(names)) < len(names):
            raise ValueError(f"Two columns share a name, among {listing(names)}. Rename one.")
        return [numbers(column, str(name)) for name, column in table.items()], names
    name = str(table.name) if isinstance(table, pd.Series) and table.name is not None else None
    array = numbers(table, name or letter)
    if array.ndim not in (1, 2):
        raise ValueError(f"{letter} has shape {array.shape}. Pass a column, or rows by columns.")
    if array.ndim == 1 or array.shape[1] == 1:
        return [array if array.ndim == 1 else array[:, 0]], [name or letter]
    check_term_count(array.shape[1])
    return list(array.T), [f"{letter}{j + 1}" for j in range(array.shape[1])]


@dataclass(frozen=True, slots=True)
class ColumnDesign:
    """How a fit on plain columns reads new rows: by name if it can, and by position if not."""

    terms: list[str]
    target: str
    named: bool
    intercept: bool

    @property
    def variables(self) -> list[str]:
        return self.terms

    def features(self, rows: Any) -> pd.DataFrame:
        if isinstance(rows, pd.Series) and len(self.terms) == 1 and self.terms[0] not in rows.index:
            rows = rows.to_frame(self.terms[0] if rows.name is None else rows.name)
        labelled = isinstance(rows, pd.DataFrame | pd.Series)
        if isinstance(rows, Mapping) or (labelled and self.named):
            frame = as_frame(rows)
            require_columns(self.terms, list(frame.columns))
            columns = {name: numbers(frame[name], name) for name in self.terms}
            return pd.DataFrame(columns, index=frame.index, dtype=float)
        array = numbers(rows, "the new rows").astype(float, copy=False)
        if array.ndim < 2:
            array = array.reshape((-1, 1) if len(self.terms) == 1 else (1, -1))
        if array.shape[1:] != (len(self.terms),):
            raise ValueError(
                f"The new rows have shape {array.shape}. Give each one a value for "
                f"{listing(self.terms)}."
            )
        index = rows.index if isinstance(rows, pd.DataFrame) else None
        return pd.DataFrame(array, columns=self.terms, index=index, copy=False)

    def observe(self, data: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        require_columns([self.target], list(data.columns))
        return self.features(data), data[self.target].astype(float)
