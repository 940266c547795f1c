"""Lesson 07's figures: the ways in which a line can be wrong."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from course_utils.plots.explorer import Slider, explore
from course_utils.plots.lines import SALES
from course_utils.plots.style import (
    BASELINE,
    BEST,
    DATA,
    INK,
    MISS,
    MODEL,
    RIVAL,
    SKY,
    label,
    panels,
)

TV, RESIDUAL = "TV budget ($1,000s)", "Residual (1,000s of units)"
Line = tuple[float, float]
Points = tuple[np.ndarray, np.ndarray]


def side_by_side(
    clouds: Mapping[str, Points],
    title: str,
    axis_labels: tuple[str, str],
    lines: Mapping[str, Line] | None = None,
) -> Figure:
    """Draw each named (x, y) in a panel, with its (weight, bias), or else with a line at zero."""
    height = 3 if len(clouds) > 3 else 3.8
    figure, row = panels(len(clouds), height, sharex=True, sharey=True)
    for axes, (name, (x, y)) in zip(row, clouds.items(), strict=True):
        axes.scatter(x, y, color=DATA, alpha=0.5 if len(x) > 50 else 1)
        axes.set_title(name, fontweight="normal")
        axes.set_xlabel(axis_labels[0])
    for axes, name in zip(row, clouds, strict=True):
        if lines is None:
            axes.axhline(0, color=BASELINE, linewidth=1)
        else:
            ends = np.array(axes.get_xlim())
            axes.plot(ends, lines[name][0] * ends + lines[name][1], color=MODEL, scalex=False)
    row[0].set_ylabel(axis_labels[1])
    figure.suptitle(title)
    return figure


def lines_by_group(
    clouds: Mapping[str, Points],
    lines: Mapping[str, Line],
    title: str,
    axis_labels: tuple[str, str],
    overall: Line | None = None,
) -> Figure:
    """Draw up to three named (x, y) on one plot, each with its own (weight, bias)."""
    figure, (axes,) = panels(height=4.3)
    for (name, (x, y)), color, marker in zip(
        clouds.items(), (SKY, INK, RIVAL), "o^s", strict=False
    ):
        axes.scatter(x, y, color=color, marker=marker, alpha=0.5, label=name)
        ends = np.array([np.min(x), np.max(x)])
        axes.plot(ends, lines[name][0] * ends + lines[name][1], color=color)
    if overall is not None:
        ends = np.array(axes.dataLim.intervalx)
        axes.plot(ends, overall[0] * ends + overall[1], "--", color=MODEL, label="all together")
    axes.set(title=title, xlabel=axis_labels[0], ylabel=axis_labels[1])
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def explore_shapes(ads: pd.DataFrame, models: Mapping[str, Callable[..., pd.Series]]) -> None:
    """Slice three models at one radio budget. Each model predicts from a table of TV and Radio."""
    figure, (axes,) = panels(height=4.4)
    axes.scatter(ads["TV"], ads["Sales"], color=BASELINE, alpha=0.12)
    axes.set(xlim=(-5, 305), ylim=(0, 30), xlabel=TV, ylabel=SALES)
    tv, radios = np.linspace(0, 300**0.5, 40) ** 2, np.arange(5, 46, 5)
    grid = pd.DataFrame({"TV": np.tile(tv, len(radios)), "Radio": np.repeat(radios, len(tv))})
    slices = [np.reshape(predict(grid), (len(radios), -1)) for predict in models.values()]
    looks = [(BASELINE, "--"), (RIVAL, "-."), (MODEL, "-")]
    for name, (color, style) in zip(models, looks, strict=True):
        axes.plot([], [], style, color=color, label=name)
    figure.legend(loc="outside lower center", ncols=3)

    def draw(radio: int) -> None:
        near = ads[(ads["Radio"] - radio).abs() <= 5]
        axes.scatter(near["TV"], near["Sales"], color=DATA, zorder=3)
        for curves, (color, style) in zip(slices, looks, strict=True):
            axes.plot(tv, curves[np.abs(radios - radio).argmin()], style, color=color)
        axes.set_title(f"The curve follows the markets with Radio from {radio - 5} to {radio + 5}")

    alt = "Sales against TV at one radio budget. Two straight lines miss where the curve does not."
    explore(figure, draw, alt, radio=Slider("radio budget", 5, 45, 5, 45))


def category_steps(values: pd.Series, groups: pd.Series, heights: pd.Series, title: str) -> Figure:
    """Draw each penguin's mass by group, and each group's prediction as a step from the first's."""
    figure, (axes,) = panels()
    rng, base = np.random.default_rng(0), heights.iloc[0]
    axes.axhline(base, color=BASELINE, linestyle="--", linewidth=1)
    for place, (name, height) in enumerate(heights.items()):
        own = values[groups == name]
        axes.scatter(place + rng.uniform(-0.15, 0.15, len(own)), own, color=DATA, alpha=0.35)
        axes.plot([place - 0.22, place + 0.22], [height, height], color=MODEL)
        text = f"step\n{height - base:+,.0f} g" if place else f"bias\n{base:,.0f} g"
        label(axes, text, (place + 0.22, height), (8, 20), MODEL)
    axes.set_xticks(range(len(heights)), list(heights.index))
    axes.set(title=title, ylabel="Body mass (g)", xlim=(-0.4, len(heights) - 0.3))
    return figure


