"""Each file is read twice, as a small file and cut into tiny blocks as a large one would be."""

import datetime
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import course_utils as cu
from course_utils.regression import sources
from course_utils.tables import text_file, workbook

LINE = "x,y\n10,25\n20,45\n30,65\n40,85\n"


@pytest.fixture(params=["small", "large"])
def save(request, tmp_path, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(sources, "SMALL_FILE_BYTES", 0)

    def write(text, encoding="utf-8", head=4):
        if request.param == "large":  # The head has a few lines, and each later block about two.
            lines = text.splitlines(keepends=True)
            monkeypatch.setattr(text_file, "HEAD_CHARACTERS", len("".join(lines[:head])) - 1)
            monkeypatch.setattr(text_file, "BLOCK_CHARACTERS", len(lines[-1]) + 1)
        path = tmp_path / "my table.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def fitted(formula, path, **options):
    """Fit from the path and from read_table, and check that they agree and change nothing."""
    before = path.read_bytes()
    fit = cu.regress(formula, path, **options)
    twin = cu.regress(formula, cu.read_table(path, **options))
    assert_allclose(fit.coefficients, twin.coefficients, atol=1e-9)
    assert (fit.notes, fit.design.terms) == (twin.notes, twin.design.terms)
    assert path.read_bytes() == before
    return fit


def refused(formula, path, cause):
    with pytest.raises(ValueError, match=cause):
        cu.regress(formula, path)
    with pytest.raises(ValueError, match=cause):
        cu.regress(formula, cu.read_table(path))


@pytest.mark.parametrize(
    "text",
    [
        *(LINE.replace(",", separator) for separator in (",", ";", "\t", "|", ", ", "   ")),
        *(LINE.replace("\n", ending) for ending in ("\r\n", "\r", ",\n", "\n\n", "\n,\n")),
        LINE.rstrip(),
        "Sales report\n\n" + LINE,
        "Sales, by shop\n\n" + LINE,
        "Exported:,2024-01-05\n" + LINE,
        LINE.replace("x,y\n", "x,y\n(kg),EUR\n"),
        "sep=;\n" + LINE.replace(",", ";"),
        LINE + "\nSource: our shops, north and south, 2024\n",
        LINE + "x,y\n50,105\n",
        "".join(f",{line}\n" for line in LINE.splitlines()),
        '"x","y","note"\n"10","25","a\nb"\n20,45,"c, ""d"""\n30,65,5" nail\n40,85,\n50,105,6" nail',
    ],
)
def test_layouts_give_the_clean_fit(save, text):
    fit = fitted("y ~ x", save(text, head=7))
    assert_allclose(fit.coefficients, [5, 2])
    assert fit.n_rows == (5 if "105" in text else 4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(save, encoding):
    path = save("Coût pub;Größe\n10 €;25\n20 €;45\n30 €;65\n40 €;85\n", encoding)
    assert_allclose(fitted("Größe ~ `Coût pub`", path).coefficients, [5, 2])


@pytest.mark.parametrize(
    "text",
    [
        'x,y\n"$1,000",21\n"$2,500",51\n$900,19\n"$4,000",81\n',
        "x;y\n$1,000;21\n$2,500;51\n$900;19\n$4,000;81\n",
        "x;y;other\n900;19;1\n1.000;21;2\n2.500;51;3\n4.000;81;4,5\n",
        "x;y\n900;19\n1 000;21\n2\u202f500;51\n4'000;81\n",
        "x;y\n900;19\n950;20\n800;17\n1.000;21\n2.500,00;51\n",
        'x,y\n(300),-5\n−50,0\n" $ - ",1\n1e3,21\n-$100,-1\n$(150),-2\n200-,-3\n',
        "x,y\n900,19\n1000,21\n-,5\n?,6\n#N/A,7\n2500,NA\n2500,51\n",
    ],
)
def test_numbers_as_people_write_them(save, text):
    assert_allclose(fitted("y ~ x", save(text)).coefficients, [1, 0.02])


def test_a_dot_is_settled_by_the_rest_of_the_file_or_refused(save):
    text = "x;y;z\n900;19;1\n1.000;21;2\n2.500;51;3\n4.000;81;5\n"
    refused("y ~ x", save(text), "'x' has '1.000'.*decimal=")
    assert fitted("y ~ z", save(text)).n_rows == 4
    assert_allclose(fitted("y ~ x", save(text), decimal=",").coefficients, [1, 0.02])
    assert cu.read_table(save(text.replace(";5\n", ";5.5\n")))["x"].tolist() == [900, 1, 2.5, 4]


def test_a_percentage_keeps_its_number_and_notes_its_unit(save):
    fit = fitted("y ~ x", save("x,y\n10%,25\n20%,45\n0,5\n12.5 %,30\n"))
    assert_allclose(fit.coefficients, [5, 2])
    assert "'x': read as numbers in %." in fit.notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Title\n" + LINE + "soon,9\n", r"row 7 has 'soon'.*skip_rows=\[7\]"),
        (LINE + "1,000,9\n", "Row 6 .* has 3 cells"),
        (LINE + '"50,9\n60,3\n', "Row 6 .* quotation mark"),
        (LINE + "inf,9\n", "inf in row 6"),
        ("x,y\n10%,1\n20%,2\n30%,4\n0.4,3\n", "mixes units"),
        ("x,y\n$10,1\n$20,2\n$30,4\n€40,3\n", "mixes units"),
        ("x;y\n1.5;1\n2.5;2\n3.5;3\n4,5;4\n", "row 5 has '4,5'"),
        ("x,y\n01/01/2024,1\n01/02/2024,2\n01/03/2024,4\n", "day_first=True"),
        ("x,y\n25/01/2024,1\n26/01/2024,2\n27/01/2024,2\n01/28/2024,4\n", "row 5"),
        ("x,y\n2024-01-01,1\n2024-01-02,2\n2024-02-30,4\n", "row 4"),
        ("x,x,y\n1,2,3\n2,3,5\n", "Did you mean 'x_"),
        ("1,2\n3,4\n5,7\n", "header_row=0"),
        ("x,y\n", "no rows"),
        ("\n\n", "is empty"),
    ],
)
def test_a_doubt_is_refused_with_its_cause(save, text, cause):
    refused("y ~ x", save(text), cause)


