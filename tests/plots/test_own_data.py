from numpy.testing import assert_allclose

import course_utils as cu
from course_utils.plots import own_data

ADS = cu.load("advertising")
FIT = cu.regress("Sales ~ .", ADS)


def test_the_histogram_counts_every_row_and_names_the_ends():
    (axes,) = own_data.histogram(ADS["Sales"]).axes
    assert sum(bar.get_height() for bar in axes.patches) == 200
    assert [text.get_text() for text in axes.texts] == ["row 131: 1.6", "row 176: 27"]


def test_each_panel_draws_its_own_column():
    figure = own_data.against_each(ADS[["TV", "Radio"]], ADS["Sales"])
    for axes, name in zip(figure.axes, ["TV", "Radio"], strict=True):
        assert_allclose(axes.collections[0].get_offsets(), ADS[[name, "Sales"]])


def test_effects_are_drawn_apart_when_their_direction_is_unclear():
    told = cu.explain(FIT, ADS)
    clear, unclear = own_data.effects(told).axes[0].collections
    ends = [segment[:, 0] for segment in clear.get_segments() + unclear.get_segments()]
    assert len(unclear.get_segments()) == 1
    assert_allclose(ends, told.table[["lower", "upper"]])


def test_a_flagged_prediction_is_drawn_apart():
    cases = cu.what_if(FIT, ADS, [{"TV": 900}, {"TV": 90}])
    within, beyond = own_data.predictions(cases, "Sales").axes[0].lines
    assert_allclose(within.get_xdata(), cases["estimate"].iloc[[0, 2]])
    assert_allclose(beyond.get_xdata(), cases["estimate"].iloc[[1]])


def test_held_out_predictions_are_drawn_beside_the_baselines():
    test = cu.held_out(FIT, ADS)
    figure = own_data.held_out_misses(test)
    for axes, name in zip(figure.axes, ["the fit", "guessing the mean"], strict=True):
        assert_allclose(axes.collections[0].get_offsets(), test.rows[["actual", name]])
