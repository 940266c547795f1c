import numpy as np
import pytest
from pytest import approx

import course_utils as cu
from course_utils.exercises.lesson_04 import best_line, merge, summarise
from course_utils.plots import scale

TIPS = cu.load("tips")
BILLS, PAID = TIPS["total_bill"].to_numpy(), TIPS["tip"].to_numpy()


def line_of(drawn):
    return np.polyfit(*drawn.get_data(), 1)


def test_tip_line_draws_the_rows_both_lines_and_the_prediction():
    (axes,) = scale.tip_line((BILLS, PAID), (0.2, 1), 30, "Title", rule=(0.1, 0)).axes
    fitted, rule, prediction = axes.lines
    assert np.array_equal(axes.collections[0].get_offsets(), np.column_stack([BILLS, PAID]))
    assert line_of(fitted) == approx([0.2, 1])
    assert line_of(rule) == approx([0.1, 0])
    assert prediction.get_xydata().tolist() == [[30, 7]]
    assert axes.texts[0].get_text() == "a $30 bill predicts $7.00"


def test_race_draws_milliseconds_and_lists_the_slowest_first():
    seconds = dict(zip("abcde", [[1, 3], [2, 5], [3, 4], [0.5, 1], [0.1, 2]], strict=True))
    (axes,) = scale.race([10, 100], seconds, "Title").axes
    for line in axes.lines:
        assert list(line.get_xdata()) == [10, 100]
        assert line.get_ydata() / 1000 == approx(seconds[line.get_label()])
    assert [text.get_text() for text in axes.get_legend().get_texts()] == list("bcaed")
    assert axes.get_xscale() == axes.get_yscale() == "log"


@pytest.mark.parametrize("position", ["low", "value", "high"])
def test_the_cut_moves_the_averaged_line_and_not_the_merged_one(monkeypatch, position):
    shown = []
    monkeypatch.setattr(scale, "explore", lambda *parts, cut: shown.extend([*parts, cut]))
    scale.explore_split(BILLS, PAID, summarise, merge, best_line)
    figure, draw, _, slider = shown
    cut = getattr(slider, position)
    draw(cut=cut)

    (marker, below, above), (averaged, merged) = (axes.lines for axes in figure.axes)
    own = [np.polyfit(BILLS[rows], PAID[rows], 1) for rows in (cut > BILLS, cut <= BILLS)]
    assert marker.get_xdata()[0] == cut
    assert np.array([line_of(below), line_of(above)]) == approx(np.array(own))
    assert line_of(averaged) == approx(np.mean(own, axis=0))
    assert line_of(merged) == approx(np.polyfit(BILLS, PAID, 1))


def test_settling_draws_each_chunk_the_running_weight_and_the_truth():
    (axes,) = scale.settling([0.3, 0.1, 0.2], [0.3, 0.2, 0.21], 0.25, "Title").axes
    merged, truth = axes.lines
    assert axes.collections[0].get_offsets().tolist() == [[1, 0.3], [2, 0.1], [3, 0.2]]
    assert merged.get_xydata().tolist() == [[1, 0.3], [2, 0.2], [3, 0.21]]
    assert set(truth.get_ydata()) == {0.25}
    assert axes.texts[0].get_text() == "0.21000"


def test_digits_kept_counts_digits_and_gives_none_for_nonsense():
    weights = {"plain": [2.002, np.nan, np.inf], "centred": [2, 2.00002, 1.98]}
    (axes,) = scale.digits_kept([1, 10, 100], weights, 2, "Title").axes
    assert axes.lines[0].get_ydata() == approx([3, 0, 0])
    assert axes.lines[1].get_ydata() == approx([16, 5, 2])
    assert tuple(axes.texts[0].xy) == (10, 0)
