"""Compare a learner's result with the right one, whatever container it comes in."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

SHOWN_WHOLE = 12


def same(got: Any, expected: Any, rtol: float, atol: float) -> bool:
    """Numbers match within a tolerance, text in any letter case, and a set in any order.

    >>> same([1.0, 2.0], np.array([1, 2]), 1e-6, 0), same(" tv", "TV", 0, 0)
    (True, True)
    """
    if expected is None:
        return got is None
    if isinstance(expected, str):
        return isinstance(got, str) and _plain(got) == _plain(expected)
    if isinstance(expected, set):
        items = list(got) if np.iterable(got) and not isinstance(got, str) else [got]
        return {_plain(item) for item in items} == {_plain(item) for item in expected}
    if isinstance(expected, Mapping):
        return (
            isinstance(got, Mapping | pd.Series)
            and set(got.keys()) == set(expected)
            and all(same(got[key], expected[key], rtol, atol) for key in expected)
        )
    if isinstance(expected, tuple):
        parts = _parts(got)
        return len(parts) == len(expected) and all(
            same(part, right, rtol, atol) for part, right in zip(parts, expected, strict=True)
        )
    mine, right = _numbers(got), _numbers(expected)
    if mine is None or right is None:
        return False
    if right.ndim == 0 and mine.size == 1:  # `predict` gives one number inside a Series.
        mine = mine.reshape(())
    return mine.shape == right.shape and np.allclose(mine, right, rtol, atol, equal_nan=True)


def difference(got: Any, expected: Any, rtol: float, atol: float) -> str:
    """Say how a wrong result differs, if it does so in a way that points to a cause."""
    if got is None:
        return "It gives None. Is a `return` missing?"
    if isinstance(expected, tuple):
        if len(parts := _parts(got)) != len(expected):
            return f"It should give {len(expected)} values, separated by commas."
        pairs = enumerate(zip(parts, expected, strict=True), start=1)
        place, (part, right) = next(p for p in pairs if not same(*p[1], rtol, atol))
        return (
            f"Value {place} of {len(parts)} is off. {difference(part, right, rtol, atol)}".strip()
        )
    mine, target = _numbers(got), _numbers(expected)
    if target is None:
        return ""
    if mine is None:
        return f"It should be made of numbers, but it is a {type(got).__name__}."
    if mine.shape != target.shape and not (target.ndim == 0 and mine.size == 1):
        wanted = f"have shape {target.shape}" if target.ndim else "be a single number"
        return f"Your result has shape {mine.shape}, and it should {wanted}."
    if not np.isfinite(mine).all():
        return "It holds nan or inf. Look for a learning rate too large, or a division by zero."
    scales = {-1: "has the wrong sign", 2: "is twice too large", 0.5: "is half the right size"}
    scales |= {1000: "is 1,000 times too large: check the units"}
    scales |= {0.001: "is 1,000 times too small: check the units"}
    for scale, fault in scales.items():
        if same(mine / scale, target, rtol, atol):
            return f"Your result {fault}."
    if target.size > SHOWN_WHOLE:
        place = int(np.isclose(mine, target, rtol, atol).argmin())
        return f"Value {place + 1} is {mine.flat[place]:.6g}, and not {target.flat[place]:.6g}."
    return ""


def brief(value: Any) -> str:
    """Write a value in a few characters."""
    if isinstance(value, tuple):
        return "(" + ", ".join(map(brief, value)) + ")"
    if callable(value):
        return getattr(value, "__name__", "a function")
    array = _numbers(value)
    if isinstance(value, pd.DataFrame):
        return f"a table of {len(value)} rows"
    if array is None or isinstance(value, bool | np.bool_):
        text = str(value) if not isinstance(value, str) else repr(value)
        return text if len(text) <= 60 else f"a {type(value).__name__}"
    if array.size > SHOWN_WHOLE:
        return f"an array of shape {array.shape}"
    text = np.array2string(array, separator=", ", formatter={"all": "{:.6g}".format})
    return " ".join(text.split())


def _parts(value: Any) -> list[Any]:
    """List the values in any container. A table of one row counts as that row."""
    if isinstance(value, pd.DataFrame | np.ndarray) and value.ndim == 2 and len(value) == 1:
        return list(np.asarray(value)[0])
    return list(value) if np.iterable(value) and not isinstance(value, str) else []


def _numbers(value: Any) -> np.ndarray | None:
    try:
        return None if value is None or isinstance(value, str) else np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None


def _plain(item: Any) -> str:
    return " ".join(str(item).casefold().split())
