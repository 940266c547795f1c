import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from pytest import approx

import course_utils as cu
from course_utils.plots import multivariate

ADS = cu.load("advertising")
X, Y = np.array([1.0, 2, 3, 10]), np.array([5.0, 1, 2, 8])


def texts(axes):
    return [text.get_text() for text in axes.texts]


def dots(axes, layer):
    return axes.collections[layer].get_offsets().tolist()


def test_the_pair_plot_gets_units():
    with plt.rc_context({"figure.constrained_layout.use": False}):
        grid = sns.pairplot(ADS.head(10), corner=True)
    plt.close(multivariate.label_pairs(grid, "Title"))
    assert grid.axes[3, 0].get_xlabel() == "TV\n($1,000s)"
    assert grid.axes[3, 0].get_ylabel() == "Sales\n(1,000s of units)"


def test_the_product_diagram_writes_every_number_and_shape():
    matrix, weights = np.array([[1, 2], [3, 4], [5, 6]]), np.array([10, 100])
    shown = texts(multivariate.product_diagram(matrix, weights, matrix @ weights, "Title").axes[0])
    assert [int(text) for text in shown if text.isdigit()] == [*range(1, 7), 10, 100, 210, 430, 650]
    assert [text.split("shape ")[1] for text in shown if "shape" in text] == [
        "(3, 2)",
        "(2,)",
        "(3,)",
    ]
    assert shown[-1] == "First row: 1 × 10 + 2 × 100 = 210"


def test_quadrants_sort_and_count_the_markets():
    axes = multivariate.quadrants(X, Y, "Title").axes[0]
    assert dots(axes, 0) == [[2, 1], [3, 2], [10, 8]]
    assert dots(axes, 1) == [[1, 5]]
    assert [int(text.split()[0]) for text in texts(axes)] == [1, 2, 1, 0]


@pytest.mark.parametrize("correlation", [-1, -0.5, 0, 0.35, 1])
def test_the_explorer_lends_newspaper_a_weight_that_it_does_not_have(correlation, monkeypatch):
    captured = []
    monkeypatch.setattr(multivariate, "explore", lambda *parts, **_: captured.extend(parts))
    multivariate.explore_borrowed_credit(lambda x, y: np.polyfit(x, y, 1))
    figure, draw, _ = captured
    draw(correlation)

    (newspaper, radio), (_, sales) = (np.transpose(dots(axes, 0)) for axes in figure.axes)
    assert np.corrcoef(newspaper, radio)[0, 1] == approx(correlation)
    assert sales == approx(multivariate.simulated_markets(0)[2])
    run, rise = np.diff(figure.axes[1].lines[0].get_xydata(), axis=0)[0]
    assert rise / run == approx(0.2 * correlation)
    for axes in figure.axes:
        assert all(axes.viewLim.contains(*dot) for dot in dots(axes, 0))


def test_each_group_has_its_own_markets_and_line():
    groups, lines = {"low": X < 3, "high": X >= 3}, {"low": (1, 0), "high": (2, 1)}
    high = multivariate.lines_in_groups(X, Y, groups, lines, (0, 4), "Title").axes[1]
    assert dots(high, 1) == [[3, 2], [10, 8]]
    assert [line.get_ydata().tolist() for line in high.lines] == [[7, 21], [4, 4]]


def test_misses_are_bars_between_lines_at_the_rmse():
    second = multivariate.compare_misses({"a": X, "b": -Y}, [1, 2], "Title").axes[1]
    assert [bar[1, 1] for bar in second.collections[0].get_segments()] == (-Y).tolist()
    assert [line.get_ydata()[0] for line in second.lines] == [2, -2]


def test_held_out_rows_are_drawn_apart_from_training_rows():
    axes = multivariate.predicted_against_actual({"a": X}, Y, [0, 3], [1, 2], "Title").axes[0]
    assert (dots(axes, 0), dots(axes, 1)) == ([[5, 1], [8, 10]], [[1, 2], [2, 3]])


def test_errors_become_decimal_places():
    errors = pd.DataFrame({"good": [0, 1e-12, 1e-9], "bad": [1e-6, 0.01, 50]})
    good, bad = multivariate.correct_digits([1, 0.1, 0.01], errors, "Title").axes[0].lines
    assert good.get_ydata() == approx([16, 12, 9])
    assert bad.get_ydata() == approx([6, 2, 0])
