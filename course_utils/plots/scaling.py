"""What a feature's units do to gradient descent, and what z-scores do about it."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from numpy.typing import ArrayLike

from course_utils.plots.descent import draw_contours, draw_path
from course_utils.plots.explorer import Slider, explore
from course_utils.plots.style import BASELINE, BEST, DATA, MISS, MODEL, RIVAL, label, panels

Cost = Callable[[float, float], float]
SIZE, PRICE = "Size (square feet)", "Price ($)"
WEIGHT = "Weight ($ for each square foot)"


def _with_commas(axes: Axes) -> None:
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def house_lines(
    size: np.ndarray, price: np.ndarray, title: str, lines: dict[str, tuple[float, float]]
) -> Figure:
    """Draw the houses, shape (n,), under the best line and another, each as (weight, bias)."""
    figure, (axes,) = panels()
    axes.scatter(size, price, color=DATA, alpha=0.4)
    ends = np.array([0, size.max()])  # From 0, where each line's height is its bias.
    looks = ((BEST, (0, 150)), (MODEL, (85, 6)))
    for (name, (weight, bias)), (color, offset) in zip(lines.items(), looks, strict=True):
        axes.plot(ends, weight * ends + bias, "o-", color=color, markevery=[0], markersize=7)
        label(axes, f"{name}: bias ${bias:,.0f}", (0, bias), offset, color)
    axes.set(title=title, xlabel=SIZE, ylabel=PRICE)
    _with_commas(axes)
    return figure


def explore_rate(walk: Callable[[float], ArrayLike], cost: Cost, best: float, limit: float) -> None:
    """Try rates on the houses' weight alone. `walk(rate)` gives the weights that it visits."""
    figure, (valley, by_step) = panels(2, height=3.6)
    span = (best - 330, best + 330)

    def billions(weights: np.ndarray) -> list[float]:
        return [cost(weight, 0) / 1e9 for weight in weights]

    across = np.linspace(*span, 100)
    valley.plot(across, billions(across), color=BASELINE)
    valley.set(xlim=span, ylim=(0, 250), xlabel=WEIGHT, ylabel="Cost J (billions)")
    label(valley, "start", (0, cost(0, 0) / 1e9), (-14, -14), MODEL)
    by_step.axhline(0, color=BEST, linestyle="--", linewidth=1.2)
    by_step.set(xlim=(-0.3, 8.3), ylim=(-330, 330), xlabel="Step")
    by_step.set_ylabel("Gap ($ for each square foot)")

    def draw(share: float) -> None:
        weights = np.asarray(walk(share * limit))
        gaps = weights - best
        factor = round(gaps[1] / gaps[0], 2) + 0.0
        fate = "shrinks" if abs(factor) < 1 else "grows" if abs(factor) > 1 else "never shrinks"
        valley.plot(weights, billions(weights), "o-", color=MODEL, linewidth=1.2)
        by_step.plot(gaps, "o-", color=MODEL, linewidth=1.2)
        valley.set_title(f"At rate {share * limit:.2e}...")
        by_step.set_title(f"...the gap {fate}: factor {factor:.2f}")

    explore(
        figure,
        draw,
        "Left: steps hop from side to side of a U-shaped cost. Right: the gap after each step.",
        share=Slider("rate ÷ limit", 0.05, 1.2, 0.05, 0.85, ".2f"),
    )


def two_rulers(values: np.ndarray, mean: float, deviation: float, title: str) -> Figure:
    """Draw sizes, shape (n,), between a ruler in square feet and a ruler in z-scores."""
    figure, (axes,) = panels(height=2.9)
    heights = np.argsort(np.argsort(values)) % 4  # Staggered, so that no dot hides its neighbour.
    axes.axvspan(mean - deviation, mean + deviation, color=BASELINE, alpha=0.12, linewidth=0)
    axes.axvline(mean, color=BASELINE, linestyle="--", linewidth=1.2)
    axes.scatter(values, heights, color=DATA, zorder=3)
    top = np.argmax(values)
    text = f"{values[top]:,.0f} square feet\nz = {(values[top] - mean) / deviation:.2f}"
    label(axes, text, (values[top], heights[top]), (-14, 38), DATA)
    label(axes, "the mean", (mean, 4.7), (10, 0), BASELINE)
    axes.set(title=title, xlabel=SIZE, ylim=(-1, 5.8), yticks=[])
    _with_commas(axes)
    axes.spines["left"].set_visible(False)
    ruler = axes.secondary_xaxis(
        "top", functions=(lambda x: (x - mean) / deviation, lambda z: z * deviation + mean)
    )
    ruler.set_xlabel("z-score (standard deviations above the mean)")
    return figure


