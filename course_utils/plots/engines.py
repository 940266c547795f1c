"""The gradient tape, two engines side by side, and descent in batches."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_utils.plots.descent import draw_contours, log_axis, radio_map
from course_utils.plots.explorer import Slider, explore
from course_utils.plots.style import BEST, DATA, INK, MODEL, RIVAL, label, panels

Cost = Callable[[float, float], float]
Line = tuple[float, float]


def tape_diagram(
    names: Sequence[str],
    values: ArrayLike,
    slopes: ArrayLike,
    operations: Sequence[str],
    title: str,
) -> Figure:
    """Draw a chain of m values, the m − 1 operations between them, and the cost's slope at each."""
    values, slopes = np.asarray(values, float), np.asarray(slopes, float)
    figure = Figure(figsize=(9, 3))
    axes = figure.subplots()
    rows = (
        (1, values, operations, DATA, "->"),
        (0, slopes, [f"× {factor:g}" for factor in slopes[:-1] / slopes[1:]], MODEL, "<-"),
    )
    for height, numbers, links, color, head in rows:
        box = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": color}
        arrow = {"arrowstyle": head, "color": color, "linewidth": 1.5}
        for i, number in enumerate(numbers):
            axes.text(i, height, f"{number:g}", ha="center", va="center", size=13, bbox=box)
        for i, link in enumerate(links):
            axes.annotate("", (i + 0.76, height), (i + 0.24, height), arrowprops=arrow)
            axes.text(i + 0.5, height + 0.1, link, ha="center", va="bottom", color=color)
    for i, name in enumerate(names):
        axes.text(i, 1.55, name, ha="center", va="center", weight="bold")
    axes.text(-1.15, 1, "Forwards:\nthe values", va="center", color=DATA)
    axes.text(-1.15, 0, "Backwards:\nthe cost's slope", va="center", color=MODEL)
    axes.set(xlim=(-1.15, len(names) - 0.7), ylim=(-0.35, 1.85), title=title)
    axes.set_axis_off()
    return figure


def overlaid_paths(cost: Cost, by_hand: ArrayLike, by_tape: ArrayLike, title: str) -> Figure:
    """Draw two descents on the Radio map, each of shape (steps, 2): a line, and rings on it."""
    figure = radio_map(cost, by_hand, title)
    axes = figure.axes[0]
    axes.lines[0].set(label="NumPy, with our formula", marker="")
    by_tape = np.asarray(by_tape)
    rings = np.vstack([by_tape[:4], by_tape[100::100]])  # Rings at every step would be a smear.
    name = "TensorFlow: steps 0 to 3, then every 100th"
    axes.plot(*rings.T, "o", color=INK, markerfacecolor="none", markersize=9, label=name)
    label(axes, "start", by_tape[0], (8, 24))
    label(axes, f"step {len(by_tape) - 1:,}", by_tape[-1], (28, 12))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def step_times(rows: Sequence[int], seconds: Mapping[str, ArrayLike], title: str) -> Figure:
    """Draw two engines' seconds for one step, each of shape (m,), against m numbers of rows."""
    figure, (axes,) = panels()
    for (name, times), color in zip(seconds.items(), (MODEL, INK), strict=True):
        milliseconds = 1000 * np.asarray(times)
        axes.plot(rows, milliseconds, "o-", color=color)
        label(axes, name, (rows[0], milliseconds[0]), (10, 20), color)
    log_axis(axes, "x")
    log_axis(axes, "y")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set(title=title, xlabel="Rows in the table", ylabel="Time for one step (milliseconds)")
    return figure


def _draw_housing_map(axes: Axes, cost: Cost, best: Line) -> None:
    draw_contours(axes, cost, (-0.7, 1.7), (-1.1, 1.3), [0.25, 0.45, 1.0])
    axes.plot(*best, "*", color=BEST, markersize=13, markeredgecolor="white", zorder=4)
    axes.set(xlabel="Weight (z-scores)", ylabel="Bias (z-scores)", aspect="equal")


def _draw_steps(axes: Axes, path: np.ndarray) -> None:
    axes.plot(*path.T, ".-", color=MODEL, linewidth=0.8, markersize=4)


