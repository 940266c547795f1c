"""Lesson 11's analysis as one HTML page, which needs no other file and runs no code."""

import os
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Literal

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from course_utils.analysis.diagnose import diagnose
from course_utils.analysis.effects import explain
from course_utils.analysis.fitted_rows import describe_typical_row
from course_utils.analysis.held_out import held_out
from course_utils.analysis.what_if import Case, what_if
from course_utils.fitting.fit import Fit
from course_utils.plots import diagnostics, own_data, style
from course_utils.plots.output import to_png
from course_utils.text import amount, tagged

OPENING = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="regression-course">
"""
HEAD = """<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: white; max-width: 56em;
  margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ccc }
img { max-width: 100% }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.2em 0.7em; text-align: right; border-bottom: 1px solid #e4e4e4 }
tbody th { text-align: left; font-weight: normal }
</style>
"""
CAUTION = (
    "These are patterns in the records. They don't show that changing a column would change the "
    "result: something that the table lacks could lie behind both."
)
EVEN = "Each interval is for one new row. Where there is no warning, about 95% should fall inside."
UNEVEN = (
    "Each interval is for one new row, and assumes even noise. The noise here is uneven, so they "
    "are too narrow where it is large, and too wide where it is small."
)


def export_report(
    fit: Fit,
    data: pd.DataFrame,
    path: str | os.PathLike[str],
    cases: Sequence[Case] | Case = (),
    time: str | Literal[False] | None = None,
) -> Path:
    """Write the whole analysis of a fit to `path`, and return that. `data` was the fitted table.

    `cases` is for `what_if`, and `time` for `held_out`. No file but an earlier report is replaced.

    >>> import tempfile, course_utils as cu
    >>> ads = cu.load("advertising")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     page = export_report(cu.regress("Sales ~ TV", ads), ads, f"{folder}/sales.html")
    ...     "TV up by 10 goes with Sales higher by 0.475" in page.read_text("utf-8")
    True
    """
    file = Path(path).expanduser()
    with mpl.rc_context(style.SETTINGS):  # type: ignore[arg-type]
        page = OPENING + HEAD + "\n".join(_sections(fit, data, cases, time)) + "\n</html>\n"
    try:
        if file.exists() and not _is_report(file):
            raise ValueError(f"{file} exists, and is not a report. Choose another name.")
        file.write_bytes(page.encode())
    except OSError as error:
        raise ValueError(f"Can't write {file}: {error.strerror}. Choose another place.") from None
    return file


def _is_report(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(len(OPENING)) == OPENING.encode()


def _sections(
    fit: Fit, data: pd.DataFrame, cases: Sequence[Case] | Case, time: str | Literal[False] | None
) -> list[str]:
    explanation, diagnosis = explain(fit, data), diagnose(fit, data)
    test, predictions = held_out(fit, data, time), what_if(fit, data, cases)
    title = f"What goes with {explanation.target}?"
    return [
        tagged("title", [title]),
        tagged("h1", [title]),
        tagged("p", [f"A linear regression on {fit.n_rows:,} rows. {test.verdict}"]),
        tagged("p", [diagnosis.headline]),
        "<h2>What the fit says</h2>",
        explanation._repr_html_(),
        _picture(own_data.effects(explanation), "Each change's estimate, with its interval."),
        tagged("p", [CAUTION]),
        "<h2>How far to trust it</h2>",
        diagnosis._repr_html_(),
        _picture(diagnostics.overview(diagnosis), "Plots of the fit's residuals."),
        "<h2>How well it predicts</h2>",
        test._repr_html_(),
        _picture(own_data.held_out_misses(test), "Held-out predictions against actual values."),
        "<h2>What if?</h2>",
        tagged("p", [f"{describe_typical_row(fit, data)} Each case changes only what it names."]),
        _table(predictions),
        tagged("p", [UNEVEN if any(f.kind == "spread" for f in diagnosis.findings) else EVEN]),
        "<h2>The details</h2>",
        _table(fit.summary()),
        f"<ul>{tagged('li', [f'R² is {fit.r_squared:.3f}.', *fit.notes])}</ul>",
    ]


def _picture(figure: Figure, alt: str) -> str:
    png = b64encode(to_png(figure)).decode()
    return f'<p><img alt="{escape(alt)}" src="data:image/png;base64,{png}"></p>'


def _table(table: pd.DataFrame) -> str:
    return f'<div class="wide">{table.to_html(border=0, float_format=amount, na_rep="")}</div>'
