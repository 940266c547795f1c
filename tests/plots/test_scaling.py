import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_utils.plots import output, scaling

SIZE, PRICE = np.array([1000.0, 2000.0, 3000.0]), np.array([200e3, 350e3, 440e3])


def cost(weight, bias):
    return np.mean((weight * SIZE + bias - PRICE) ** 2) / 2


def texts(axes):
    return [text.get_text() for text in axes.texts]


def test_house_lines_start_at_their_biases():
    (axes,) = scaling.house_lines(SIZE, PRICE, "", {"a": (120, 90e3), "b": (160, 400)}).axes
    assert_allclose(axes.collections[0].get_offsets(), np.column_stack([SIZE, PRICE]))
    assert_allclose(axes.lines[0].get_xydata(), [[0, 90e3], [3000, 450e3]])
    assert texts(axes) == ["a: bias $90,000", "b: bias $400"]


@pytest.mark.parametrize(
    ("share", "title"),
    [
        (0.05, "shrinks: factor 0.90"),
        (0.5, "shrinks: factor 0.00"),
        (1.0, "never shrinks: factor -1.00"),
        (1.2, "grows: factor -1.40"),
    ],
)
def test_the_explorer_draws_the_lessons_walk(monkeypatch, share, title):
    def walk(rate):
        return 150 - 150 * (1 - rate * 4e6) ** np.arange(9)

    caught = []
    monkeypatch.setattr(scaling, "explore", lambda *args, **_: caught.extend(args[:2]))
    scaling.explore_rate(walk, cost, best=150, limit=5e-7)
    figure, draw = caught
    draw(share=share)
    valley, by_step = figure.axes
    weights = walk(share * 5e-7)
    assert_allclose(valley.lines[-1].get_xydata(), [(w, cost(w, 0) / 1e9) for w in weights])
    assert_allclose(by_step.lines[-1].get_ydata(), weights - 150)
    assert by_step.get_title("left").endswith(title)


def test_the_two_rulers_line_up():
    figure = scaling.two_rulers(SIZE, 2000, 500, "")
    output.to_png(figure)
    (axes,) = figure.axes
    assert_allclose(axes.collections[0].get_offsets()[:, 0], SIZE)
    assert_allclose(axes.child_axes[0].get_xlim(), (np.array(axes.get_xlim()) - 2000) / 500)
    assert "3,000 square feet\nz = 2.00" in texts(axes)


def test_each_bowl_has_its_own_path():
    raw_path, z_path = np.array([[0, 0], [300, 1], [160, 2]]), np.array([[0, 0], [0.9, 0]])
    raw, z = scaling.bowls(cost, raw_path, lambda w, b: w**2 + b**2, z_path, (120, 90e3)).axes
    assert_allclose(raw.lines[0].get_xydata(), [[120, 90e3]])
    assert_allclose(raw.lines[1].get_xydata(), raw_path)
    assert_allclose(z.lines[0].get_xydata(), z_path)
    assert z.get_aspect() == 1


def test_bedroom_lines_pass_through_the_means_on_one_scale():
    leftover = PRICE - 100 * SIZE
    left, right = scaling.bedroom_views(np.array([2, 3, 4]), PRICE, leftover, (120e3, -5e3)).axes
    assert_allclose(left.lines[0].get_xydata(), [[2, 210e3], [4, 450e3]])
    assert_allclose(right.lines[0].get_xydata(), [[2, 135e3], [4, 125e3]])
    assert_allclose(right.collections[0].get_offsets()[:, 1], leftover)
    assert np.ptp(left.get_ylim()) == np.ptp(right.get_ylim())
    assert texts(right) == ["−$5,000 a bedroom"]


def test_held_out_misses_join_each_house_to_its_prediction():
    held_out = [[2500, 300e3], [1500, 280e3]]
    training = np.column_stack([SIZE, PRICE])
    (axes,) = scaling.held_out_misses(training, held_out, [390e3, 270e3], "").axes
    assert_allclose(axes.collections[1].get_segments()[0], [[2500, 300e3], [2500, 390e3]])
    assert_allclose(axes.lines[0].get_xydata(), [[1500, 270e3], [2500, 390e3]])
    assert texts(axes) == ["worst miss: $90,000"]


def test_each_direction_carries_its_own_steepness():
    directions = np.array([[-0.6, 0.8], [0.8, 0.6]])
    figure = scaling.bowl_directions(lambda a, b: a**2 + b**2, (0, 0), [0.5, 1.5], directions)
    tips = {t.get_text(): t.xy for t in figure.axes[0].texts if "steepness" in t.get_text()}
    assert_allclose(tips["steepness 0.50"], [0.42, -0.56])
    assert_allclose(tips["steepness 1.50"], [0.56, 0.42])


def test_the_sweep_names_each_curve():
    costs = {0.3: [0.5, 0.3, 0.2], 3: [0.5, 1.6, 6]}
    (axes,) = scaling.rate_sweep(costs, "").axes
    assert_allclose([line.get_ydata() for line in axes.lines], list(costs.values()))
    assert texts(axes) == ["0.3", "rate 3 diverges"]
    assert_allclose(axes.texts[0].get_position(), (1.5, 0.25))
