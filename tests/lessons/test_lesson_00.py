import re

import nbformat
import pytest

import course_utils as cu
from course_utils.resources import bundled

NOTEBOOKS = bundled("notebooks")
CELLS = nbformat.read(NOTEBOOKS / "00_start_here.ipynb", as_version=4).cells
TEXT = "\n".join(cell.source for cell in CELLS)
MAP = re.findall(r"^\| \[.*\]\((\d\d_\w+\.ipynb)\) \|.*\|(.*)\|(.*)\|(.*)\|$", TEXT, flags=re.M)


def test_the_map_lists_twelve_lessons_in_order():
    assert [int(name[:2]) for name, *_ in MAP] == list(range(12))
    assert {path.name for path in NOTEBOOKS.glob("*.ipynb")} <= {name for name, *_ in MAP}


@pytest.mark.parametrize(
    ("column", "lessons"), [(2, [0, 1, 2, 3, 6, 7, 8, 9, 11]), (3, [0, 1, 2, 3, 4, 5, 8, 10])]
)
def test_the_routes(column, lessons):
    assert [int(row[0][:2]) for row in MAP if row[column].strip()] == lessons


def test_the_band_holds_the_share_of_penguins_that_its_label_says():
    penguins = cu.load("penguins").dropna(subset="body_mass_g")
    band = cu.regress("body_mass_g ~ flipper_length_mm", penguins).interval(penguins)
    inside = penguins["body_mass_g"].between(band["lower"], band["upper"])
    assert inside.mean() == pytest.approx(0.95, abs=0.01)
