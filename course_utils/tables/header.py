"""Find the row of column names, below any title and above the numbers."""

import re
from collections import Counter
from itertools import zip_longest

import numpy as np
import polars as pl

from course_utils.tables.dates import looks_like_date
from course_utils.tables.labels import tidy
from course_utils.tables.numbers import is_blank, looks_like_number

ROWS_SEARCHED = 200


def find_header(rows: list[list[str]]) -> int:
    """Return the header's row number, counting from 1."""
    cells = np.array(list(zip_longest(*rows[:ROWS_SEARCHED], fillvalue="")), dtype=object).T
    text = pl.Series(cells.ravel().tolist(), dtype=pl.String)
    filled = (text.str.strip_chars() != "").to_numpy().reshape(cells.shape)
    value = (looks_like_number(text) | looks_like_date(text)).to_numpy().reshape(cells.shape)
    word = ~value & ~is_blank(text).to_numpy().reshape(cells.shape)

    counts = filled.sum(axis=1)
    wide = (counts > np.median(counts[counts > 0]) / 2) & (counts >= min(2, counts.max()))
    numeric = value[wide].sum(axis=0) >= np.maximum(word[wide].sum(axis=0), 1)
    names_in_row = np.where(wide, word.sum(axis=1) + word[:, numeric].sum(axis=1), 0)
    if not numeric.any():
        return int(np.flatnonzero(counts == counts.max())[0]) + 1

    # The header is the wordiest row above the first two that hold values.
    is_data = wide & (value[:, numeric].sum(axis=1) > word[:, numeric].sum(axis=1))
    kept = np.flatnonzero(counts)
    runs = kept[is_data[kept] & np.append(is_data[kept][1:], True)]
    body = int(runs[0]) if len(runs) else len(cells)
    above = [i for i in range(body) if wide[i] and word[i, numeric].any()]
    if above:
        # Of two equally wordy rows, one with an empty row under it is the title.
        return 1 + max(above, key=lambda i: (names_in_row[i], counts[i + 1 : body].all(), -i))
    years = [cell for cell in cells[body, value[body]] if re.fullmatch(r"(19|20)\d\d", cell)]
    if word[body, numeric].any() or len(set(years)) == value[body].sum() > 1:
        return body + 1
    raise ValueError(
        f"Row {body + 1} holds numbers, and there are no column names above it. Pass header_row=0 "
        f"to call the columns column1, column2 and so on, or header_row={body + 1} if it is names."
    )


def column_names(header: list[str], width: int) -> list[str]:
    """Give every column a name of its own.

    >>> column_names([" Ad  spend", "x", "x"], 4)
    ['Ad spend', 'x_1', 'x_2', 'column4']
    """
    names = [tidy(name) or f"column{j + 1}" for j, name in enumerate(header + [""] * width)][:width]
    while repeated := {name for name, count in Counter(names).items() if count > 1}:
        seen: Counter[str] = Counter()
        for j, name in enumerate(names):
            seen[name] += 1
            names[j] = f"{name}_{seen[name]}" if name in repeated else name
    return names
