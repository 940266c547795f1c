import numpy as np
import pandas as pd
import pytest

import course_utils as cu
from course_utils.plots import assumptions

CLOUDS = {"one": (np.array([0, 1, 2]), np.array([5, 3, 4])), "two": ([4, 6], [1, 2])}
LINES = {"one": (2, 1), "two": (-1, 3)}


@pytest.fixture
def explored(monkeypatch):
    """Catch an explorer's axes and its draw function, in place of showing it."""
    caught = []
    monkeypatch.setattr(
        assumptions, "explore", lambda figure, draw, *_, **__: caught.extend([*figure.axes, draw])
    )
    return caught


def test_each_panel_has_its_own_points_and_line():
    figure = assumptions.side_by_side(CLOUDS, "title", ("x", "y"), LINES)
    for axes, name in zip(figure.axes, CLOUDS, strict=True):
        assert np.array_equal(axes.collections[0].get_offsets().T, CLOUDS[name])
        x, y = axes.lines[0].get_data()
        assert np.allclose(y, np.polyval(LINES[name], x))


def test_a_groups_line_spans_its_own_points_and_the_overall_line_spans_them_all():
    (axes,) = assumptions.lines_by_group(CLOUDS, LINES, "title", ("x", "y"), (1, 0)).axes
    drawn = [line.get_xydata().tolist() for line in axes.lines]
    assert drawn == [[[0, 1], [2, 5]], [[4, -1], [6, -3]], [[0, 0], [6, 6]]]


def test_steps_are_measured_from_the_first_category():
    heights = pd.Series({"a": 10, "b": 4})
    figure = assumptions.category_steps(pd.Series([9, 11, 4]), pd.Series(list("aab")), heights, "")
    assert [text.get_text() for text in figure.axes[0].texts] == ["bias\n10 g", "step\n-6 g"]


def test_the_largest_distances_are_labelled():
    (axes,) = assumptions.influence(pd.Series({1: 0.1, 2: 0.9, 3: 0.4}), "title").axes
    assert [(t.get_text(), t.xy) for t in axes.texts] == [
        ("market 2", (2, 0.9)),
        ("market 3", (3, 0.4)),
    ]


def test_a_cloud_has_a_dot_for_each_rerun():
    weights = np.arange(6).reshape(2, 3)
    (axes,) = assumptions.weight_clouds({"world": weights}, (1, 4), "title").axes
    assert np.array_equal(axes.collections[0].get_offsets(), weights.T)


@pytest.mark.parametrize("radio", [5, 45])
def test_the_slices_are_the_models_predictions_at_that_budget(explored, radio):
    models = {str(k): lambda rows, k=k: rows["TV"] + k * rows["Radio"] for k in range(3)}
    assumptions.explore_shapes(cu.load("advertising"), models)
    axes, draw = explored
    draw(radio)
    for k, line in enumerate(axes.lines[-3:]):
        assert np.allclose(line.get_ydata(), line.get_xdata() + k * radio)


@pytest.mark.parametrize(
    ("across", "off", "tilts"), [(5, -7, 0), (20, 0, 0), (20, 7, 1), (1, 7, -1)]
)
def test_a_row_tilts_the_line_only_when_it_is_both_far_out_and_off_it(explored, across, off, tilts):
    assumptions.explore_one_row(lambda x, y: np.polyfit(x, y, 1))
    axes, draw = explored
    draw(across, off)
    before, after = (np.diff(axes.lines[i].get_ydata()).item() for i in (0, -1))
    assert np.sign(round(after - before, 6)) == tilts