def test_each_way_out_works(save):
    stray = save(LINE + "soon,9\n")
    assert cu.read_table(stray)["x"].tolist() == ["10", "20", "30", "40", "soon"]
    assert "Left out 1 row with a blank: 6." in fitted("y ~ x", stray, blanks=["soon"]).notes
    assert "Left out row 6, as asked." in fitted("y ~ x", stray, skip_rows=[6]).notes
    assert fitted("column2 ~ column1", save(LINE[4:]), header_row=0).n_rows == 4
    months = save("x,y\n01/01/2024,0\n01/02/2024,31\n01/03/2024,60\n")
    assert fitted("y ~ x", months, day_first=True).coefficients["x"] == pytest.approx(1)


def test_a_date_with_no_values_is_a_row_of_blanks_and_not_a_note(save):
    path = save("day,y\n2024-01-01,1\n2024-01-02,2\n2024-01-03,\n2024-01-04,4\n2024-01-05,5\n")
    assert "Left out 1 row with a blank: 4." in fitted("y ~ day", path).notes


def test_an_unused_column_never_stops_a_fit(save):
    text = "x,y,day,z\n10,25,01/02/2024,1\n20,45,02/03/2024,2%\n30,65,,3\n40,85,,oops\n"
    assert_allclose(fitted("y ~ x", save(text)).coefficients, [5, 2])


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%y"),
        *("%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y", "%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %I:%M %p"),
    ],
)
def test_dates(save, spelling):
    days = pd.to_datetime(["2024-01-02", "2024-02-05", "2024-03-04", "2024-04-01", "2024-04-29"])
    path = save("day;y\n" + "".join(f"{d:{spelling}};{d.day_of_year}\n" for d in days))
    assert cu.read_table(path)["day"].tolist() == days.tolist()
    assert fitted("y ~ day", path).coefficients["day"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("labels", "y", "expected"),
    [
        ("EU NA APAC EU NA", "1 2 3 4 NA", "EU NA APAC EU NA"),
        ("male female male male NA", "1 2 3 4 NA", "male female male male nan"),
        ("male female male male NA", "1 2 3 4 5", "male female male male NA"),
        ("Brick None Brick None Stone", "1 None 3 4 5", "Brick None Brick None Stone"),
    ],
)
def test_na_is_a_blank_only_where_the_file_says_so(save, labels, y, expected):
    rows = "".join(f"{a},{b}\n" for a, b in zip(labels.split(), y.split(), strict=True))
    table = cu.read_table(save("g,y\n" + rows))
    assert list(map(str, table["g"])) == expected.split()
    assert ("NA" in labels) == any(
        line.startswith("'g'") and "'NA'" in line for line in table.attrs["receipt"]
    )


