"""Models against rows that they have not seen: overfitting, folds, leaks and penalties."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator

from course_utils.plots.descent import log_axis
from course_utils.plots.explorer import Slider, explore
from course_utils.plots.lines import SALES
from course_utils.plots.style import (
    BASELINE,
    BEST,
    CHANNELS,
    DATA,
    MISS,
    MODEL,
    RIVAL,
    label,
    panels,
)

TV, RMSE = "TV budget ($1,000s)", "RMSE (1,000s of units)"
Pair = tuple[np.ndarray, np.ndarray]
Named = Mapping[str, np.ndarray]


def _draw_backdrop(axes: Axes, truth: Pair, points: Pair | None) -> None:
    axes.plot(*truth, "--", color=BEST, label="the truth", zorder=3)
    if points is not None:
        axes.scatter(*points, color=DATA, label="training markets", zorder=4)
    axes.set(xlabel=TV, ylim=(0, 28))  # Fixed, or one wild curve would flatten everything else.


def fitted_curves(truth: Pair, curves: Named, title: str, points: Pair | None = None) -> Figure:
    """Draw a panel a name, with its curve, shape (m,), or curves, (k, m), along the truth's x."""
    figure, row = panels(len(curves), height=3.7, sharey=True)
    for axes, (name, values) in zip(row, curves.items(), strict=True):
        _draw_backdrop(axes, truth, points)
        several = np.ndim(values) == 2
        lines = axes.plot(truth[0], np.transpose(values), color=MODEL)
        for line in lines if several else []:
            line.set(linewidth=0.8, alpha=0.35)
        lines[0].set_label("the fit to one replay" if several else "the fit")
        axes.set_title(name, fontweight="normal")
    row[0].set_ylabel(SALES)
    figure.suptitle(title)
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def explore_degree(
    truth: Pair, curves: Mapping[int, np.ndarray], scores: pd.DataFrame, points: Pair, noise: float
) -> None:
    """Slide through the degrees. `scores` has a row a degree, and columns "training" and "new"."""
    figure, (left, right) = panels(2)
    _draw_backdrop(left, truth, points)
    left.set_ylabel(SALES)
    left.legend(loc="lower center")
    right.plot(scores["training"], "o-", color=DATA, label="training markets")
    right.plot(scores["new"], "o-", color=RIVAL, label="new markets")
    right.axhline(noise, color=BEST, linestyle="--", linewidth=1.2, label="the noise", zorder=1)
    log_axis(right)  # The worst degree would otherwise flatten the bottom of the U.
    right.yaxis.set_major_locator(LogLocator(base=2))
    right.yaxis.minorticks_off()
    right.set(xlabel="Degree", ylabel=RMSE, xticks=scores.index[::2])
    right.legend(loc="upper center")
    figure.suptitle("Training error only falls. Error on new markets falls, then climbs")

    def draw(degree: int) -> None:
        left.plot(truth[0], curves[degree], color=MODEL)
        left.set_title(f"Degree {degree}", fontweight="normal")
        training, new = scores.loc[degree, ["training", "new"]]
        right.plot([degree] * 2, [training, new], "o:", color=MODEL, markersize=10, mfc="none")
        right.set_title(f"RMSE: training {training:.2f}, new {new:.2f}", fontweight="normal")

    low, high = int(min(curves)), int(max(curves))
    alt = "Left: a curve of the chosen degree. Right: training error falls, and new error is a U."
    explore(figure, draw, alt, degree=Slider("degree", low, high, 1, max(low, high - 2)))


def fold_diagram(folds: np.ndarray, title: str) -> Figure:
    """Draw a strip a round, marking the rows that it holds out. `folds`, shape (n,), is by row."""
    figure, (axes,) = panels(height=2.7)
    names = np.unique(folds)
    held = folds == names[:, None]
    edges = np.arange(len(folds) + 1) + 0.5, np.arange(len(names) + 1) - 0.5
    axes.pcolormesh(*edges, held, cmap=ListedColormap([DATA, RIVAL]), edgecolor="white")
    axes.set_yticks(range(len(names)), [f"hold out fold {name}" for name in names])
    axes.set(title=title, xlabel="Market", xticks=range(1, len(folds) + 1))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    keys = [Patch(color=DATA, label="fitted to"), Patch(color=RIVAL, label="held out, predicted")]
    figure.legend(handles=keys, loc="outside lower center", ncols=2)
    return figure


