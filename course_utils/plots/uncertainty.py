"""Pictures of luck: lines that wobble, the intervals that allow for it, and bands."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from course_utils.plots.explorer import Slider, explore
from course_utils.plots.lines import RADIO, SALES
from course_utils.plots.style import BASELINE, BEST, CHANNELS, DATA, INK, MISS, MODEL, panels

WEIGHT = "Radio's weight (1,000s of units per $1,000)"
BUDGET_ENDS = np.array([0, 50])
LINES_DRAWN, STUDIES_DRAWN = 40, 50

Pair = tuple[np.ndarray, np.ndarray]


def many_lines(
    x: np.ndarray, y: np.ndarray, lines: Pair, truth: tuple[float, float], title: str
) -> Figure:
    """Draw one table, shape (n,), under the first line, and beside it all the lines.

    `lines` holds the weights and the biases, each of shape (k,). `truth` is (weight, bias).

    >>> x = np.array([0.1, 0.3])
    >>> figure = many_lines(x, x, (x, x), (0.2, 9), "Title")
    >>> len(figure.axes[1].collections[0].get_segments())
    2
    """
    figure, (one, many) = panels(2)
    weights, biases = lines
    one.scatter(x, y, color=DATA, alpha=0.35, label="a simulated market")
    _draw_lines(many, weights, biases)
    for axes, name in [(one, "The first rerun"), (many, f"{len(weights)} reruns, zoomed in")]:
        (true_line,) = axes.plot(BUDGET_ENDS, truth[0] * BUDGET_ENDS + truth[1], color=BEST)
        axes.set(title=name, xlabel=RADIO, ylabel=SALES)
    one.plot(BUDGET_ENDS, weights[0] * BUDGET_ENDS + biases[0], color=MODEL, label="a fitted line")
    true_line.set_label("the truth")
    figure.suptitle(title)
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def histogram(
    values: np.ndarray,
    title: str,
    axis_label: str,
    marks: dict[str, tuple[float, str]],
    shade: tuple[str, np.ndarray] | None = None,
) -> Figure:
    """Count values, shape (k,), in bars, under named vertical marks, each (position, colour).

    `shade` is a name and a True or False for each value: the chosen ones are drawn darker.

    >>> bars = histogram(np.array([1, 2, 2]), "Title", "Weight", {}).axes[0].patches[0]
    >>> int(bars.get_data().values.sum())
    3
    """
    figure, (axes,) = panels()
    counts, edges = np.histogram(values, bins=60)
    axes.stairs(counts, edges, fill=True, color=MODEL, alpha=0.3)
    if shade:
        name, chosen = shade
        # Exact edges, so that the dark part ends where the choice does, and not at a whole bar.
        order = np.argsort(values)
        turns = values[order][1:][np.diff(chosen[order])]
        fine = np.union1d(edges, turns)
        heights = counts[np.searchsorted(edges, fine[:-1], side="right") - 1]
        dark = chosen[order][np.searchsorted(values[order], fine[:-1])]
        axes.stairs(heights * dark, fine, fill=True, color=MODEL, alpha=0.6, label=name)
    for name, (position, color) in marks.items():
        axes.axvline(position, color=color, label=name)
    axes.set(title=title, xlabel=axis_label, ylabel="Number of tables")
    if marks or shade:
        figure.legend(loc="outside lower center", ncols=3)
    return figure


def interval_ladder(lower: np.ndarray, upper: np.ndarray, truth: float) -> Figure:
    """Draw intervals, shape (k,), side by side, and count in the title those that hold the truth.

    >>> figure = interval_ladder(np.array([0, 3]), np.array([2, 4]), truth=1)
    >>> [len(group.get_segments()) for group in figure.axes[0].collections]
    [1, 1]
    """
    figure, (axes,) = panels()
    holds = (lower <= truth) & (truth <= upper)
    places = np.arange(1, len(holds) + 1)
    for rows, name, color, width in [(holds, "holds it", MODEL, 1), (~holds, "misses", MISS, 3.5)]:
        axes.vlines(places[rows], lower[rows], upper[rows], color=color, lw=width, label=name)
    axes.axhline(truth, color=BEST, label="the truth")
    title = f"{holds.sum()} of these {len(holds)} intervals hold the true weight"
    axes.set(title=title, xlabel="Rerun", ylabel=WEIGHT.replace(" (", "\n("))
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def channel_intervals(table: pd.DataFrame, title: str) -> Figure:
    """Draw a row for each channel, from columns estimate, lower and upper, in units per $1,000.

    >>> table = pd.DataFrame({"estimate": 46, "lower": 43, "upper": 49}, index=["TV"])
    >>> channel_intervals(table, "Title").axes[0].texts[0].get_text()
    '43 to 49'
    """
    figure, (axes,) = panels(height=3)
    axes.axvline(0, color=BASELINE, ls="--", lw=1)
    bar = {"lw": 5, "solid_capstyle": "butt"}  # The usual ends would overshoot the interval.
    for place, (name, row) in enumerate(table.iterrows()):
        color = CHANNELS.get(str(name), MODEL)
        axes.plot([row["lower"], row["upper"]], [place, place], color=color, **bar)
        axes.plot(row["estimate"], place, "|", color=color, ms=14, mew=1.5)
        text = f"{row['lower']:.0f} to {row['upper']:.0f}".replace("-", "−")
        axes.annotate(text, (row["upper"], place), (8, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(table)), table.index)
    left, right = axes.get_xlim()
    axes.set_xlim(left, right + 0.2 * (right - left))
    axes.set(title=title, ylim=(len(table) - 0.5, -0.5))
    axes.set_xlabel("Extra units sold for each $1,000, with a 95% interval")
    return figure


def bands(
    x: np.ndarray,
    y: np.ndarray,
    grid: np.ndarray,
    mean: pd.DataFrame,
    new: pd.DataFrame,
    title: str,
) -> Figure:
    """Draw points, shape (n,), and two of `Fit.interval`'s tables, each a row for each of `grid`.

    >>> band = pd.DataFrame({"estimate": [1, 2], "lower": [0, 1], "upper": [2, 3]})
    >>> x = np.array([0, 1])
    >>> bands(x, x, x, band, band, "Title").axes[0].lines[0].get_ydata().tolist()
    [1, 2]
    """
    figure, (axes,) = panels(height=4.4)
    for table, alpha, name in [(new, 0.12, "one new market"), (mean, 0.45, "the mean")]:
        style = {"color": MODEL, "alpha": alpha, "lw": 0, "label": f"95% interval for {name}"}
        axes.fill_between(grid, table["lower"], table["upper"], **style)
    axes.scatter(x, y, color=DATA, alpha=0.5)
    axes.plot(grid, mean["estimate"].to_numpy(), color=MODEL, lw=1.5)
    axes.set(title=title, xlabel=RADIO, ylabel=SALES)
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def explore_wobble(simulate: Callable[..., np.ndarray], fit_lines: Callable[..., Pair]) -> None:
    """Vary a study's design. `simulate(x, noise=, reruns=)` and `fit_lines` are the lesson's."""
    figure, (axes,) = panels()
    axes.set(xlim=(0, 50), ylim=(0, 30), xlabel=RADIO, ylabel=SALES)

    def draw(markets: int, noise: float, width: int) -> None:
        x = np.linspace(25 - width / 2, 25 + width / 2, markets)
        tables = simulate(x, noise=noise, reruns=1000)
        weights, biases = fit_lines(x, tables)
        _draw_lines(axes, weights[:LINES_DRAWN], biases[:LINES_DRAWN])
        axes.scatter(x, tables[1], color=DATA, alpha=0.6, zorder=3)
        axes.set_title(f"The wider the fan, the larger the standard error: {weights.std():.3f}")

    explore(
        figure,
        draw,
        "One simulated table as dots, and a fan of lines fitted to forty such tables.",
        markets=Slider("markets", 10, 400, 10, 50),
        noise=Slider("noise", 0.5, 8, 0.5, 4, ".1f"),
        width=Slider("range of budgets", 5, 50, 5, 30),
    )


def explore_studies(study: Callable[[float, int], Pair]) -> None:
    """See which studies rule out zero. `study(weight, markets)` gives lower and upper ends."""
    figure, (axes,) = panels()
    axes.axhline(0, color=INK, ls="--", lw=1)
    axes.set(xlim=(0, STUDIES_DRAWN + 1), ylim=(-0.5, 0.9), xlabel="Study")
    axes.set_ylabel(WEIGHT.replace(" (", "\n("))
    key = {"significant": MODEL, "not significant: holds 0": BASELINE, "the truth": BEST}
    handles = [axes.plot([], [], color=color, label=name)[0] for name, color in key.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=3)

    def draw(weight: float, markets: int) -> None:
        lower, upper = study(weight, markets)
        clear = (lower > 0) | (upper < 0)
        some = slice(STUDIES_DRAWN)
        colors = np.where(clear[some], MODEL, BASELINE)
        axes.vlines(np.arange(1, len(colors) + 1), lower[some], upper[some], colors=colors)
        axes.axhline(weight, color=BEST)
        found = f"{clear.mean():.0%} of studies are significant"
        axes.set_title(f"The true weight is {weight:.2f}, and {found}")

    explore(
        figure,
        draw,
        "The intervals of fifty small studies of a real effect. Many of them include zero.",
        weight=Slider("true weight", 0, 0.4, 0.02, 0.2, ".2f"),
        markets=Slider("markets", 6, 200, 2, 10),
    )


def _draw_lines(axes: Axes, weights: np.ndarray, biases: np.ndarray) -> None:
    ends = [[(x, w * x + b) for x in BUDGET_ENDS] for w, b in zip(weights, biases, strict=True)]
    axes.add_collection(LineCollection(ends, color=MODEL, alpha=0.3, linewidth=1))
