import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_utils import plots
from course_utils.plots import descent, explorer, lines, output

X, Y = np.array([10.0, 20.0, 40.0]), np.array([12.0, 11.0, 19.0])


def cost(x, y, weight, bias):
    return np.mean((weight * x + bias - y) ** 2) / 2


def bowl(weight, bias):
    return cost(X, Y, weight, bias)


@pytest.fixture
def explored(monkeypatch):
    """Catch an explorer's figure and its drawing function, in place of showing them."""
    caught = []
    for module in (lines, descent):
        monkeypatch.setattr(module, "explore", lambda *args, **_: caught.extend(args[:2]))
    return caught


def test_lines_span_the_data():
    (axes,) = lines.compare_lines(X, Y, {"rule": (0.5, 1)}, "title").axes
    assert_allclose(axes.collections[0].get_offsets(), np.column_stack([X, Y]))
    assert_allclose(axes.lines[0].get_xydata(), [[10, 6], [40, 21]])


def test_a_squares_side_is_its_residual(explored):
    lines.explore_line(X, Y, cost)
    figure, draw = explored
    draw(weight=0.5, bias=4)
    square = figure.axes[0].collections[-1].get_paths()[0].vertices[:4]
    assert_allclose(square, [[10, 12], [10, 9], [13, 9], [13, 12]])
    assert figure.axes[0].get_title("left").endswith(f"{43 / 6:.2f}")


def test_a_slice_shows_the_curve_and_the_steps():
    curve, steps = descent.cost_slice(X, Y, [(40, 19), (20, 11)], "title").axes[0].lines
    assert_allclose(curve.get_xydata(), np.column_stack([X, Y]))
    assert_allclose(steps.get_xydata(), [(40, 19), (20, 11)])


@pytest.mark.parametrize(("log", "first"), [("", 0), ("xy", 1)])
def test_cost_curves_count_steps_from_the_start(log, first):
    curve, floor = descent.cost_curves({"run": Y}, "title", floor=9, log=log).axes[0].lines
    assert_allclose(curve.get_xydata(), list(enumerate(Y))[first:])
    assert_allclose(floor.get_ydata(), 9)


def test_contours_join_equal_costs():
    (axes,) = descent.radio_map(bowl, [(0, 0), (0.3, 2)], "title").axes
    rings = axes.collections[0]
    for level, ring in zip(rings.levels, rings.get_paths(), strict=True):
        assert_allclose(
            [bowl(*p) for line in ring.to_polygons(closed_only=False) for p in line], level, 0.02
        )
    assert_allclose(axes.lines[0].get_xydata(), [(0, 0), (0.3, 2)])


def test_a_replay_shows_one_step_in_both_panels(explored):
    descent.explore_training(X, Y, bowl, [(0, 0), (0.3, 2), (0.2, 5)])
    figure, draw = explored
    draw(step=1)
    assert_allclose(figure.axes[0].lines[-1].get_xydata(), [(0, 0), (0.3, 2)])
    assert_allclose(figure.axes[1].lines[-1].get_xydata(), [(0, 2), (50, 17)])


def test_a_slider_replaces_what_was_drawn_and_keeps_the_backdrop(monkeypatch):
    shown, slider = [], plots.Slider("height", 0, 5, 1, 2)
    handle = slider.widget()
    monkeypatch.setattr(plots.Slider, "widget", lambda _: handle)
    monkeypatch.setattr(output, "display", lambda bundle, **_: shown.append(bundle))
    figure, (axes,) = plots.style.panels()
    axes.axhline(9)
    explorer.explore(figure, lambda height: axes.axhline(height), "<b>alt</b>", height=slider)
    handle.value = 4
    assert [line.get_ydata()[0] for line in axes.lines] == [9, 4]
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} <= set(shown[0])
    assert "&lt;b&gt;alt" in shown[1]["text/html"]