def score_spreads(scores: Named, title: str) -> Figure:
    """Draw a histogram a name, of one RMSE a shuffle, shape (k,), on shared bins."""
    figure, (axes,) = panels()
    bins = np.histogram_bin_edges(np.concatenate(list(scores.values())), 60).tolist()
    for (name, values), color in zip(scores.items(), (RIVAL, MODEL), strict=True):
        span = f"{name}: {values.min():.2f} to {values.max():.2f}"
        axes.hist(values, bins, color=color, alpha=0.75, label=span)
    axes.set(title=title, xlabel=f"Held-out {RMSE}", ylabel="Shuffles")
    axes.legend(loc="upper right")
    return figure


def miss_strips(misses: Named, title: str) -> Figure:
    """Draw each model's held-out residuals, shape (n,), as a strip of dots."""
    figure, (axes,) = panels(height=3.6)
    for place, values in enumerate(misses.values()):
        # Row order spreads the dots, so a market is at the same height in every strip.
        heights = place + np.linspace(-0.28, 0.28, len(values))
        axes.scatter(values, heights, color=MISS, alpha=0.7, s=14)
    axes.axvline(0, color=BASELINE, linewidth=1)
    axes.set_yticks(range(len(misses)), list(misses))
    axes.invert_yaxis()
    axes.set_xlabel("Prediction minus actual, when left out (1,000s of units)")
    figure.suptitle(title)
    return figure


def predicted_against_actual(predictions: Named, actual: np.ndarray, title: str) -> Figure:
    """Draw a panel a name, of its predictions against what was sold, each of shape (n,)."""
    figure, row = panels(len(predictions), sharex=True, sharey=True)
    ends = [actual.min(), actual.max()]
    for axes, (name, values) in zip(row, predictions.items(), strict=True):
        axes.plot(ends, ends, "--", color=BASELINE, linewidth=1.2, label="a perfect prediction")
        axes.scatter(actual, values, color=RIVAL, label="a held-out market")
        axes.set_title(name, fontweight="normal")
        axes.set_xlabel("Actual sales (1,000s of units)")
    row[0].set_ylabel("Predicted sales (1,000s of units)")
    figure.suptitle(title)
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def held_out_weeks(series: Pair, trials: Mapping[str, Pair], title: str) -> Figure:
    """Draw (weeks, sales) once a trial: (which weeks were held out, the curve), all shape (n,)."""
    weeks, sales = series
    figure, row = panels(len(trials), sharey=True)
    for axes, (name, (held, curve)) in zip(row, trials.items(), strict=True):
        axes.scatter(weeks[~held], sales[~held], color=DATA, alpha=0.5, s=14, label="training week")
        axes.scatter(weeks[held], sales[held], color=RIVAL, zorder=3, label="held-out week")
        axes.vlines(weeks[held], sales[held], curve[held], color=MISS, label="miss")
        axes.plot(weeks, curve, color=MODEL, label="the curve")
        axes.set_title(name, fontweight="normal")
        axes.set_xlabel("Week")
    row[0].set_ylabel(SALES)
    figure.suptitle(title)
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def weight_paths(paths: pd.DataFrame, chosen: float, title: str) -> Figure:
    """Draw a line a column of weights, against the penalty in the index. Channels are named."""
    figure, (axes,) = panels()
    first = paths.index.min()
    for name, weights in paths.items():
        if name not in CHANNELS:
            axes.plot(weights, color=BASELINE, alpha=0.45, linewidth=1)
            continue
        color = CHANNELS[str(name)]
        axes.plot(weights, color=color, zorder=3)
        label(axes, str(name), (first, weights[first]), (-8, 0), color)
    axes.axvline(chosen, color=BEST, linestyle="--", linewidth=1.2)
    top = paths.to_numpy().max()
    label(axes, "chosen by cross-validation", (chosen, 1.13 * top), (12, 0), BEST)
    log_axis(axes, "x")
    axes.set(title=title, xlabel="Penalty", xlim=(first / 4, None), ylim=(None, 1.25 * top))
    axes.set_ylabel("Weight (1,000s of units for 1 z-score)")
    return figure
