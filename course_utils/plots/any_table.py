"""What a figure needs in order to cope with any table: long names, odd names and many rows."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text

MOST_DOTS = 2_000


def thinned(n_rows: int) -> np.ndarray:
    """Return the positions, in order, of as many rows as are worth drawing."""
    return np.sort(np.random.default_rng(0).choice(n_rows, min(n_rows, MOST_DOTS), replace=False))


def short(name: object, most: int = 24) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def as_plain_text(figure: Figure) -> Figure:
    """Keep a column named $a$ from being read as a formula, even without the course's style."""
    for text in figure.findobj(Text):
        text.set_parse_math(False)
    return figure
