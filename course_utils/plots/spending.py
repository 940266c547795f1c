"""Budget decisions: returns by channel, leads with their intervals, and the observed spending."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.spatial import ConvexHull

from course_utils.plots.explorer import Slider, explore
from course_utils.plots.style import BASELINE, BEST, CHANNELS, DATA, MISS, MODEL, label, panels

SALES = "Sales (1,000s of units)"
Plans = Callable[[np.ndarray, np.ndarray], np.ndarray]


def two_rankings(standardized: pd.Series, per_thousand: pd.Series, title: str) -> Figure:
    """Draw two scores for the same channels, side by side."""
    figure, both = panels(2, height=2.8, sharey=True)
    scores = [
        (standardized, "Standardized weight", ".2f"),
        (per_thousand, "Units per $1,000", ".0f"),
    ]
    for axes, (values, name, digits) in zip(both, scores, strict=True):
        bars = axes.barh(values.index, values, color=[CHANNELS[c] for c in values.index])
        axes.bar_label(bars, [f"{round(v, 2) + 0.0:{digits}}" for v in values], padding=4)
        axes.set(xlabel=name, xlim=(-0.2 * values.max(), 1.15 * values.max()))
    both[0].invert_yaxis()
    figure.suptitle(title)
    return figure


def leads(table: pd.DataFrame, title: str, truth: float | None = None) -> Figure:
    """Draw a row's estimate, lower and upper, in 1,000s of units, for Radio's lead over TV."""
    figure, (axes,) = panels(height=max(3.4, 1.3 + 0.19 * len(table)))
    estimate, lower, upper = 1000 * table[["estimate", "lower", "upper"]].to_numpy().T
    rows, unclear = np.arange(len(table)), (lower <= 0) & (upper >= 0)
    colors = np.where(unclear, MISS, MODEL)
    axes.hlines(rows, lower, upper, colors=colors)
    axes.scatter(estimate, rows, color=colors, zorder=3)
    for row in rows[unclear]:
        axes.text(upper[row], row, "  can't tell", va="center", fontsize=9)
    axes.axvline(0, color=BASELINE, linewidth=1)
    axes.text(0, -0.9, "TV leads  ", ha="right", va="center", color=BASELINE)
    axes.text(0, -0.9, "  Radio leads", va="center", color=BASELINE)
    if truth is not None:
        axes.vlines(1000 * truth, -0.5, len(table), color=BEST, linestyle="--")
        axes.text(1000 * truth, len(table) - 0.4, " the truth", va="center", color=BEST)
    axes.set_yticks(rows, table.index, fontsize=9.5)
    axes.set(xlabel="Radio's return minus TV's (units per $1,000)", ylim=(len(table), -1.6))
    axes.margins(x=0.18)
    figure.suptitle(title)
    return figure


def next_and_average(tv: np.ndarray, sales: np.ndarray, here: float, title: str) -> Figure:
    """Draw a sales curve, shape (n,), with its average slope up to `here` and its slope there."""
    figure, (axes,) = panels()
    height, after = np.interp([here, here + 1], tv, sales)
    average, following = (height - sales[0]) / (here - tv[0]), after - height
    axes.plot(tv, sales, color=MODEL)
    axes.plot([tv[0], here], [sales[0], height], "--", color=BASELINE)
    ahead = np.array([-50, 130])
    axes.plot(here + ahead, height + following * ahead, ":", color=CHANNELS["TV"])
    axes.scatter([here], [height], color=MODEL, s=50, zorder=3)
    middle = ((tv[0] + here) / 2, (sales[0] + height) / 2)
    label(axes, f"average $1,000 so far: {1000 * average:.0f} units", middle, (20, -25), BASELINE)
    label(axes, f"next $1,000: {1000 * following:.0f} units", (here, height), (-15, 40))
    axes.set(title=title, xlabel="TV budget ($1,000s)", ylabel=f"Predicted {SALES.lower()}")
    return figure


def winners(markets: pd.DataFrame, tv_wins: pd.Series, marked: int, title: str) -> Figure:
    """Draw each market by its two budgets, marked with the channel that wins its next dollar."""
    figure, (axes,) = panels()
    for channel, chosen, marker in [("TV", tv_wins, "s"), ("Radio", ~tv_wins, "o")]:
        name = f"{channel} wins in {chosen.sum()} markets"
        some = markets[chosen]
        axes.scatter(some["TV"], some["Radio"], color=CHANNELS[channel], marker=marker, label=name)
    label(axes, f"market {marked}", tuple(markets.loc[marked, ["TV", "Radio"]]), (28, 24))
    axes.set(title=title, xlabel="TV budget ($1,000s)", ylabel="Radio budget ($1,000s)")
    axes.set_ylim(-2, 57)
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def draw_band(axes: Axes, spending: pd.DataFrame) -> None:
    """Draw the rows of two columns of budgets, and the rubber band round them."""
    points = spending.to_numpy()
    axes.fill(*points[ConvexHull(points).vertices].T, color=DATA, alpha=0.12)
    axes.scatter(points[:, 0], points[:, 1], color=DATA, alpha=0.45, s=12)
    across, up = (f"{name} budget ($1,000s)" for name in spending.columns)
    axes.set(xlabel=across, ylabel=up)


def unseen_plan(spending: pd.DataFrame, plan: tuple[float, float], title: str) -> Figure:
    """Draw a plan against the box of two columns' ranges, and the band round their rows."""
    figure, (axes,) = panels()
    draw_band(axes, spending)
    (left, low), (right, high) = spending.min(), spending.max()
    box = [left, right, right, left, left], [low, low, high, high, low]
    axes.plot(*box, "--", color=BASELINE, linewidth=1)
    axes.text(left, high, "each budget's own range", color=BASELINE, va="bottom")
    axes.scatter(plan[0], plan[1], color=MISS, marker="X", s=90)
    label(axes, "never tried", plan, (22, 0), MISS)
    axes.set(title=title, ylim=(None, 1.1 * high))
    return figure


