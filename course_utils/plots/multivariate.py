"""Several features at once: their shapes, how they go together, and how well a fit predicts."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter
from numpy.typing import ArrayLike

from course_utils.plots.explorer import Slider, explore
from course_utils.plots.lines import RADIO, SALES
from course_utils.plots.style import BASELINE, DATA, INK, MISS, MODEL, RIVAL, label, panels

NEWSPAPER = "Newspaper budget ($1,000s)"
Line = tuple[float, float]


def label_pairs(grid: Any, title: str) -> Figure:
    """Give seaborn's corner pair plot of the Advertising table its units, and shade Sales' row."""
    for position, name in enumerate(grid.x_vars):
        text = f"{name}\n({'1,000s of units' if name == 'Sales' else '$1,000s'})"
        grid.axes[-1, position].set_xlabel(text)
        grid.axes[position, 0].set_ylabel(text)
    for axes in grid.axes[-1, :-1]:
        axes.set_facecolor("#F0F0F0")
    grid.figure.suptitle(title)
    grid.figure.set_layout_engine("constrained")
    return grid.figure


def _draw_block(axes: Axes, values: np.ndarray, left: float, name: str, lit: Any) -> None:
    """Draw an array as boxes, one unit each, shading those that the index `lit` selects."""
    shaded = np.zeros(values.shape, bool)
    shaded[lit] = True
    table = values.reshape(len(values), -1)
    for (row, column), value in np.ndenumerate(table):
        fill = (MODEL, 0.25) if shaded.reshape(table.shape)[row, column] else "white"
        axes.add_patch(Rectangle((left + column, row), 1, 1, facecolor=fill, edgecolor=BASELINE))
        axes.text(left + column + 0.5, row + 0.5, f"{value:.5g}", ha="center", va="center")
    axes.text(left + table.shape[1] / 2, -0.2, f"{name}\nshape {values.shape}", ha="center")


def product_diagram(X: np.ndarray, w: np.ndarray, product: np.ndarray, title: str) -> Figure:
    """Draw X, shape (n, p), w, shape (p,), and their product, shape (n,), picking out row 0."""
    figure, (axes,) = panels(height=3.2)
    n, p = X.shape
    _draw_block(axes, X, 0, "X: one row for each market", 0)
    _draw_block(axes, w, p + 1, "w", slice(None))
    _draw_block(axes, product, p + 3, "X @ w", 0)
    for left, sign in ((p + 0.5, "@"), (p + 2.5, "=")):
        axes.text(left, 0.5, sign, ha="center", va="center", fontsize=16)
    terms = " + ".join(f"{value:g} × {weight:g}" for value, weight in zip(X[0], w, strict=True))
    axes.text(0, n + 0.7, f"First row: {terms} = {product[0]:.5g}", color=MODEL)
    axes.set(title=title, xlim=(-0.1, p + 4.2), ylim=(n + 0.9, -1.5))
    axes.set_axis_off()
    return figure


def quadrants(newspaper: np.ndarray, radio: np.ndarray, title: str) -> Figure:
    """Split two budgets, each of shape (n,), at their means, and count the markets in each part."""
    figure, (axes,) = panels(height=4.4)
    across, up = np.sign(newspaper - newspaper.mean()), np.sign(radio - radio.mean())
    agree = across == up
    axes.scatter(
        newspaper[agree], radio[agree], color=DATA, alpha=0.7, label="high in both, or low in both"
    )
    axes.scatter(newspaper[~agree], radio[~agree], color=BASELINE, marker="x", label="one of each")
    axes.axvline(newspaper.mean(), color=BASELINE, linestyle="--", linewidth=1, label="the means")
    axes.axhline(radio.mean(), color=BASELINE, linestyle="--", linewidth=1)
    for side, height in ((1, 1), (-1, -1), (-1, 1), (1, -1)):
        axes.text(
            newspaper.mean() + 3 * side,
            53 if height > 0 else -4.5,
            f"{np.sum((across == side) & (up == height))} markets",
            ha="left" if side > 0 else "right",
            va="center",
            color=DATA if side == height else BASELINE,
            weight="bold",
        )
    axes.set(title=title, xlabel=NEWSPAPER, ylabel=RADIO, ylim=(-8, 57))
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def simulated_markets(correlation: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return newspaper, radio and sales, each of shape (200,). Sales depend on radio alone.

    >>> newspaper, radio, sales = simulated_markets(0.35)
    >>> print(f"{np.corrcoef(newspaper, radio)[0, 1]:.6f}")
    0.350000
    """
    draws = np.random.default_rng(0).normal(size=(200, 3))
    # Three columns with no correlation at all, so that the mixture has exactly the one asked for.
    shared, own, noise = np.linalg.qr(draws - draws.mean(axis=0))[0].T * np.sqrt(len(draws))
    radio = 30 + 7.5 * shared
    newspaper = 30 + 7.5 * (correlation * shared + np.sqrt(max(0, 1 - correlation**2)) * own)
    return newspaper, radio, 8 + 0.2 * radio + 0.8 * noise


