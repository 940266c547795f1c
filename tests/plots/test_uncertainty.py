import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose

from course_utils import plots
from course_utils.plots import uncertainty

X, Y = np.array([10.0, 20.0, 40.0]), np.array([12.0, 11.0, 19.0])


@pytest.fixture
def explored(monkeypatch):
    """Catch an explorer's axes, drawing function and sliders, in place of showing them."""
    caught = []

    def catch(figure, draw, alt, **sliders):
        caught.extend([figure.axes[0], draw, sliders])

    monkeypatch.setattr(uncertainty, "explore", catch)
    return caught


def test_the_first_line_goes_with_the_table_and_all_go_in_the_bundle():
    lines = np.array([0.1, 0.3]), np.array([10, 8])
    one, many = uncertainty.many_lines(X, Y, lines, (0.2, 9), "Title").axes
    assert_allclose(one.collections[0].get_offsets(), np.column_stack([X, Y]))
    assert_allclose([line.get_ydata() for line in one.lines], [[9, 19], [10, 15]])
    assert_allclose(many.collections[0].get_segments(), [[(0, 10), (50, 15)], [(0, 8), (50, 23)]])
    assert_allclose(many.lines[0].get_xydata(), [(0, 9), (50, 19)])


@pytest.mark.parametrize("tails", [True, False])
def test_a_histogram_counts_every_value_and_shades_up_to_the_cut(tails):
    values = np.random.default_rng(0).normal(size=5000)
    chosen = (np.abs(values) > 0.7) == tails
    marks = {"mark": (0.7, plots.DATA)}
    (axes,) = uncertainty.histogram(values, "Title", "x", marks, ("chosen", chosen)).axes
    bars, dark = (patch.get_data() for patch in axes.patches)
    assert_allclose(bars.values, np.histogram(values, bars.edges)[0])
    assert bars.values.sum() == 5000
    area = dark.values @ np.diff(dark.edges) / np.diff(bars.edges)[0]
    assert area == pytest.approx(chosen.sum(), rel=0.01)
    middles = (dark.edges[:-1] + dark.edges[1:])[dark.values > 0] / 2
    assert ((np.abs(middles) > 0.7) == tails).all()
    assert_allclose(axes.lines[0].get_xdata(), 0.7)


def test_the_ladder_marks_and_counts_misses_on_both_sides():
    (axes,) = uncertainty.interval_ladder(np.array([0, 3, -2]), np.array([2, 4, 0]), 1).axes
    holding, missing = axes.collections
    assert_allclose(holding.get_segments(), [[(1, 0), (1, 2)]])
    assert_allclose(missing.get_segments(), [[(2, 3), (2, 4)], [(3, -2), (3, 0)]])
    assert to_hex(missing.get_color()[0]) == plots.MISS.lower()
    assert axes.get_title("left").startswith("1 of these 3 ")


def test_each_channel_has_its_interval_beside_its_name():
    columns = {"estimate": [46, -1], "lower": [43, -12.6], "upper": [48.6, 10.6]}
    table = pd.DataFrame(columns, index=["TV", "Newspaper"])
    (axes,) = uncertainty.channel_intervals(table, "Title").axes
    drawn = [line.get_xydata().tolist() for line in axes.lines[1:]]
    assert drawn == [[[43, 0], [48.6, 0]], [[46, 0]], [[-12.6, 1], [10.6, 1]], [[-1, 1]]]
    assert [name.get_text() for name in axes.get_yticklabels()] == ["TV", "Newspaper"]
    assert [text.get_text() for text in axes.texts] == ["43 to 49", "−13 to 11"]


def test_each_band_has_its_own_edges_and_name():
    mean, new = (pd.DataFrame({"estimate": Y, "lower": Y - w, "upper": Y + w}) for w in (1, 5))
    (axes,) = uncertainty.bands(X, Y, X, mean, new, "Title").axes
    for band, width, name in zip(axes.collections, (5, 1), ("new market", "mean"), strict=False):
        corners = {tuple(point) for point in band.get_paths()[0].vertices}
        assert corners == {*zip(X, Y - width, strict=True), *zip(X, Y + width, strict=True)}
        assert band.get_label().endswith(name)
    assert_allclose(axes.lines[0].get_ydata(), Y)


@pytest.mark.parametrize("end", ["low", "high"])
def test_the_wobble_explorer_reports_the_error_of_the_chosen_design(explored, end):
    def simulate(x, noise, reruns):
        return np.random.default_rng(0).normal(0.2 * x + 9, noise, (reruns, len(x)))

    uncertainty.explore_wobble(simulate, lambda x, tables: np.polyfit(x, tables.T, 1))
    axes, draw, sliders = explored
    chosen = {name: getattr(slider, end) for name, slider in sliders.items()}
    draw(**chosen)
    x = axes.collections[1].get_offsets()[:, 0].data
    assert (len(x), np.ptp(x)) == (chosen["markets"], chosen["width"])
    formula = chosen["noise"] / (x.std() * np.sqrt(len(x)))
    assert float(axes.get_title("left").split()[-1]) == pytest.approx(formula, rel=0.08)


def test_the_studies_explorer_greys_those_that_hold_zero(explored):
    lower = np.array([0.1, -0.1, -0.3, -0.05])
    uncertainty.explore_studies(lambda weight, markets: (lower, lower + 0.2))
    axes, draw, _ = explored
    draw(weight=0.1, markets=10)
    studies = axes.collections[0]
    assert_allclose([ends[0, 1] for ends in studies.get_segments()], lower)
    assert [to_hex(color) == plots.BASELINE for color in studies.get_color()] == [0, 1, 0, 1]
    assert "0.10, and 50%" in axes.get_title("left")
