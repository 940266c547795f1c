import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose

from course_utils import plots
from course_utils.plots import spending

BUDGETS = pd.DataFrame({"TV": [0, 200, 200, 0, 50], "Radio": [0, 0, 40, 40, 20]})
BOUNDS = pd.DataFrame({"estimate": [0.1, 0.02], "lower": [0.05, -0.01], "upper": [0.15, 0.05]})


def texts(axes):
    return [text.get_text().strip() for text in axes.texts]


def test_each_ranking_has_its_own_bars_and_no_negative_zero():
    names = ["TV", "Newspaper"]
    scores = pd.Series([0.75, -0.001], names), pd.Series([45.8, -1.04], names)
    left, right = spending.two_rankings(*scores, "").axes
    assert [bar.get_width() for bar in right.patches] == [45.8, -1.04]
    assert (texts(left), texts(right)) == (["0.75", "0.00"], ["46", "-1"])


def test_leads_are_in_units_and_only_one_that_includes_zero_is_marked():
    (axes,) = spending.leads(BOUNDS, "", truth=-0.1).axes
    intervals, dots, truth = axes.collections
    assert_allclose(intervals.get_segments(), [[[50, 0], [150, 0]], [[-10, 1], [50, 1]]])
    assert_allclose(dots.get_offsets(), [[100, 0], [20, 1]])
    assert_allclose(truth.get_segments()[0][:, 0], -100)
    assert [t.get_position()[1] for t in axes.texts if "can't tell" in t.get_text()] == [1]


def test_the_average_and_the_next_return_are_read_off_the_curve():
    tv = np.arange(201.0)
    (axes,) = spending.next_and_average(tv, 3 + np.sqrt(tv), 100, "").axes
    assert_allclose(axes.lines[1].get_xydata(), [[0, 3], [100, 13]])
    assert texts(axes) == ["average $1,000 so far: 100 units", "next $1,000: 50 units"]


def test_markets_are_sorted_by_their_winner():
    figure = spending.winners(BUDGETS, BUDGETS["TV"] == 0, 4, "")
    assert_allclose(figure.axes[0].collections[0].get_offsets(), [[0, 0], [0, 40]])
    assert figure.axes[0].texts[0].xy == (50, 20)
    assert texts(figure.legends[0]) == ["TV wins in 2 markets", "Radio wins in 3 markets"]


def test_the_band_is_the_hull_and_the_box_is_the_ranges():
    (axes,) = spending.unseen_plan(BUDGETS.drop(2), (190, 35), "").axes
    assert set(map(tuple, axes.patches[0].get_xy())) == {(0, 0), (200, 0), (0, 40)}
    assert [200, 40] in axes.lines[0].get_xydata().tolist()
    assert_allclose(axes.collections[1].get_offsets(), [[190, 35]])


@pytest.mark.parametrize(("total", "best", "peak"), [(40, 20, None), (200, 40, 100)])
def test_the_explorer_marks_the_best_observed_split(monkeypatch, total, best, peak):
    shown = []
    monkeypatch.setattr(spending, "explore", lambda *parts, **_: shown.extend(parts))
    spending.explore_split(BUDGETS, lambda tv, radio: tv * radio, lambda tv, radio: radio < 40.01)
    figure, draw, _ = shown
    draw(total)
    marks = {to_hex(line.get_color()).upper(): line.get_xydata() for line in figure.axes[0].lines}
    assert_allclose(marks[plots.BEST], [[total - best, best]])
    assert (marks[plots.MISS][0, 1] if plots.MISS in marks else None) == peak
    assert ("outside" if peak else "inside") in figure.axes[1].get_title("left")


def test_each_weekly_column_has_a_panel():
    weeks = BUDGETS.assign(Sales=[1, 2, 3, 4, 5])
    drawn = [axes.lines[0].get_ydata() for axes in spending.seasons(weeks, "").axes]
    assert_allclose(drawn, weeks[["Sales", "Radio", "TV"]].T)


def test_carry_over_sets_each_weight_beside_the_truth():
    (axes,) = spending.carry_over(BOUNDS, [0.09, 0], "").axes
    assert_allclose([bar.get_height() for bar in axes.patches], [100, 20])
    assert_allclose(axes.collections[0].get_segments()[1], [[1, -10], [1, 50]])
    assert_allclose(axes.lines[0].get_ydata(), [90, 0])
