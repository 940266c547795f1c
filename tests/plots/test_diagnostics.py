import numpy as np
import pandas as pd
import pytest

import course_utils as cu
from course_utils.plots.any_table import MOST_DOTS
from course_utils.plots.diagnostics import overview
from course_utils.plots.output import to_png


def draw(formula, rows):
    figure = overview(cu.diagnose(cu.regress(formula, rows), rows))
    to_png(figure)
    return figure.axes


def titles(panels):
    return [axes.get_title("left").replace("\n", " ") for axes in panels]


def test_titles_state_the_findings_and_the_flagged_row_is_labelled_where_it_lies():
    ads = cu.load("advertising")
    panels = draw("Sales ~ TV + Radio", ads)
    assert titles(panels)[0] == "The trend along TV depends on Radio"
    label = panels[2].texts[0]
    residuals = cu.regress("Sales ~ TV + Radio", ads).residuals(ads)
    assert (label.get_text(), label.xy[1]) == ("row 131", pytest.approx(residuals[131]))
    assert np.allclose(panels[3].lines[1].get_ydata(), residuals)


def test_a_sound_fit_draws_its_residuals_against_its_predictions():
    houses = cu.load("portland")
    fit, panels = cu.regress("price ~ size + bedrooms", houses), draw("price ~ .", houses)
    assert all(title.startswith("No ") for title in titles(panels))
    expected = np.column_stack([fit.predict(houses), fit.residuals(houses)])
    assert np.allclose(panels[0].collections[0].get_offsets(), expected)


def test_collinearity_gets_a_panel():
    panels = draw("Employed ~ GNP + Year", cu.load("longley"))
    correlation = cu.load("longley").corr().loc["GNP", "Year"]
    assert titles(panels)[4] == "GNP and Year nearly repeat each other"
    assert panels[4].patches[0].get_width() == pytest.approx((1 - correlation**2) ** -0.5)


def test_a_large_table_is_thinned_but_keeps_its_flagged_row():
    x, noise = np.random.default_rng(0).normal(size=(2, 50_000))
    noise[123] = 90
    rows = pd.DataFrame({"x": x, "y": x + noise}, index=np.arange(50_000) // 2)
    dots, flagged = draw("y ~ x", rows)[2].collections
    assert len(dots.get_offsets()) == MOST_DOTS
    assert flagged.get_offsets()[0, 1] == pytest.approx(-90, abs=0.1)


@pytest.mark.parametrize(
    "formula", ["body_mass_g ~ species + sex", "body_mass_g ~ 1", "bill_depth_mm ~ C(year)"]
)
def test_fits_without_a_measured_feature_are_drawn(formula):
    assert all(titles(draw(formula, cu.load("penguins"))))


def test_an_exact_fit_says_so_and_names_are_not_read_as_maths():
    rows = pd.DataFrame({"x": range(12), r"$\bad$": range(12)})
    figure = overview(cu.diagnose(cu.least_squares(rows["x"], rows[r"$\bad$"]), rows))
    assert "no misses" in titles(figure.axes)[0]
    assert not figure.axes[0].yaxis.label.get_parse_math()
