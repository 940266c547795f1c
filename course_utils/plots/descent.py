"""The cost as a landscape, and descents across it."""

from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter
from numpy.typing import ArrayLike

from course_utils.plots.explorer import Slider, explore
from course_utils.plots.lines import RADIO, SALES
from course_utils.plots.style import BASELINE, BEST, DATA, MISS, MODEL, RIVAL, label, panels

Span = tuple[float, float]


def log_axis(axes: Axes, which: str = "y") -> None:
    """Make an axis logarithmic, with ticks written as ordinary numbers."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.yaxis if which == "y" else axes.xaxis
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.6g}"))
    axis.set_minor_formatter(NullFormatter())


def cost_slice(weights: ArrayLike, costs: ArrayLike, steps: ArrayLike, title: str) -> Figure:
    """Draw the cost against the weight, and `steps`, shape (m, 2), of (weight, cost) down it."""
    figure, (axes,) = panels()
    steps = np.asarray(steps)
    axes.plot(weights, costs, color=BASELINE)
    axes.plot(steps[:, 0], steps[:, 1], "o", color=MODEL, markersize=7)
    for number, (before, after) in enumerate(pairwise(steps)):
        axes.annotate("", after, before, arrowprops={"arrowstyle": "->", "color": MODEL})
        if number < 3:
            label(axes, f"after step {number}" if number else "start", before, (-25, 12), MODEL)
    axes.set(title=title, xlabel="Weight (1,000s of units for each $1,000)", ylabel="Cost J")
    return figure


def cost_curves(
    curves: Mapping[str, ArrayLike],
    title: str,
    floor: float | None = None,
    log: str = "",
    axis_labels: tuple[str, str] = ("Step", "Cost J"),
) -> Figure:
    """Draw named curves of one value a step, from step 0. `log` is "x", "y" or "xy".

    `floor` marks the lowest value possible.
    """
    figure, (axes,) = panels()
    for (name, values), color in zip(curves.items(), (MODEL, RIVAL, DATA, MISS), strict=False):
        values = np.asarray(values)
        first = int("x" in log)  # Step 0 has no place on a logarithmic axis.
        axes.plot(np.arange(len(values))[first:], values[first:], color=color, label=name)
    if floor is not None:
        axes.axhline(floor, color=BEST, linestyle="--", linewidth=1.2, label="lowest possible")
    for which in log:
        log_axis(axes, which)
    if "y" not in log:
        axes.set_ylim(bottom=0)
    axes.set(title=title, xlabel=axis_labels[0], ylabel=axis_labels[1])
    if len(axes.lines) > 1:
        axes.legend()
    return figure


def draw_contours(
    axes: Axes,
    cost: Callable[[float, float], float],
    weights: Span,
    biases: Span,
    levels: ArrayLike,
) -> None:
    """Draw labelled lines of equal `cost(weight, bias)` across the two spans."""
    across, up = np.linspace(*weights, 90), np.linspace(*biases, 90)
    heights = [[cost(weight, bias) for weight in across] for bias in up]
    rings = axes.contour(across, up, heights, levels=levels, colors=BASELINE, linewidths=0.8)
    axes.clabel(rings, fmt="%g", fontsize=8)
    axes.set(xlim=weights, ylim=biases, xlabel="Weight", ylabel="Bias")


def draw_path(axes: Axes, path: ArrayLike, color: str = MODEL, name: str | None = None) -> None:
    """Draw a descent, shape (steps, 2) of (weight, bias), with a dot where it ends."""
    path = np.asarray(path)
    axes.plot(path[:, 0], path[:, 1], color=color, label=name, marker="o", markevery=[-1], ms=7)


def _draw_radio_map(axes: Axes, cost: Callable[[float, float], float]) -> None:
    draw_contours(axes, cost, (-0.1, 0.8), (-1.5, 14), [9.3, 10.5, 13, 17, 22, 35, 60, 100])
    axes.set(xlabel="Weight (1,000s of units for each $1,000)", ylabel="Bias (1,000s of units)")


def radio_map(cost: Callable[[float, float], float], path: ArrayLike, title: str) -> Figure:
    """Draw a map of `cost(weight, bias)` for the Radio data, and a path, shape (steps, 2)."""
    figure, (axes,) = panels(height=4.4)
    _draw_radio_map(axes, cost)
    draw_path(axes, path)
    axes.set_title(title)
    return figure


def explore_training(
    x: np.ndarray, y: np.ndarray, cost: Callable[[float, float], float], path: ArrayLike
) -> None:
    """Replay a descent on the Radio data, shape (steps, 2): on the map, and as a line."""
    figure, (on_map, on_data) = panels(2)
    path = np.asarray(path)
    _draw_radio_map(on_map, cost)
    on_map.set_title("One point on the map...")
    on_data.scatter(x, y, color=DATA, alpha=0.4)
    on_data.set(xlim=(-1, 51), ylim=(-1, 30), xlabel=RADIO, ylabel=SALES)
    ends = np.array([0, 50])

    def draw(step: float) -> None:
        taken = min(round(step), len(path) - 1)
        weight, bias = path[taken]
        # The first steps swing about, so every one is drawn. Later ones lie along a straight line.
        draw_path(on_map, np.vstack([path[: min(taken, 200)], path[200:taken:50], path[taken]]))
        on_data.plot(ends, weight * ends + bias, color=MODEL)
        on_data.set_title(f"...is one line: J = {cost(weight, bias):.2f}")

    explore(
        figure,
        draw,
        "Left: the path so far on the contour map. Right: the line at that step, over the data.",
        step=Slider("step", 0, np.log10(len(path) - 1), 0.05, 1000, ",.0f", log=True),
    )
