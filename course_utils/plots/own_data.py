"""Figures for any table (lesson 11). Each title is worked out from what is drawn."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from course_utils.analysis.effects import Explanation
from course_utils.analysis.held_out import HeldOut
from course_utils.plots.any_table import as_plain_text, short, thinned
from course_utils.plots.style import BASELINE, DATA, MISS, MODEL, RIVAL, label, panels
from course_utils.regression.columns import kind_of
from course_utils.text import amount

MOST_PANELS, MOST_LEVELS, MOST_BARS = 12, 12, 24


def histogram(target: pd.Series) -> Figure:
    """Draw how a column of numbers, shape (n,), is spread, and name the rows at its two ends."""
    figure, (axes,) = panels(height=3.4)
    axes.hist(target, bins=int(np.clip(len(target) ** 0.5 * 1.5, 5, 50)), color=DATA)
    axes.margins(y=0.3)
    for row, value, side in (
        (target.idxmin(), target.min(), 1),
        (target.idxmax(), target.max(), -1),
    ):
        label(axes, f"row {short(row)}: {amount(value)}", (value, 0), (4 * side, 160))
    low, high = map(amount, target.quantile([0.25, 0.75]))
    axes.set(xlabel=short(target.name, 60), ylabel="Rows")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_title(fill(f"Half of the rows have {short(target.name)} between {low} and {high}", 70))
    return as_plain_text(figure)


def against_each(columns: pd.DataFrame, target: pd.Series) -> Figure:
    """Draw the target, shape (n,), against each of the first twelve columns, shape (n, p)."""
    names, dots = columns.columns[:MOST_PANELS], thinned(len(target))
    across = min(len(names), 2 if len(names) == 4 else 3)
    down = -(-len(names) // across)
    figure = Figure(figsize=(7 if across == 1 else 9, 0.8 + 2.5 * down), layout="constrained")
    for place, name in enumerate(names, start=1):
        axes = figure.add_subplot(down, across, place)
        axes.scatter(_along(axes, columns[name].iloc[dots]), target.iloc[dots], s=10, alpha=0.4)
        axes.set_xlabel(short(name, 32))
        if (place - 1) % across:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel(short(target.name))
    which = "each column" if len(names) == columns.shape[1] else f"the first {len(names)} columns"
    figure.suptitle(f"{short(target.name)} against {which}, with nothing held fixed")
    return as_plain_text(figure)


def _along(axes: Axes, column: pd.Series) -> np.ndarray:
    """Return places on the horizontal axis for numbers, dates or categories, and mark the axis."""
    if kind_of(column) == "date":
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=5))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        return pd.to_datetime(column, utc=True).to_numpy("datetime64[us]")
    if kind_of(column) != "category":
        axes.xaxis.set_major_locator(MaxNLocator(4))
        return (column / pd.Timedelta(days=1) if column.dtype.kind == "m" else column).to_numpy(
            float
        )
    codes, levels = pd.factorize(column.astype(str), sort=True)
    every = -(-len(levels) // MOST_LEVELS)
    names = [short(level, 12) for level in levels[::every]]
    axes.set_xticks(range(0, len(levels), every), names, rotation=90 * (len("".join(names)) > 24))
    return codes + np.random.default_rng(0).uniform(-0.2, 0.2, len(codes))


def effects(explanation: Explanation) -> Figure:
    """Draw each change's estimate and interval. If there are many, draw the largest."""
    table = explanation.table
    clear = ((table["lower"] > 0) | (table["upper"] < 0)).to_numpy()
    drawn = np.sort(np.argsort(-table["estimate"].abs().to_numpy(), kind="stable")[:MOST_BARS])
    kinds = {"clear direction": (MODEL, clear[drawn]), "can't tell": (BASELINE, ~clear[drawn])}
    figure, axes = _intervals(table.iloc[drawn], kinds)
    axes.axvline(0, color=BASELINE, linewidth=1)
    axes.set_xlabel(f"Change in {short(explanation.target, 40)}{' (%)' * explanation.in_percent}")
    title = f"The direction is clear for {clear.sum()} of {len(table)}"
    figure.suptitle(title + f" (the {len(drawn)} largest are drawn)" * (len(drawn) < len(table)))
    return as_plain_text(figure)


def predictions(cases: pd.DataFrame, target: str) -> Figure:
    """Draw the result of `what_if`, marking the cases that have a warning."""
    flagged = (cases["warning"] != "").to_numpy()
    kinds = {"within the data": (MODEL, ~flagged), "beyond the data": (MISS, flagged)}
    figure, axes = _intervals(cases, kinds)
    axes.set_xlabel(f"Predicted {short(target, 40)}, with the interval for one new row")
    figure.suptitle(f"The data can vouch for {(~flagged).sum()} of these {len(cases)} predictions")
    return as_plain_text(figure)


def _intervals(
    table: pd.DataFrame, kinds: dict[str, tuple[str, np.ndarray]]
) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(9, 1.7 + 0.32 * len(table)), layout="constrained")
    axes = figure.subplots()
    for (name, (color, chosen)), marker in zip(kinds.items(), "oX", strict=True):
        if chosen.any():
            heights, part = np.flatnonzero(chosen), table[chosen]
            axes.hlines(heights, part["lower"], part["upper"], color=color)
            axes.plot(part["estimate"], heights, marker, color=color, markersize=8, label=name)
    axes.set_yticks(range(len(table)), [short(name, 52) for name in table.index])
    axes.set_ylim(len(table) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(6))
    figure.legend(loc="outside lower right", ncols=2)
    return figure, axes


def held_out_misses(test: HeldOut) -> Figure:
    """Draw held-out predictions against the actual values, for the fit and the best baseline."""
    figure, row = panels(2, sharex=True, sharey=True)
    if test.rows.empty:
        figure.suptitle("There are too few rows to test the fit")
        return figure
    rows, rival = test.rows.iloc[thinned(len(test.rows))], test.rmse.iloc[1:].idxmin()
    for axes, name in zip(row, ["the fit", rival], strict=True):
        axes.scatter(rows["actual"], rows[name], s=14, color=RIVAL, alpha=0.7)
        ends = [rows["actual"].min(), rows["actual"].max()]
        axes.plot(ends, ends, "--", color=BASELINE, linewidth=1, label="a perfect prediction")
        axes.set_title(f"{name.capitalize()}: RMSE {amount(test.rmse[name])}", weight="normal")
        axes.set_xlabel(f"Actual {short(test.target)}")
        axes.xaxis.set_major_locator(MaxNLocator(5))
    row[0].set_ylabel(f"Predicted {short(test.target)}")
    row[0].legend(loc="upper left")
    outcome = "beats" if test.rmse["the fit"] < test.rmse[rival] else "does not beat"
    figure.suptitle(f"On rows that it never saw, the fit {outcome} {rival}")
    return as_plain_text(figure)