def batch_paths(cost: Cost, paths: Mapping[str, ArrayLike], best: Line, title: str) -> Figure:
    """Draw named descents on the normalized housing map, a panel each, shape (steps, 2)."""
    figure, row = panels(len(paths), height=3.8, sharey=True)
    for axes, (name, path) in zip(row, paths.items(), strict=True):
        path = np.asarray(path)
        _draw_housing_map(axes, cost, best)
        _draw_steps(axes, path)
        axes.set_title(f"{name}: {len(path) - 1} steps", weight="normal")
        axes.label_outer()
    label(row[0], "start", np.asarray(next(iter(paths.values())))[0], (2, -62), MODEL)
    label(row[0], "best line", best, (-40, -62), BEST)
    figure.suptitle(title)
    return figure


def explore_batches(
    train: Callable[[int, float], ArrayLike], cost: Cost, best: Line, n_rows: int, epochs: int
) -> None:
    """Try batch sizes and rates. `train(batch_size, rate)` gives every step of `epochs` epochs."""
    figure, (on_map, on_curve) = panels(2)
    _draw_housing_map(on_map, cost, best)
    on_curve.axhline(cost(*best), color=BEST, linestyle="--", linewidth=1.2)
    on_curve.text(0.1, cost(*best) - 0.03, "lowest possible", color=BEST, va="top")
    on_curve.set(xlim=(0, epochs), ylim=(0, 1.7), xlabel="Epoch")
    on_curve.set_ylabel(f"Cost J over all {n_rows} rows")

    def draw(batch_size: int, rate: float) -> None:
        path = np.asarray(train(batch_size, rate))
        costs = [cost(*line) for line in path]
        _draw_steps(on_map, path)
        on_curve.plot(np.linspace(0, epochs, len(path)), costs, color=MODEL, linewidth=1.2)
        on_map.set_title(f"{len(path) - 1} steps in {epochs} epochs")
        on_curve.set_title(f"The run ends at J = {costs[-1]:.3f}")

    explore(
        figure,
        draw,
        "Left: the path on the map, for this batch size and rate. Right: its cost at every step.",
        batch_size=Slider("batch size", 1, n_rows, 1, 1),
        rate=Slider("learning rate", -2.5, -0.5, 0.1, 0.1, ".3f", log=True),
    )


def adam_against_plain(plain: ArrayLike, adam: ArrayLike, best: Line, title: str) -> Figure:
    """Draw two Radio descents, shape (steps, 2): the weight's first steps, and the bias's all."""
    figure, (early, whole) = panels(2)
    plain, adam = np.asarray(plain), np.asarray(adam)
    for name, path, color in (("plain descent", plain, MODEL), ("Adam", adam, RIVAL)):
        early.plot(path[:61, 0], color=color, label=name)
        whole.plot(path[: len(adam), 1], color=color)
    for axes, value, name in ((early, best[0], "best line"), (whole, best[1], "")):
        axes.axhline(value, color=BEST, linestyle="--", linewidth=1.2, label=name)
    label(early, "overshoots, and swings", (1, plain[1, 0]), (25, -8), MODEL)
    label(early, "about 0.01 a step", (10, adam[10, 0]), (25, -12))
    early.set(xlabel="Step", ylabel="Weight (1,000s of units\nfor each $1,000)")
    whole.set(xlabel="Step", ylabel="Bias (1,000s of units)")
    early.set_title("The weight, in the first 60 steps", weight="normal")
    whole.set_title("The bias, over the whole run", weight="normal")
    whole.xaxis.set_major_formatter("{x:,.0f}")
    figure.suptitle(title)
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def last_epoch(weights: ArrayLike, best_weight: float, title: str) -> Figure:
    """Draw the weight through one row-by-row epoch, shape (rows + 1,), against the best weight."""
    figure, (axes,) = panels()
    weights = np.asarray(weights)
    axes.plot(weights, ".-", color=MODEL, linewidth=1.2)
    axes.axhline(best_weight, color=BEST, linestyle="--", linewidth=1.2)
    axes.margins(y=0.15)
    label(axes, "the best weight", (2, best_weight), (5, -28), BEST)
    label(axes, "the previous epoch ended here", (0, weights[0]), (10, 24), MODEL)
    label(axes, "and so does this one", (len(weights) - 1, weights[-1]), (-20, 24), MODEL)
    axes.set(title=title, xlabel="Rows visited in this epoch", ylabel="Weight")
    return figure
