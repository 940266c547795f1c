import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from course_utils.plots import style, validation

X = np.array([0.0, 100.0, 300.0])
TRUTH, POINTS = (X, np.array([4.0, 16.0, 20.0])), (X[:2], np.array([5.0, 15.0]))


def test_each_panel_has_the_truth_the_points_and_its_own_curves():
    curves = {"one": np.array([1, 2, 3]), "two": np.array([[4, 5, 6], [7, 8, 9]])}
    one, two = validation.fitted_curves(TRUTH, curves, "", POINTS).axes
    assert_allclose([line.get_ydata() for line in one.lines], [TRUTH[1], curves["one"]])
    assert_allclose([line.get_ydata() for line in two.lines], [TRUTH[1], *curves["two"]])
    assert_allclose(two.lines[-1].get_xdata(), X)
    assert_allclose(two.collections[0].get_offsets(), np.column_stack(POINTS))
    assert two.get_title("left") == "two"


@pytest.mark.parametrize(
    ("degree", "title"), [(1, "training 3.00, new 2.50"), (3, "training 0.50, new 9.00")]
)
def test_the_explorer_draws_the_chosen_degree_at_both_ends(monkeypatch, degree, title):
    curves = {d: X / 100 * d for d in (1, 2, 3)}
    scores = pd.DataFrame({"training": [3, 1, 0.5], "new": [2.5, 1.6, 9]}, index=[1, 2, 3])
    caught = []
    monkeypatch.setattr(validation, "explore", lambda *a, degree: caught.extend([*a[:2], degree]))
    validation.explore_degree(TRUTH, curves, scores, POINTS, noise=1.5)
    figure, draw, slider = caught
    draw(degree=degree)
    left, right = figure.axes
    training, new, noise, marker = right.lines
    assert (slider.low, slider.high) == (1, 3)
    assert_allclose(left.lines[-1].get_ydata(), curves[degree])
    assert_allclose(training.get_xydata(), [[1, 3], [2, 1], [3, 0.5]])
    assert_allclose(new.get_ydata(), scores["new"])
    assert_allclose(noise.get_ydata(), 1.5)
    assert_allclose(marker.get_xydata(), [[degree, score] for score in scores.loc[degree]])
    assert right.get_title("left").endswith(title)


def test_each_round_marks_its_own_fold():
    (axes,) = validation.fold_diagram(np.array([1, 0, 1, 2]), "").axes
    assert axes.collections[0].get_array().tolist() == [[0, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 1]]


def test_histograms_share_their_bins_and_count_every_shuffle():
    scores = {"wide": np.array([1.0, 2.0, 4.0]), "narrow": np.array([2.01, 2.02])}
    (axes,) = validation.score_spreads(scores, "").axes
    wide, narrow = axes.containers
    assert [bar.get_x() for bar in wide] == [bar.get_x() for bar in narrow]
    assert (wide.datavalues.sum(), narrow.datavalues.max()) == (3, 2)
    assert axes.get_legend().texts[0].get_text() == "wide: 1.00 to 4.00"


def test_each_strip_holds_its_models_misses():
    misses = {"a": np.array([-2.0, 3.0]), "b": np.array([0.5, -0.1])}
    (axes,) = validation.miss_strips(misses, "").axes
    for place, (dots, values) in enumerate(zip(axes.collections, misses.values(), strict=True)):
        assert_allclose(dots.get_offsets()[:, 0], values)
        assert_allclose(dots.get_offsets()[:, 1], place, atol=0.3)
    assert [tick.get_text() for tick in axes.get_yticklabels()] == ["a", "b"]


def test_predictions_go_up_and_actual_sales_across():
    predictions = {"leaky": np.array([6, 19]), "honest": np.array([12, 11])}
    _, honest = validation.predicted_against_actual(predictions, np.array([5, 20]), "").axes
    assert_allclose(honest.collections[0].get_offsets(), [[5, 12], [20, 11]])
    assert_allclose(honest.lines[0].get_xydata(), [[5, 5], [20, 20]])


def test_only_held_out_weeks_are_joined_to_the_curve():
    weeks, sales, curve = np.array([1, 2, 3]), np.array([10, 12, 11]), np.array([10, 12, 18])
    (axes,) = validation.held_out_weeks((weeks, sales), {"latest": (weeks > 2, curve)}, "").axes
    training, held, misses = axes.collections
    assert_allclose(training.get_offsets(), [[1, 10], [2, 12]])
    assert_allclose(held.get_offsets(), [[3, 11]])
    assert_allclose(misses.get_segments(), [[[3, 11], [3, 18]]])
    assert_allclose(axes.lines[0].get_ydata(), curve)


def test_paths_name_the_channels_and_mark_the_chosen_penalty():
    paths = pd.DataFrame({"TV": [4.0, 3.0], "junk": [0.5, 0.0]}, index=[0.01, 1])
    (axes,) = validation.weight_paths(paths, 0.2, "").axes
    tv, junk, chosen = axes.lines
    assert_allclose(tv.get_xydata(), [[0.01, 4], [1, 3]])
    assert_allclose(junk.get_ydata(), [0.5, 0])
    assert (tv.get_color(), junk.get_color()) == (style.CHANNELS["TV"], style.BASELINE)
    assert_allclose(chosen.get_xdata(), 0.2)
    assert [text.get_text() for text in axes.texts] == ["TV", "chosen by cross-validation"]