def explore_borrowed_credit(best_line: Callable[[np.ndarray, np.ndarray], Line]) -> None:
    """Vary how two simulated budgets go together. `best_line(x, y)` gives (weight, bias)."""
    figure, (budgets, outcome) = panels(2)
    budgets.set(xlim=(0, 60), ylim=(0, 60), xlabel=NEWSPAPER, ylabel=RADIO)
    outcome.set(xlim=(0, 60), ylim=(6, 22), xlabel=NEWSPAPER, ylabel=SALES)
    for axes in (budgets, outcome):
        axes.locator_params(nbins=4)  # Tick labels are the slowest part to redraw.
    figure.suptitle("Simulated markets in which newspaper does nothing")
    ends = np.array([0, 60])

    def draw(correlation: float) -> None:
        newspaper, radio, sales = simulated_markets(correlation)
        weight, bias = best_line(newspaper, sales)
        budgets.scatter(newspaper, radio, color=DATA, alpha=0.5)
        budgets.set_title(f"The budgets' correlation: {correlation:z.2f}")
        outcome.scatter(newspaper, sales, color=DATA, alpha=0.5)
        outcome.plot(ends, weight * ends + bias, color=MODEL)
        outcome.set_title(f"Newspaper's weight, alone: {weight:z.3f}")

    explore(
        figure,
        draw,
        "Left: simulated radio against newspaper budgets. Right: sales against newspaper, with a "
        "line that tilts as the budgets become correlated.",
        correlation=Slider("correlation", -1.0, 1.0, 0.05, 0.8, ".2f"),
    )


def lines_in_groups(
    newspaper: np.ndarray,
    sales: np.ndarray,
    groups: Mapping[str, np.ndarray],
    lines: Mapping[str, Line],
    overall: Line,
    title: str,
) -> Figure:
    """Draw a panel for each named mask, shape (n,), with the (weight, bias) of the same name.

    The `overall` line, fitted to every market, is repeated in each panel for comparison.
    """
    figure, row = panels(len(groups), height=4.3, sharex=True, sharey=True)
    overall_name = f"all markets: weight {overall[0]:z.3f}"
    for axes, (name, chosen) in zip(row, groups.items(), strict=True):
        weight, bias = lines[name]
        ends = np.array([newspaper[chosen].min(), newspaper[chosen].max()])
        axes.scatter(newspaper[~chosen], sales[~chosen], color=BASELINE, alpha=0.12, linewidth=0)
        axes.scatter(newspaper[chosen], sales[chosen], color=DATA, alpha=0.7)
        axes.plot(ends, weight * ends + bias, color=MODEL, label="this group's line")
        axes.plot(
            ends, overall[0] * ends + overall[1], "--", color=BASELINE, lw=1.3, label=overall_name
        )
        axes.text(
            0.98,
            0.03,
            f"weight {weight:z.3f}",
            color=MODEL,
            ha="right",
            weight="bold",
            transform=axes.transAxes,
        )
        axes.set(title=name, xlabel=NEWSPAPER)
    row[0].set_ylabel(SALES)
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.suptitle(title)
    return figure


def compare_misses(residuals: Mapping[str, np.ndarray], rmses: ArrayLike, title: str) -> Figure:
    """Draw a panel for each named set of residuals, shape (n,), with lines at ± its RMSE."""
    figure, row = panels(len(residuals), height=3.8, sharey=True)
    for axes, (name, misses), rmse in zip(row, residuals.items(), np.asarray(rmses), strict=True):
        axes.vlines(np.arange(1, len(misses) + 1), 0, misses, color=MISS, linewidth=1.2)
        for level in (rmse, -rmse):
            axes.axhline(level, color=INK, linestyle="--", linewidth=1)
        axes.set(title=f"{name}: RMSE {rmse:.2f} (dashed)", xlabel="Market")
    row[0].set_ylabel("Residual (1,000s of units)")
    figure.suptitle(title)
    return figure


def predicted_against_actual(
    predictions: Mapping[str, np.ndarray],
    actual: np.ndarray,
    train: np.ndarray,
    test: np.ndarray,
    title: str,
) -> Figure:
    """Draw a panel for each named set of predictions, shape (n,). `train` and `test` pick rows."""
    figure, row = panels(len(predictions), height=4.6, sharex=True, sharey=True)
    for axes, (name, predicted) in zip(row, predictions.items(), strict=True):
        axes.scatter(actual[train], predicted[train], color=DATA, alpha=0.4, label="training")
        axes.scatter(
            actual[test],
            predicted[test],
            s=36,
            color=RIVAL,
            marker="^",
            edgecolor=INK,
            lw=0.5,
            label="held out",
        )
        axes.axline((0, 0), slope=1, color=BASELINE, ls="--", lw=1, label="a perfect prediction")
        axes.set(title=name, xlabel="Actual sales (1,000s of units)")
    row[0].set_ylabel("Predicted sales (1,000s of units)")
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.suptitle(title)
    return figure


def correct_digits(gaps: ArrayLike, errors: pd.DataFrame, title: str) -> Figure:
    """Draw how many decimal places each method, a column of `errors`, gets right at each gap."""
    figure, (axes,) = panels()
    gaps = np.asarray(gaps)
    for name, color in zip(errors, (MODEL, RIVAL), strict=True):
        places = -np.log10(errors[name].to_numpy().clip(1e-16, 1))
        axes.plot(gaps, places, "o-", color=color)
        label(axes, name, (gaps[2], places[2]), (-15, -28) if color == RIVAL else (15, 22), color)
    axes.set(xscale="log", xinverted=True, ylim=(-0.5, 17), title=title)
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda gap, _: np.format_float_positional(gap, 8, trim="-"))
    )
    axes.set(xlabel="Gap between TV and its near copy ($1,000s)", ylabel="Correct decimal places")
    return figure