def explore_split(spending: pd.DataFrame, sales: Plans, observed: Plans) -> None:
    """Split a total. `sales(tv, radio)` and `observed(tv, radio)` are the lesson's own."""
    figure, (left, right) = panels(2, height=3.6)
    draw_band(left, spending)
    left.set(xlim=(-5, 305), ylim=(-3, 130), xticks=[0, 100, 200, 300], yticks=[0, 50, 100])
    right.set(xlabel="Radio's part of the total ($1,000s)", ylabel=f"Predicted {SALES.lower()}")
    right.set(xlim=(0, 200), ylim=(0, 30), xticks=[0, 100, 200], yticks=[0, 10, 20, 30])
    left.set_title("Every split of the total is on this line")

    def draw(total: int) -> None:
        radio = np.linspace(0, total, 10 * total + 1)
        tv = total - radio
        predicted, inside = sales(tv, radio), observed(tv, radio)
        peak, best = predicted.argmax(), np.where(inside, predicted, -np.inf).argmax()
        for axes, x, y in [(left, tv, radio), (right, radio, predicted)]:
            axes.plot(x, y, ":", color=BASELINE)
            axes.plot(x[inside], y[inside], color=MODEL)
            axes.plot(x[best], y[best], "o", color=BEST, markersize=9)
            if peak != best:
                axes.plot(x[peak], y[peak], "X", color=MISS, markersize=9)
        text = f"best observed: TV {tv[best]:.0f}, Radio {radio[best]:.0f}"
        right.text(0.03, 0.94, text, color=BEST, transform=right.transAxes)
        if peak != best:
            label(left, "the model's peak", (tv[peak], radio[peak]), (20, 12), MISS)
        right.set_title(f"The peak is {'inside' if peak == best else 'outside'} the data")

    explore(
        figure,
        draw,
        "Left: a line of splits crosses the observed budgets and leaves them. Right: predicted "
        "sales along that line, which peak outside the observed part when the total is large.",
        total=Slider("total ($1,000s)", 40, 200, 10, 150),
    )


def seasons(weeks: pd.DataFrame, title: str) -> Figure:
    """Draw the columns Sales, Radio and TV against the week, one above another."""
    figure = Figure(figsize=(7, 4.8))
    rows = figure.subplots(3, sharex=True)
    for axes, name in zip(rows, ["Sales", "Radio", "TV"], strict=True):
        axes.plot(weeks[name].to_numpy(), color=CHANNELS.get(name, DATA), linewidth=1.3)
        axes.set_ylabel(f"{name}\n({'1,000s of units' if name == 'Sales' else '$1,000s'})")
    rows[0].set_title(title)
    rows[-1].set(xlabel="Week", xticks=range(0, len(weeks) + 1, 26))
    return figure


def carry_over(table: pd.DataFrame, truth: list[float], title: str) -> Figure:
    """Draw the estimate, lower and upper of each week's weight, in 1,000s, beside the truth."""
    figure, (axes,) = panels(height=3.6)
    estimate, lower, upper = 1000 * table[["estimate", "lower", "upper"]].to_numpy().T
    delays = np.arange(len(table))
    axes.bar(delays, estimate, color=MODEL, alpha=0.35, width=0.6, label="fitted weight")
    axes.vlines(delays, lower, upper, color=MODEL, label="95% interval")
    axes.plot(delays, 1000 * np.array(truth), "D", color=BEST, markersize=7, label="the truth")
    axes.axhline(0, color=BASELINE, linewidth=1)
    axes.set(title=title, xlabel="Weeks after the spending", ylabel="Units per $1,000 of TV")
    axes.set_xticks(delays)
    axes.legend()
    return figure
