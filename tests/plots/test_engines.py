import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from course_utils.plots import engines

PATH = np.column_stack([np.linspace(0, 0.5, 301), np.linspace(0, 1, 301) ** 2])


def bowl(weight, bias):
    return 0.1 + ((weight - 0.8) ** 2 + bias**2) / 2


def test_the_tape_diagram_shows_values_slopes_and_the_factors_between_them():
    figure = engines.tape_diagram(["w", "r", "j"], [4, 5, 12.5], [15, 5, 1], ["a", "b"], "title")
    texts = figure.axes[0].texts

    def row(height):
        return [t.get_text() for t in texts if t.get_position()[1] == height and t.get_text()]

    assert row(1)[:3] == ["4", "5", "12.5"]
    assert row(0)[:3] == ["15", "5", "1"]
    assert row(0.1) == ["× 3", "× 5"]


def test_the_line_is_one_engines_path_and_the_rings_are_the_others():
    line, rings = engines.overlaid_paths(bowl, PATH, PATH + 1, "title").axes[0].lines
    assert_array_equal(line.get_xydata(), PATH)
    assert_array_equal(rings.get_xydata(), PATH[[0, 1, 2, 3, 100, 200, 300]] + 1)


def test_step_times_are_drawn_in_milliseconds():
    axes = engines.step_times([10, 100], {"a": [0.001, 0.002], "b": [0.5, 1]}, "title").axes[0]
    assert_allclose(axes.lines[0].get_xydata(), [[10, 1], [100, 2]])
    assert_allclose(axes.lines[1].get_xydata(), [[10, 500], [100, 1000]])
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")


def test_each_batch_size_gets_a_panel_with_its_path_and_the_best_line():
    paths = {"few": PATH[:3], "many": PATH}
    figure = engines.batch_paths(bowl, paths, (0.8, 0), "title")
    for axes, (name, path) in zip(figure.axes, paths.items(), strict=True):
        assert_array_equal(axes.lines[0].get_xydata(), [[0.8, 0]])
        assert_array_equal(axes.lines[1].get_xydata(), path)
        assert axes.get_title("left") == f"{name}: {len(path) - 1} steps"


def test_the_explorer_draws_the_run_that_its_sliders_ask_for(monkeypatch):
    shown = []
    monkeypatch.setattr(engines, "explore", lambda *parts, **sliders: shown.extend(parts))
    engines.explore_batches(lambda size, rate: rate * PATH[::size], bowl, (0.8, 0), 47, 5)
    figure, draw, _ = shown
    on_map, on_curve = figure.axes
    for size, rate in [(1, 0.003), (47, 0.3)]:
        draw(batch_size=size, rate=rate)
        path = rate * PATH[::size]
        assert_array_equal(on_map.lines[-1].get_xydata(), path)
        assert_allclose(on_curve.lines[-1].get_ydata(), bowl(*path.T))
        assert_array_equal(on_curve.lines[-1].get_xdata()[[0, -1]], [0, 5])


def test_adam_and_plain_descent_are_drawn_over_the_same_steps():
    adam = 2 * PATH[:200]
    early, whole = engines.adam_against_plain(PATH, adam, (0.2, 9), "title").axes
    for i, path in enumerate([PATH, adam]):
        assert_array_equal(early.lines[i].get_ydata(), path[:61, 0])
        assert_array_equal(whole.lines[i].get_ydata(), path[:200, 1])
    assert (early.lines[2].get_ydata()[0], whole.lines[2].get_ydata()[0]) == (0.2, 9)


def test_the_last_epoch_is_drawn_against_the_best_weight():
    weights, best = engines.last_epoch([1.0, 0.9, 1.1], 0.95, "title").axes[0].lines
    assert_array_equal(weights.get_xydata(), [[0, 1], [1, 0.9], [2, 1.1]])
    assert best.get_ydata()[0] == 0.95
