"""The plots behind a Diagnosis, for any table."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from course_utils.analysis.diagnosis import Diagnosis, Finding, name_rows
from course_utils.analysis.evidence import is_category
from course_utils.plots.any_table import as_plain_text, short, thinned
from course_utils.plots.style import BASELINE, DATA, INK, MISS, MODEL, RIVAL, SKY, label
from course_utils.text import in_words

MOST_FLAGGED, MOST_LABELS, MOST_IN_ORDER, MOST_BARS = 200, 3, 300, 12
RESIDUAL = "Residual (prediction − actual)"


def overview(diagnosis: Diagnosis) -> Figure:
    """Draw the shape, the noise, the unusual rows, the row order and any collinearity.

    >>> import course_utils as cu
    >>> ads = cu.load("advertising")
    >>> len(overview(cu.diagnose(cu.regress("Sales ~ TV", ads), ads)).axes)
    4
    """
    if not diagnosis.checked:
        return _exact(diagnosis)
    collinear = _found(diagnosis, "collinearity")
    layout = "AB;CD;EE" if collinear else "AB;CD"
    figure = Figure(figsize=(9, 9.4 if collinear else 7), layout="constrained")
    axes = figure.subplot_mosaic(layout, height_ratios=[3, 3, 2][: 3 if collinear else 2])
    shown = thinned(len(diagnosis.measures))
    _shape(axes["A"], diagnosis, shown)
    _spread(axes["B"], diagnosis, shown)
    _unusual_rows(axes["C"], diagnosis, shown)
    _order(axes["D"], diagnosis)
    if collinear:
        _inflation(axes["E"], diagnosis, collinear)
    if len(shown) < len(diagnosis.measures):
        count = f"The dots are {len(shown):,} of the {len(diagnosis.measures):,} rows."
        figure.supxlabel(count, fontsize="medium", color=BASELINE)
    return as_plain_text(figure)


def _exact(diagnosis: Diagnosis) -> Figure:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    rows = diagnosis.measures.iloc[thinned(len(diagnosis.measures))]
    axes.scatter(rows["prediction"], rows["prediction"] - rows["residual"], color=DATA)
    target = short(diagnosis.target)
    axes.set(xlabel=f"Predicted {target}", ylabel=target)
    axes.set_title("The fit passes through every row: there are no misses to check")
    return as_plain_text(figure)


def _shape(axes: Axes, diagnosis: Diagnosis, shown: np.ndarray) -> None:
    found = _found(diagnosis, "bend", "interaction")
    columns = list(found[0].columns) if found else []
    columns.sort(key=lambda name: is_category(diagnosis.variables[name]))
    x, residuals = _across(axes, diagnosis, columns), diagnosis.measures["residual"].to_numpy()
    axes.axhline(0, color=BASELINE, linewidth=1)
    axes.set_ylabel(RESIDUAL)
    if len(columns) == 2:
        groups = _groups(diagnosis.variables[columns[1]])
        for (name, chosen), color in zip(groups, (DATA, RIVAL, SKY, INK), strict=False):
            dots = shown[chosen[shown]]
            axes.scatter(x[dots], residuals[dots], s=12, color=color, alpha=0.4)
            axes.plot(*_averages(x[chosen], residuals[chosen]), color=color, label=name)
        axes.legend(fontsize="small", frameon=True)
        _title(axes, f"The trend along {short(columns[0])} depends on {short(columns[1])}")
        return
    axes.scatter(x[shown], residuals[shown], s=12, color=DATA, alpha=0.4)
    axes.plot(*_averages(x, residuals), color=MODEL, label="local average")
    axes.legend(fontsize="small", frameon=True)
    along = f" along {short(columns[0])}" if columns else ""
    _title(axes, f"The residuals bend{along}" if found else "No bend was found")


def _spread(axes: Axes, diagnosis: Diagnosis, shown: np.ndarray) -> None:
    found = _found(diagnosis, "spread")
    columns = list(found[0].columns) if found else []
    x, sizes = _across(axes, diagnosis, columns), diagnosis.measures["residual"].abs().to_numpy()
    axes.scatter(x[shown], sizes[shown], s=12, color=DATA, alpha=0.4)
    axes.plot(*_averages(x, sizes), color=MODEL, label="local average")
    axes.legend(fontsize="small", frameon=True)
    axes.set_ylabel("Size of the miss")
    driver = short(columns[0]) if columns else "the prediction"
    _title(axes, f"The noise changes with {driver}" if found else "No uneven noise was found")


def _unusual_rows(axes: Axes, diagnosis: Diagnosis, shown: np.ndarray) -> None:
    measures = diagnosis.measures
    x, y = measures["leverage"].to_numpy(), measures["residual"].to_numpy()
    axes.axhline(0, color=BASELINE, linewidth=1)
    axes.scatter(x[shown], y[shown], s=12, color=DATA, alpha=0.4)
    axes.set(xlabel="Leverage (how unusual the row's features are)", ylabel=RESIDUAL)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.margins(0.08)
    labels = [row for f in _found(diagnosis, "influential", "outlier") for row in f.rows]
    if not labels:
        _title(axes, "No row stands out")
        return
    places = [_place(measures, row) for row in labels[:MOST_FLAGGED]]
    axes.scatter(x[places], y[places], s=36, color=MISS, edgecolor=INK, zorder=3)
    # Labels fan out from the top down, so that those of neighbouring dots stay apart.
    named = sorted(range(min(len(labels), MOST_LABELS)), key=lambda i: -y[places[i]])
    for rank, i in enumerate(named):
        point = (x[places[i]], y[places[i]])
        side = -1 if point[0] > np.mean(axes.get_xlim()) else 1
        rise = -13 * rank if point[1] > 0 else 13 * (len(named) - 1 - rank)
        label(axes, f"row {short(in_words([labels[i]]))}", point, (22 * side, rise))
    rows = name_rows(labels) if len(labels) <= MOST_LABELS else f"{len(labels):,} rows"
    _title(axes, f"{rows} {'stands' if len(labels) == 1 else 'stand'} out")


def _place(measures: pd.DataFrame, row: object) -> int:
    """Find a row by its label. If several share the label, the one that is missed most is meant."""
    found = measures.index.get_loc(row)
    if isinstance(found, int | np.integer):
        return int(found)
    places = np.arange(len(measures))[found]
    return int(places[np.abs(measures["residual"].to_numpy()[places]).argmax()])


def _order(axes: Axes, diagnosis: Diagnosis) -> None:
    # Thinning would hide what neighbours share, so this panel takes an unbroken stretch.
    residuals = diagnosis.measures["residual"].to_numpy()[:MOST_IN_ORDER]
    axes.axhline(0, color=BASELINE, linewidth=1)
    axes.plot(np.arange(1, len(residuals) + 1), residuals, ".-", color=DATA, linewidth=0.7)
    part = f"The first {MOST_IN_ORDER} rows" if len(residuals) < len(diagnosis.measures) else "Rows"
    axes.set(xlabel=f"{part}, in the table's order", ylabel=RESIDUAL)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    found = _found(diagnosis, "order")
    _title(axes, "Each miss depends on the last" if found else "No finding about the row order")


def _inflation(axes: Axes, diagnosis: Diagnosis, found: list[Finding]) -> None:
    widening = diagnosis.inflation.nlargest(MOST_BARS)[::-1] ** 0.5
    flagged = {name for finding in found for name in finding.columns}
    colors = [MISS if name in flagged else DATA for name in widening.index]
    axes.barh(range(len(widening)), widening, color=colors)
    axes.set_yticks(range(len(widening)), [short(name) for name in widening.index])
    axes.set_xlabel("How many times larger the other columns make its standard error")
    names = in_words([short(name) for name in found[0].columns], most=3)
    axes.set_title(fill(f"{names} nearly repeat each other", 70))


def _across(axes: Axes, diagnosis: Diagnosis, columns: list[str]) -> np.ndarray:
    """Label the horizontal axis with the first column, or the prediction, and return its values."""
    axes.xaxis.set_major_locator(MaxNLocator(5))
    if not columns:
        axes.set_xlabel(f"Predicted {short(diagnosis.target)}")
        return diagnosis.measures["prediction"].to_numpy()
    column = diagnosis.variables[columns[0]]
    axes.set_xlabel(short(columns[0]))
    if not is_category(column):
        return column.to_numpy()
    names = [short(level, 12) for level in column.cat.categories]
    step = -(-len(names) // MOST_BARS)
    axes.set_xticks(range(len(names))[::step], names[::step], rotation=90 * (len(names) > 4))
    return column.cat.codes.to_numpy()


def _groups(column: pd.Series) -> list[tuple[str, np.ndarray]]:
    """Split the rows into a column's commonest categories, or into its low and high values."""
    if is_category(column):
        levels = column.value_counts().index[:4]
        return [(f" {short(level)}", (column == level).to_numpy()) for level in levels]
    middle = column.median() if column.median() < column.max() else column.mean()
    high, name = (column > middle).to_numpy(), short(column.name)
    return [(f"low {name}", ~high), (f"high {name}", high)]


def _averages(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Average x and y within a few bands of x that hold equally many rows."""
    edges = np.unique(x[:: max(1, len(x) // 10_000)])
    if len(edges) > 6:
        edges = np.quantile(x, np.linspace(0, 1, np.clip(len(x) // 20, 3, 12) + 1)[1:-1])
    bands = pd.DataFrame({"x": x, "y": y}).groupby(np.searchsorted(edges, x))
    means = bands.mean()[bands.size() > 1]
    return means["x"].to_numpy(), means["y"].to_numpy()


def _found(diagnosis: Diagnosis, *kinds: str) -> list[Finding]:
    return [finding for finding in diagnosis.findings if finding.kind in kinds]


def _title(axes: Axes, text: str) -> None:
    axes.set_title(fill(text, 38))
