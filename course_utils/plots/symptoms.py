"""What a broken fit looks like. Each figure also has to look right once the learner mends it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from course_utils.plots.style import BASELINE, DATA, MISS, MODEL, RIVAL, label, panels

Labels = tuple[str, str]


def forecast(
    costs: Sequence[float], years: ArrayLike, members: ArrayLike, point: ArrayLike, title: str
) -> Figure:
    """Draw a cost a step, beside members by year, shape (n,), and one (year, forecast) point.

    >>> len(forecast([9, 4, 3], [2020, 2021], [5, 6], (2023, 8), "Title").axes)
    2
    """
    figure, (left, right) = panels(2, height=3.6)
    year, predicted = np.asarray(point, dtype=float)
    left.plot(costs, color=MODEL)
    if len(costs):  # A learner who switches to a solver has no steps to show.
        label(left, f"stops at {costs[-1]:,.1f}", (len(costs) - 1, costs[-1]), (-14, 26), MODEL)
    left.set(xlabel="Step", ylabel="Cost J")
    right.scatter(years, members, color=DATA, s=40)
    right.scatter([year], [predicted], color=MODEL, s=60, marker="D")
    label(right, f"forecast: {predicted:,.0f}", (year, predicted), (-14, -22), MODEL)
    right.set(xlabel="Year", ylabel="Members")
    right.margins(0.1)
    for axes in (left, right):
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    figure.suptitle(title)
    return figure


def against_actual(
    groups: Mapping[str, tuple[ArrayLike, ArrayLike]], quantity: str, title: str
) -> Figure:
    """Draw a panel for each named pair (actual, predicted) of held-out rows, both of shape (n,).

    >>> against_actual({"test": ([1, 2], [1, 3])}, "mass (g)", "Title").axes[0].get_xlabel()
    'Actual mass (g)'
    """
    figure, row = panels(len(groups), sharex=True, sharey=True)
    values = np.concatenate([np.ravel(part) for pair in groups.values() for part in pair])
    ends = [np.nanmin(values), np.nanmax(values)]
    for axes, (name, (actual, predicted)) in zip(row, groups.items(), strict=True):
        axes.plot(ends, ends, "--", color=BASELINE, linewidth=1.2, label="a perfect prediction")
        axes.scatter(actual, predicted, color=RIVAL, alpha=0.8, label=name)
        axes.set(xlabel=f"Actual {quantity}")
        axes.legend(loc="upper left")
    row[0].set(ylabel=f"Predicted {quantity}")
    figure.suptitle(title)
    return figure


def misses(x: ArrayLike, residuals: ArrayLike, axis_labels: Labels, title: str) -> Figure:
    """Draw residuals, prediction minus actual, against a feature. Both have shape (n,).

    >>> misses([1, 2], [0.5, -0.5], ("km", "Residual ($)"), "Title").axes[0].get_ylabel()
    'Residual ($)'
    """
    figure, (axes,) = panels()
    axes.axhline(0, color=BASELINE, linestyle="--", linewidth=1.2)
    axes.scatter(x, residuals, color=MISS)
    for text, height, side in [("too high", 0.98, "top"), ("too low", 0.02, "bottom")]:
        axes.text(0.5, height, f"predicted {text}", transform=axes.transAxes, ha="center", va=side)
    axes.margins(y=0.12)
    axes.set(title=title, xlabel=axis_labels[0], ylabel=axis_labels[1])
    return figure


def spending(names: Sequence[str], dollars: ArrayLike, title: str) -> Figure:
    """Draw a labelled bar for each name. `dollars` has shape (len(names),).

    >>> [text.get_text() for text in spending(["a", "b"], [2, -1], "Title").axes[0].texts]
    ['$2.00', '−$1.00']
    """
    figure, (axes,) = panels(height=2.8)
    dollars = np.asarray(dollars, dtype=float)
    bars = axes.barh(names, dollars, color=MODEL, height=0.6)
    axes.bar_label(bars, [f"{'−' * int(d < 0)}${abs(d):.2f}" for d in dollars], padding=4)
    axes.axvline(0, color=BASELINE, linewidth=1.2)
    axes.invert_yaxis()
    axes.margins(x=0.15)
    axes.set(title=title, xlabel="Snack sales that go with one more person ($)")
    return figure


def curve(x: ArrayLike, y: ArrayLike, fitted: ArrayLike, axis_labels: Labels, title: str) -> Figure:
    """Draw points, and their fitted values joined from left to right. All have shape (n,).

    >>> curve([2, 1], [5, 3], [4, 2], ("x", "y"), "Title").axes[0].lines[0].get_ydata().tolist()
    [2, 4]
    """
    figure, (axes,) = panels()
    order = np.argsort(np.asarray(x))
    axes.scatter(x, y, color=DATA, alpha=0.5, label="actual")
    axes.plot(np.asarray(x)[order], np.asarray(fitted)[order], color=MODEL, label="fitted")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,.0f}")
    axes.set(title=title, xlabel=axis_labels[0], ylabel=axis_labels[1])
    axes.legend()
    return figure


def disagreement(names: Sequence[str], weights: ArrayLike, title: str) -> Figure:
    """Draw how far each run's weights, shape (runs, len(names)), are from the middle run's.

    >>> disagreement(["a"], [[99], [100], [102]], "Title").axes[0].lines[0].get_xdata().round()
    array([-1.,  0.,  2.])
    """
    figure, (axes,) = panels(height=3.6)
    weights = np.asarray(weights, dtype=float)
    percents = 100 * (weights / np.median(weights, axis=0) - 1)
    for place, column in enumerate(percents.T):
        axes.plot(column, np.full(len(column), place), "o", color=MODEL, alpha=0.45, markersize=7)
    axes.axvline(0, color=BASELINE, linestyle="--", linewidth=1.2)
    # Without a least width, a sound solver's last digit would be magnified to look as bad.
    reach = max(1, 1.1 * np.abs(percents[np.isfinite(percents)]).max(initial=0))
    axes.set_yticks(range(len(names)), names)
    axes.set(title=title, xlim=(-reach, reach), ylim=(len(names) - 0.5, -0.5))
    axes.set(xlabel="Each run's weight, above or below the middle run's (%)")
    return figure


def correct_digits(errors: pd.DataFrame, title: str) -> Figure:
    """Draw relative errors as correct digits: a row of `errors` is a method, a column a table.

    >>> figure = correct_digits(pd.DataFrame({"table": [1e-3, 5]}, index=["a", "b"]), "Title")
    >>> [round(bar.get_width()) for bar in figure.axes[0].patches]
    [3, 0]
    """
    figure, row = panels(errors.shape[1], height=3.2, sharex=True, sharey=True)
    digits = -np.log10(errors.clip(1e-16, 1))
    for axes, name in zip(row, errors, strict=True):
        bars = axes.barh(errors.index, digits[name], color=MODEL, height=0.6)
        axes.bar_label(bars, [f"{abs(count):.0f}" for count in digits[name]], padding=4)
        axes.set_title(name, fontweight="normal")
        axes.set(xlim=(0, 17), xticks=range(0, 17, 4), xlabel="Correct digits in the worst weight")
    row[0].invert_yaxis()
    figure.suptitle(title)
    return figure