def bowls(
    raw_cost: Cost,
    raw_path: np.ndarray,
    z_cost: Cost,
    z_path: np.ndarray,
    bottom: tuple[float, float],
) -> Figure:
    """Map the houses' cost before and after normalizing, with paths of shape (steps + 1, 2).

    `bottom` is the best raw (weight, bias).
    """
    figure, (raw, normalized) = panels(2, height=4.4)
    levels = [2.5, 5, 12, 25]
    draw_contours(raw, lambda w, b: raw_cost(w, b) / 1e9, (-15, 320), (-40_000, 170_000), levels)
    raw.set(title="Raw: a thin valley (J in billions)", xlabel=WEIGHT, ylabel="Bias ($)")
    raw.plot(*bottom, "o", color=BEST, markersize=7)
    label(raw, "the bottom", bottom, (55, 45), BEST)
    _with_commas(raw)
    draw_contours(normalized, z_cost, (-0.25, 1.95), (-1.1, 1.1), [0.15, 0.2, 0.3, 0.45, 0.65])
    normalized.set(title="Normalized: a round bowl", aspect="equal")
    normalized.set(xlabel="Weight (z-scores)", ylabel="Bias (z-scores)")
    for axes, path, offset in ((raw, raw_path, (-25, -22)), (normalized, z_path, (0, 45))):
        draw_path(axes, path)
        label(axes, "start", path[0], (4, 20), MODEL)
        label(axes, f"step {len(path) - 1:,}", path[-1], offset, MODEL)
    return figure


def bedroom_views(
    bedrooms: np.ndarray, price: np.ndarray, leftover: np.ndarray, weights: tuple[float, float]
) -> Figure:
    """Draw price, then what size leaves of it, against bedrooms, with one of `weights` on each."""
    figure, both = panels(2)
    titles = ("More bedrooms, higher price...", "...until size is accounted for")
    names = (PRICE, "Price less size's part ($)")
    ends = np.array([bedrooms.min(), bedrooms.max()])
    for axes, y, weight, title, name in zip(
        both, (price, leftover), weights, titles, names, strict=True
    ):
        line = y.mean() + weight * (ends - bedrooms.mean())
        axes.scatter(bedrooms, y, color=DATA, alpha=0.5)
        axes.plot(ends, line, color=BEST)
        text = f"{'−' if weight < 0 else '+'}${abs(weight):,.0f} a bedroom"
        label(axes, text, (ends[0], line[0]), (0, 165 if weight > 0 else 110), BEST)
        axes.set(title=title, xlabel="Bedrooms", ylabel=name, xticks=np.unique(bedrooms))
        axes.set_ylim(y.mean() - 300_000, y.mean() + 400_000)  # One scale, so slopes compare.
        _with_commas(axes)
    return figure


def held_out_misses(
    training: ArrayLike, held_out: ArrayLike, predictions: ArrayLike, title: str
) -> Figure:
    """Draw two sets of houses, each (n, 2) of (size, price), and the held-out ones' misses."""
    figure, (axes,) = panels()
    sizes, prices = np.asarray(held_out).T
    predictions = np.asarray(predictions)
    order = np.argsort(sizes)
    axes.scatter(*np.asarray(training).T, color=DATA, alpha=0.35, label="training")
    axes.plot(sizes[order], predictions[order], color=MODEL, label="predicted")
    axes.vlines(sizes, prices, predictions, color=MISS, label="residual")
    axes.scatter(sizes, prices, color=RIVAL, marker="D", zorder=3, label="held out")
    worst = np.argmax(np.abs(predictions - prices))
    text = f"worst miss: ${abs(predictions[worst] - prices[worst]):,.0f}"
    label(axes, text, (sizes[worst], prices[worst]), (-14, 42))
    axes.set(title=title, xlabel=SIZE, ylabel=PRICE)
    _with_commas(axes)
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def bowl_directions(
    cost: Cost, bottom: ArrayLike, steepness: np.ndarray, directions: np.ndarray
) -> Figure:
    """Map `cost` over two weights, with arrows from `bottom` along `directions`' columns."""
    figure, (axes,) = panels(height=4.6)
    x, y = np.asarray(bottom)
    draw_contours(axes, cost, (x - 1.5, x + 1.5), (y - 1, y + 1), [0.15, 0.2, 0.3, 0.5, 0.8])
    for value, direction in zip(steepness, directions.T, strict=True):
        tip = np.array([x, y]) + 0.7 * direction * np.sign(direction[0])
        axes.annotate("", tip, (x, y), arrowprops={"arrowstyle": "->", "color": BEST, "lw": 2})
        label(axes, f"steepness {value:.2f}", tip, (10, 0), BEST)
    axes.set(title="Correlated features leave the bowl oval", aspect="equal")
    axes.set(xlabel="Weight of size (z-scores)", ylabel="Weight of bedrooms (z-scores)")
    return figure


def rate_sweep(costs: Mapping[float, ArrayLike], title: str) -> Figure:
    """Draw a cost curve for each learning rate, with the rate written on it."""
    figure, (axes,) = panels(height=4.2)
    for rate, values in costs.items():
        values = np.asarray(values)
        color = MISS if values[-1] > values[0] else MODEL
        axes.plot(values, color=color, linewidth=1.5)
        if color == MISS:
            label(axes, f"rate {rate:g} diverges", (0.1 / (values[1] - values[0]), values[0] + 0.1))
        else:
            height = values[0] / 2
            step = np.interp(-height, -values, np.arange(len(values)))
            box = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
            axes.text(step, height, f"{rate:g}", color=color, ha="center", va="center", bbox=box)
    axes.set_xscale("symlog", linthresh=1, linscale=0.6)  # Logarithmic, but with room for step 0.
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.set(title=title, xlabel="Step", ylabel="Cost J", xlim=(0, None), ylim=(0, 0.7))
    return figure