def test_spellings_merge_into_the_commonest(save):
    path = save("g,y\nwest ,1\n WEST,2\nEast,9\nEast,7\nWest,3\nWest,2\nWest.,2\n")
    fit = fitted("y ~ g", path)
    assert fit.coefficients.to_dict() == pytest.approx({"Intercept": 8, "g[T.West]": -6})
    assert "merged 'west ', 'WEST', 'West.' into 'West'" in repr(fit)
    assert cu.read_table(path, merge_spellings=False)["g"].nunique() == 5


SHOPS = ["a,10,25", "b,20,45", "c,30,65", "d,40,85"]


@pytest.mark.parametrize(
    ("rows", "left_out"),
    [
        ([*SHOPS, "Total,100,220"], "row 6"),
        ([*SHOPS, ",100,220"], "row 6"),
        ([*SHOPS, "", "Grand total,100,220", "Average,25,55"], "rows 7, 8"),
        (["Total,100,220", *SHOPS], "row 2"),
        (
            [*SHOPS[:2], "Subtotal,30,70", *SHOPS[2:], "Subtotal,70,150", "Sum,100,220"],
            "rows 4, 7, 8",
        ),
    ],
)
def test_totals_are_left_out_and_named(save, rows, left_out):
    path = save("\n".join(["shop,x,y", *rows]))
    fit = fitted("y ~ x", path)
    assert_allclose(fit.coefficients, [5, 2])
    assert f"Left out {left_out}, with totals" in repr(fit)
    assert fitted("y ~ x", path, keep_totals=True).n_rows > fit.n_rows == 4


@pytest.mark.parametrize(
    "rows",
    [
        [*SHOPS, "Total,50,105"],
        ["a,1,2", "b,2,4", "c,3,6"],
        ["a,10,25", "Total,10,30", "c,30,65"],
        [*SHOPS, "Total,25,55"],
    ],
)
def test_a_row_that_only_resembles_a_total_stays(save, rows):
    assert fitted("y ~ x", save("\n".join(["shop,x,y", *rows]))).n_rows == len(rows)


@pytest.mark.parametrize("name", ["", "id"])
def test_row_numbers_are_not_a_feature(save, name):
    path = save(f"{name},x,y\n0,10,25\n1,30,65\n2,20,45\n3,40,85\n")
    assert fitted("y ~ .", path).design.terms == ["x"]


def test_odd_text_stays_text(save, capsys):
    path = save("print(1),<b>x</b>,y\n1.5,$a$,2\n2,$a$,3\n4,print(2),9\n5,print(2),8\n")
    assert fitted("y ~ .", path).design.terms == ["print(1)", "<b>x</b>[T.print(2)]"]
    assert capsys.readouterr().out == ""


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(st.integers(-(10**11), 10**11), min_size=3, max_size=8), st.booleans())
def test_any_amount_survives_either_convention(save, cents, european):
    cells = [f"{amount / 100:,.2f}" for amount in cents]
    cells = [c.translate(str.maketrans(",.", ".,")) for c in cells] if european else cells
    table = cu.read_table(save("x;n\n" + "".join(f"{cell};7\n" for cell in cells)))
    assert table["x"].tolist() == [amount / 100 for amount in cents]


