"""Sort a table's columns into numbers, dates and categories, and put each in one standard form."""

from typing import Literal

import numpy as np
import pandas as pd
from pandas.api import types

from course_utils.fitting.inputs import numbers

Kind = Literal["number", "date", "duration", "category"]
UNITS = {"date": "days since 1970-01-01", "duration": "days"}
_KIND_OF_OBJECTS: dict[str, Kind] = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal", "boolean"], "number"),
    **dict.fromkeys(["date", "datetime", "datetime64"], "date"),
    "timedelta": "duration",
    "empty": "number",
}


def kind_of(column: pd.Series) -> Kind:
    if column.dtype == object:
        return _KIND_OF_OBJECTS.get(types.infer_dtype(column, skipna=True), "category")
    if types.is_numeric_dtype(column.dtype):
        return "number"
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return "date"
    return "duration" if column.dtype.kind == "m" else "category"


def as_numbers(column: pd.Series, kind: Kind) -> np.ndarray:
    """Return a column of numbers, dates or durations as numbers, shape (n,). A blank is NaN."""
    if kind == "number":
        if kind_of(column) != "number" and column.notna().any():
            raise ValueError(
                f"{column.name!r} should hold numbers, as it does elsewhere, but holds "
                f"{column.dropna().iloc[0]!r}. Convert it with pd.to_numeric."
            )
        return numbers(column, str(column.name))
    if kind_of(column) == "number" and column.notna().any():
        raise ValueError(f"{column.name!r} should hold {kind}s, but holds plain numbers.")
    if kind == "duration":
        elapsed = pd.to_timedelta(column)
    else:
        column = column.dt.start_time if isinstance(column.dtype, pd.PeriodDtype) else column
        elapsed = pd.to_datetime(column, utc=True, format="ISO8601") - pd.Timestamp(0, tz="UTC")
    return (elapsed / pd.Timedelta(days=1)).to_numpy(dtype=float, na_value=np.nan)


def standard_frame(chunk: pd.DataFrame, kinds: dict[str, Kind]) -> pd.DataFrame:
    """Return the named columns as float64, in which squares can't overflow, or as categories."""
    columns = {
        name: pd.Categorical(chunk[name])
        if kind == "category"
        else as_numbers(chunk[name], kind).astype(float, copy=False)
        for name, kind in kinds.items()
    }
    return pd.DataFrame(columns, index=chunk.index, copy=False)


def complete_part(chunk: pd.DataFrame, kinds: dict[str, Kind]) -> tuple[pd.DataFrame, np.ndarray]:
    """Return `standard_frame` without the rows that have a blank, and True for each row kept."""
    frame = standard_frame(chunk, kinds)
    complete = np.ones(len(frame), dtype=bool)
    for _, column in frame.items():
        complete &= ~pd.isna(column.array)
    return frame if complete.all() else frame[complete], complete
