"""Lesson 11 has to run on any ordinary table, with only its one cell changed."""

import matplotlib
import nbformat
import numpy as np
import pandas as pd
import pytest

import course_utils as cu
from course_utils.resources import bundled

EXPORT = bundled("data") / "messy" / "marketing_export.csv"
PENGUINS, ADS = cu.load("penguins"), cu.load("advertising")
DAYS = pd.date_range("2024-01-01", periods=200)
# The lesson changes these, and other tests need them back.
CHANGED = ["display.max_rows", "display.max_colwidth", "display.float_format", "html.use_mathjax"]
PANDAS_DEFAULTS = [part for name in CHANGED for part in (name, pd.get_option(name))]


def run_lesson(file, formula):
    lesson = nbformat.read(bundled("notebooks") / "11_your_own_data.ipynb", as_version=4)
    names = {}
    with matplotlib.rc_context(), pd.option_context(*PANDAS_DEFAULTS):
        for cell in (cell for cell in lesson.cells if cell.cell_type == "code"):
            exec(cell.source, names)
            if "\nFORMULA = " in cell.source:
                names.update(FILE=str(file), FORMULA=formula)
    return names


def test_the_example_gives_back_its_planted_truth_and_its_outage():
    table = cu.read_table(EXPORT)
    fit = cu.regress("Revenue ~ `Search spend` + `Social spend` + Discount + Region", table)
    truth, found = [20_000, 3, 0, 150, 4_000, 9_000], fit.summary()
    assert ((found["lower"] < truth) & (found["upper"] > truth)).all()
    assert [finding.rows for finding in cu.diagnose(fit, table).findings] == [(74,)]
    assert table.loc[74, "Notes"] == "site down for 3 days"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("table", "name", "formula"),
    [
        (PENGUINS.dropna().iloc[::28], "twelve.csv", "body_mass_g ~ flipper_length_mm + species"),
        (PENGUINS, "birds.xlsx", "log(body_mass_g) ~ species * sex + C(year)"),
        (ADS.assign(day=DAYS), "days.parquet", "Sales ~ day + poly(TV, 2) - 1"),
        (pd.DataFrame({"$a$": [1, 2, 4], "<b>": [3, 5, 9]}), "exact.csv", "`<b>` ~ ."),
    ],
    ids=["twelve rows", "categories and a log", "dates", "exact, with odd names"],
)
def test_it_runs_on_another_table(table, name, formula, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save = {"csv": table.to_csv, "xlsx": table.to_excel, "parquet": table.to_parquet}
    save[name.split(".")[1]](name, index=False)
    names = run_lesson(name, formula)
    assert np.allclose(names["fit"].coefficients, cu.regress(formula, table).coefficients)
    assert names["page"].read_text(encoding="utf-8").count("<img") == 3