def test_a_bad_value_deep_in_a_really_large_file_is_caught(tmp_path):
    rows = [f"{i % 97}.5,{i % 89}" for i in range(800_000)]
    path = tmp_path / "large.csv"
    path.write_text("x,y\n" + "\n".join(rows))
    expected = cu.regress("y ~ x", pd.read_csv(path))
    assert_allclose(fitted("y ~ x", path).coefficients, expected.coefficients, rtol=1e-9)
    rows[5], rows[700_000] = "", "12..5,3"
    path.write_text("x,y\n" + "\n".join(rows))
    refused("y ~ x", path, "row 700002 has '12..5'")


def test_a_thousands_point_deep_among_decimal_commas_is_still_thousands(tmp_path):
    rows = [f"{i % 97},5;{i % 89},25" for i in range(50_000)]
    rows[40_000] = "1.000;7,25"
    path = tmp_path / "large.csv"
    path.write_text("x;y\n" + "\n".join(rows))
    assert cu.read_table(path)["x"].loc[40_001:40_003].tolist() == [35.5, 1000, 37.5]
    rows[40_000] = "1.5;7,25"
    path.write_text("x;y\n" + "\n".join(rows))
    refused("y ~ x", path, "row 40002 has '1.5'")


@pytest.fixture
def book(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Données")
    for row in (["Sales report"], [], [None, "day", "x", "y"]):
        sheet.append(row)
    for i, x in enumerate([1.125, 2.125, "$3", 4.125]):
        sheet.append([None, datetime.date(2024, 1, i + 1), x, 5 + 2 * (3 if x == "$3" else x)])
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_a_workbook_follows_the_same_rules(book):
    table = cu.read_table(book)
    assert table.index.tolist() == [4, 5, 6, 7]
    assert table["day"].tolist() == pd.date_range("2024-01-01", periods=4).tolist()
    assert "Données" in json.dumps(table.attrs, ensure_ascii=False)
    assert_allclose(fitted("y ~ x", book).coefficients, [5, 2])


def test_files_that_cannot_be_read_say_why(book, tmp_path, monkeypatch):
    (tmp_path / "cut.xlsx").write_bytes(book.read_bytes()[:200])
    (tmp_path / "noise.csv").write_bytes(np.random.default_rng(0).bytes(5000))
    for path, options, cause in [
        (tmp_path / "absent.csv", {}, "Can't open"),
        (tmp_path / "cut.xlsx", {}, "save it again"),
        (tmp_path / "noise.csv", {}, "not text"),
        (tmp_path, {}, "Parquet"),
        (book, {"sheet": "Data"}, "Choose from"),
        (book, {"sep": ";"}, "separator"),
    ]:
        with pytest.raises(ValueError, match=cause):
            cu.read_table(path, **options)
    monkeypatch.setattr(workbook, "MAX_CELLS", 10)
    with pytest.raises(ValueError, match="Save the sheet as CSV"):
        cu.read_table(book)


def test_a_partitioned_parquet_folder_keeps_its_folder_columns(tmp_path):
    penguins = cu.load("penguins")
    penguins.to_parquet(tmp_path / "birds", partition_cols=["species"])
    fit, expected = (cu.regress("body_mass_g ~ species", d) for d in (tmp_path / "birds", penguins))
    assert_allclose(fit.coefficients, expected.coefficients)


@pytest.mark.parametrize("values", [["$1", "$2", "$4"], ["2024-01-01", "2024-01-02", "2024-02-01"]])
def test_numbers_stored_as_text_in_a_frame_are_refused(values):
    table = pd.DataFrame({"x": values * 2, "y": range(6)})
    with pytest.raises(ValueError, match="is text, but its values look like"):
        cu.regress("y ~ x", table)
    assert len(cu.regress("y ~ C(x)", table).coefficients) == 3
