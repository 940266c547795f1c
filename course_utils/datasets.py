"""The course's small tables. `data/README.md` gives their units and their authors."""

import pandas as pd

from course_utils.resources import bundled

INDEXED_BY = {"advertising": "Market"}


def load(name: str) -> pd.DataFrame:
    """Return a fresh copy of a bundled table, such as "advertising", "portland" or "tips".

    >>> load("advertising").shape
    (200, 4)
    """
    files = {path.stem: path for path in sorted(bundled("data").glob("*.csv"))}
    key = str(name).lower()
    if key not in files:
        raise ValueError(f"There is no table called {name!r}. Choose from: {', '.join(files)}.")
    return pd.read_csv(files[key], index_col=INDEXED_BY.get(key))
