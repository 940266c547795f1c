"""Tips, timings and chunks: what happens to a fit as the rows pile up."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from numpy.typing import ArrayLike

from course_utils.plots.descent import log_axis
from course_utils.plots.explorer import Slider, explore
from course_utils.plots.style import BASELINE, BEST, DATA, INK, MODEL, RIVAL, SKY, label, panels

Line = tuple[float, float]  # weight, bias
Rows = tuple[ArrayLike, ArrayLike]  # bills, tips
BILL, TIP = "Bill ($)", "Tip ($)"


def _draw_line(axes: Axes, line: Line, x: ArrayLike, color: str, **style: object) -> None:
    ends = np.array([np.min(x), np.max(x)])
    axes.plot(ends, line[0] * ends + line[1], color=color, **style)  # type: ignore[arg-type]


def tip_line(rows: Rows, line: Line, bill: float, title: str, rule: Line | None = None) -> Figure:
    """Draw bills and tips, each of shape (n,), a fitted line, and its prediction for one bill.

    `rule` is the line that the data was meant to follow.
    """
    figure, (axes,) = panels()
    axes.scatter(*rows, color=DATA, alpha=0.3, linewidths=0)
    _draw_line(axes, line, rows[0], MODEL, label="fitted line")
    if rule:
        _draw_line(axes, rule, rows[0], BEST, linestyle="--", label="the rule we meant")
        figure.legend(loc="outside lower center", ncols=2)
    tip = line[0] * bill + line[1]
    axes.plot(bill, tip, "o", color=MODEL, markersize=9, markeredgecolor="white")
    offset = (25, 45) if rule else (-25, 65)
    label(axes, f"a ${bill:,.0f} bill predicts ${tip:,.2f}", (bill, tip), offset, MODEL)
    axes.set(title=title, xlabel=BILL, ylabel=TIP)
    return figure


def race(sizes: Sequence[int], seconds: Mapping[str, Sequence[float]], title: str) -> Figure:
    """Draw five methods' times, one a size: three kinds of descent, then two direct methods."""
    figure, (axes,) = panels(height=4.6)
    colors, dashes = (BASELINE, SKY, RIVAL, INK, MODEL), ("--", "--", "--", "-", "-")
    for (name, times), color, dash in zip(seconds.items(), colors, dashes, strict=True):
        axes.plot(sizes, 1000 * np.asarray(times), dash, marker="o", color=color, label=name)
    log_axis(axes, "x")
    log_axis(axes, "y")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
    axes.grid(axis="y", color="#e6e6e6")
    axes.set(xlabel="Rows", ylabel="Time to fit (milliseconds)")
    figure.suptitle(title, x=0.02, ha="left")
    # Times differ between computers, so the key is sorted to match the lines' right-hand ends.
    slowest_first = sorted(axes.lines, key=lambda line: -np.asarray(line.get_ydata())[-1])
    axes.legend(
        handles=slowest_first,
        title="dashed: descent\nsolid: direct",
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        alignment="left",
        handlelength=3,
    )
    return figure


def explore_split(
    bills: np.ndarray,
    tips: np.ndarray,
    summarise: Callable[[np.ndarray, np.ndarray], np.ndarray],
    merge: Callable[[np.ndarray, np.ndarray], np.ndarray],
    best_line: Callable[[np.ndarray], Line],
) -> None:
    """Cut the real tips, shape (n,), in two at a bill. The three functions are the lesson's own."""
    figure, (apart, together) = panels(2, sharey=True)
    for axes in (apart, together):
        axes.scatter(bills, tips, color=DATA, alpha=0.25, linewidths=0)
        axes.set(xlim=(0, 53), ylim=(0, 11), xlabel=BILL)
    apart.set(title="Each chunk has a line of its own", ylabel=TIP)
    together.set_title("Merged sums ignore the cut")

    def draw(cut: int) -> None:
        chunks = (bills < cut, bills >= cut)
        sums = [summarise(bills[rows], tips[rows]) for rows in chunks]
        own_lines = [best_line(part) for part in sums]
        apart.axvline(cut, color=BASELINE, linestyle=":", linewidth=1.2)
        for rows, line, side in zip(chunks, own_lines, ("below", "above"), strict=True):
            name = f"{rows.sum()} bills {side}: weight {line[0]:.4f}"
            _draw_line(apart, line, bills[rows], INK if side == "below" else BASELINE, label=name)
        averaged, merged = np.mean(own_lines, axis=0), best_line(merge(*sums))
        name = f"averaged lines: weight {averaged[0]:.4f}"
        _draw_line(together, averaged, bills, RIVAL, linestyle="--", label=name)
        _draw_line(together, merged, bills, MODEL, label=f"merged sums: weight {merged[0]:.4f}")
        for axes in (apart, together):
            axes.legend(loc="upper left", frameon=True, edgecolor="none", framealpha=0.9)

    explore(
        figure,
        draw,
        "The tips cut into two chunks. The average of their lines misses; the merged line fits.",
        cut=Slider("cut at a bill of $", 10, 40, 1, 30),
    )


def settling(own: ArrayLike, merged: ArrayLike, truth: float, title: str) -> Figure:
    """Draw the weight of each million-row chunk, and of all the chunks so far, each shape (m,)."""
    figure, (axes,) = panels()
    own, merged = np.asarray(own), np.asarray(merged)
    millions = np.arange(1, len(own) + 1)
    axes.scatter(millions, own, color=RIVAL, alpha=0.7, linewidths=0, label="one chunk alone")
    axes.plot(millions, merged, color=MODEL, label="all the chunks so far")
    axes.plot([0, len(own)], [truth, truth], "--", color=BEST, linewidth=1.2, label="the truth")
    axes.set(title=title, xlabel="Rows read (millions)", ylabel="Weight ($ of tip for each $1)")
    axes.annotate(
        f"{merged[-1]:.5f}",
        (millions[-1], merged[-1]),
        xytext=(6, -4),
        textcoords="offset points",
        color=MODEL,
    )
    axes.set_xlim(0, 1.12 * len(own))
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def digits_kept(
    offsets: ArrayLike, weights: Mapping[str, ArrayLike], truth: float, title: str
) -> Figure:
    """Draw how many digits of `truth` two methods get right, given one weight an offset."""
    figure, (axes,) = panels()
    for (name, found), color in zip(weights.items(), (RIVAL, MODEL), strict=True):
        error = np.nan_to_num(np.abs(np.asarray(found) / truth - 1), nan=1)
        axes.plot(offsets, -np.log10(np.clip(error, 1e-16, 1)), "o-", color=color, label=name)
    first = np.asarray(axes.lines[0].get_xydata())
    if len(lost := first[first[:, 1] < 1]):
        label(axes, "not one digit is right", lost[0], (-75, 5), INK)
    axes.set(xscale="log", ylim=(-0.5, 17), yticks=range(0, 17, 4), title=title)
    axes.set(xlabel="Offset added to every bill ($)", ylabel="Correct digits in the weight")
    axes.set_xticks([1, 1e3, 1e6, 1e9], ["1", "a thousand", "a million", "a billion"])
    axes.minorticks_off()
    axes.legend(loc="lower left")
    return figure
