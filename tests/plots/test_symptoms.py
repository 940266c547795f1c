import numpy as np
import pandas as pd
import pytest
from pytest import approx

from course_utils.plots import symptoms
from course_utils.plots.output import to_png

LABELS = ("x", "y")


def dots(axes, which=0):
    return axes.collections[which].get_offsets().tolist()


def texts(axes):
    return [text.get_text() for text in axes.texts]


def test_forecast_draws_the_costs_the_years_and_the_forecast():
    left, right = symptoms.forecast([9, 4, 3.5], [2020, 2021], [5, 6], (2023, 8), "Title").axes
    assert left.lines[0].get_ydata().tolist() == [9, 4, 3.5]
    assert (dots(right), dots(right, 1)) == ([[2020, 5], [2021, 6]], [[2023, 8]])
    assert texts(left) + texts(right) == ["stops at 3.5", "forecast: 8"]


def test_against_actual_puts_actual_across_and_shares_one_diagonal():
    groups = {"a": ([1, 2], [3, 4]), "b": (pd.Series([5]), np.array([9]))}
    left, right = symptoms.against_actual(groups, "mass", "Title").axes
    assert (dots(left), dots(right)) == ([[1, 3], [2, 4]], [[5, 9]])
    for axes in (left, right):
        assert axes.lines[0].get_xydata().tolist() == [[1, 1], [9, 9]]


def test_misses_puts_too_high_above_zero():
    (axes,) = symptoms.misses([1, 2], [0.5, -3], LABELS, "Title").axes
    assert dots(axes) == [[1, 0.5], [2, -3]]
    assert max(axes.texts, key=lambda text: text.get_position()[1]).get_text().endswith("high")


def test_spending_keeps_each_sign():
    (axes,) = symptoms.spending(["a", "b"], pd.Series([3.6, -1.07], ["p", "q"]), "Title").axes
    assert [bar.get_width() for bar in axes.patches] == approx([3.6, -1.07])
    assert texts(axes) == ["$3.60", "−$1.07"]


def test_curve_joins_fitted_values_from_left_to_right():
    (axes,) = symptoms.curve([3, 1, 2], [30, 10, 20], [33, 11, 22], LABELS, "Title").axes
    assert dots(axes) == [[3, 30], [1, 10], [2, 20]]
    assert axes.lines[0].get_xydata().tolist() == [[1, 11], [2, 22], [3, 33]]


def test_disagreement_is_in_percent_of_each_weight():
    (axes,) = symptoms.disagreement(["a", "b"], [[95, -2], [100, -2], [101, -2.2]], "Title").axes
    assert axes.lines[0].get_xdata() == approx([-5, 0, 1])
    assert axes.lines[1].get_xdata() == approx([0, 0, 10])
    assert axes.get_xlim()[1] > 10


def test_disagreement_does_not_magnify_a_sound_solvers_rounding():
    (axes,) = symptoms.disagreement(["a"], [[1], [1 + 1e-10]], "Title").axes
    assert axes.get_xlim() == (-1, 1)


def test_correct_digits_runs_from_none_to_sixteen():
    errors = pd.DataFrame({"easy": [0, 1e-6], "hard": [1e-2, 40]}, index=["a", "b"])
    left, right = symptoms.correct_digits(errors, "Title").axes
    assert [bar.get_width() for bar in (*left.patches, *right.patches)] == approx([16, 6, 2, 0])
    assert texts(right) == ["2", "0"]


@pytest.mark.parametrize(("costs", "value"), [([], 180), ([5, np.inf, np.nan], np.nan)])
def test_a_forecast_from_a_solver_or_an_explosion_still_draws(costs, value):
    figure = symptoms.forecast(costs, [2020, 2021], [5, 6], (2023, value), "Title")
    assert to_png(figure).startswith(b"\x89PNG")
    assert dots(figure.axes[1]) == [[2020, 5], [2021, 6]]