def explore_one_row(fit_line: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> None:
    """Add one movable row to twenty simulated ones. `fit_line(x, y)` gives (weight, bias)."""
    x = np.linspace(2, 8, 20)
    y = 0.5 * x + 3 + np.random.default_rng(0).normal(0, 0.5, len(x))
    weight, bias = fit_line(x, y)
    ends = np.array([0, 21])
    figure, (axes,) = panels(height=4.4)
    axes.scatter(x, y, color=DATA)
    axes.plot(ends, weight * ends + bias, "--", color=BASELINE, label="without the pink row")
    axes.plot([], [], color=MODEL, label="with it")
    axes.set(xlim=ends, ylim=(-4, 23), xlabel="Feature (simulated)", ylabel="Target")
    figure.legend(loc="outside lower center", ncols=2)

    def draw(across: float, off: float) -> None:
        height = weight * across + bias + off
        new_weight, new_bias = fit_line(np.append(x, across), np.append(y, height))
        axes.plot(ends, new_weight * ends + new_bias, color=MODEL)
        axes.scatter([across], [height], s=80, color=MISS, edgecolor=INK, zorder=3)
        axes.set_title(f"One row takes the weight from {weight:.2f} to {new_weight:.2f}")

    explore(
        figure,
        draw,
        "Twenty dots along a line. One more, far to the right and low, drags the line down.",
        across=Slider("its feature", 1, 20, 0.5, 18, ".1f"),
        off=Slider("off the line by", -7, 7, 0.5, -7, ".1f"),
    )


def influence(distances: pd.Series, title: str, named: int = 2) -> Figure:
    """Draw each market's Cook's distance, and label the largest few."""
    figure, (axes,) = panels(height=3.4)
    largest = distances.nlargest(named)
    colors = np.where(distances.index.isin(largest.index), MISS, DATA)
    axes.vlines(distances.index, 0, distances, colors=list(colors))
    for market, distance in largest.items():
        label(axes, f"market {market}", (market, distance), (12, -4))
    axes.set(title=title, xlabel="Market", ylabel="Cook's distance")
    return figure


def weight_clouds(clouds: Mapping[str, np.ndarray], truth: Line, title: str) -> Figure:
    """Draw the two weights of many reruns, each cloud of shape (2, reruns), around the truth."""
    figure, row = panels(len(clouds), sharex=True, sharey=True)
    for axes, (name, weights) in zip(row, clouds.items(), strict=True):
        axes.axhline(0, color=BASELINE, linewidth=1)
        axes.axvline(0, color=BASELINE, linewidth=1)
        axes.scatter(*weights, s=8, color=MODEL, alpha=0.4)
        axes.scatter(*truth, color=BEST, edgecolor="white", s=50, zorder=3)
        label(axes, "the truth", truth, (35, 35), BEST)
        axes.set_title(name, fontweight="normal")
        axes.set_xlabel("Radio's fitted weight")
    row[0].set_ylabel("Podcasts' fitted weight")
    figure.suptitle(title)
    return figure
