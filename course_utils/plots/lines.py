"""Lines through a scatter of points, and their misses."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from course_utils.plots.explorer import Slider, explore
from course_utils.plots.style import BASELINE, BEST, DATA, MISS, MODEL, RIVAL, panels

RADIO, SALES = "Radio budget ($1,000s)", "Sales (1,000s of units)"


def compare_lines(
    x: np.ndarray,
    y: np.ndarray,
    lines: dict[str, tuple[float, float]],
    title: str,
    colors: tuple[str, ...] = (MODEL, BASELINE, BEST, RIVAL),
    axis_labels: tuple[str, str] = (RADIO, SALES),
) -> Figure:
    """Draw points, x and y of shape (n,), under named lines, each given as (weight, bias)."""
    figure, (axes,) = panels()
    axes.scatter(x, y, color=DATA, alpha=0.4)
    ends = np.array([np.min(x), np.max(x)])
    for (name, (weight, bias)), color in zip(lines.items(), colors, strict=False):
        style = "--" if color == BASELINE else "-"
        axes.plot(ends, weight * ends + bias, style, color=color, label=name)
    axes.set(title=title, xlabel=axis_labels[0], ylabel=axis_labels[1])
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def draw_squares(axes: Axes, x: np.ndarray, y: np.ndarray, predictions: np.ndarray) -> None:
    """Draw, for each point, a square whose side is its miss. The axes need equal scales."""
    corners = [
        [(left, actual), (left, guess), (right, guess), (right, actual)]
        for left, right, actual, guess in zip(
            x, x + np.abs(predictions - y), y, predictions, strict=True
        )
    ]
    axes.add_collection(PolyCollection(corners, color=MISS, alpha=0.35), autolim=False)


def explore_line(x: np.ndarray, y: np.ndarray, cost: Callable[..., float]) -> None:
    """Move a line through the Radio data. `cost(x, y, weight, bias)` is the lesson's own."""
    figure, (axes,) = panels(height=4.4)
    axes.scatter(x, y, color=DATA, alpha=0.25)
    some_x, some_y = x[::14], y[::14]  # Two hundred squares would hide each other.
    axes.scatter(some_x, some_y, color=DATA, edgecolor="black", zorder=3)
    axes.set(xlim=(-1, 60), ylim=(0, 33), xlabel=RADIO, ylabel=SALES, aspect="equal")
    ends = np.array([0, 50])

    def draw(weight: float, bias: float) -> None:
        axes.plot(ends, weight * ends + bias, color=MODEL)
        draw_squares(axes, some_x, some_y, weight * some_x + bias)
        axes.set_title(f"Smaller squares, lower cost: J = {cost(x, y, weight, bias):.2f}")

    explore(
        figure,
        draw,
        "A line through the radio data. Each miss is drawn as a square, and the cost is on top.",
        weight=Slider("weight", 0, 0.8, 0.01, 0.4, ".2f"),
        bias=Slider("bias", 0, 15, 0.1, 5, ".1f"),
    )
