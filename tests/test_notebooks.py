"""What every lesson has to be, beyond giving the same outputs when nbval runs it again."""

import re
from statistics import median

import nbformat
import pytest

from course_utils.resources import bundled

PATHS = sorted(bundled("notebooks").glob("*.ipynb"))
every_lesson = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.name[:2])
full_lessons = pytest.mark.parametrize("path", PATHS[1:], ids=lambda path: path.name[:2])


def cells(path, kind=None):
    return [c for c in nbformat.read(path, as_version=4).cells if kind in (None, c.cell_type)]


def outputs(path):
    return [output for cell in cells(path, "code") for output in cell.outputs]


def pictures(path):
    return [output for output in outputs(path) if "image/png" in output.get("data", {})]


@every_lesson
def test_every_cell_was_run_in_order_and_is_compared(path):
    code = cells(path, "code")
    # nbval compares nothing in a cell that has no execution count.
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not [c.source for c in code if "NBVAL" in c.source or c.metadata.get("tags")]


@every_lesson
def test_outputs_hold_no_noise_widgets_or_paths(path):
    assert not [o for o in outputs(path) if o.output_type == "error" or o.get("name") == "stderr"]
    text = path.read_text(encoding="utf-8")
    assert "vnd.jupyter.widget" not in text
    assert not re.search(r"ipykernel_|site-packages|/tmp/\w+/|np\.float64\(", text)


@every_lesson
def test_cells_are_short(path):
    lengths = [len(cell.source.splitlines()) for cell in cells(path, "code")]
    assert median(lengths) <= 6
    assert max(lengths) <= 18


@every_lesson
def test_links_lead_somewhere(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", prose)
    assert targets
    assert [target for target in targets if not (path.parent / target).exists()] == []


@every_lesson
def test_money_is_not_mistaken_for_maths(path):
    for cell in cells(path, "markdown"):
        text = re.sub(r"```.*?```|`[^`]*`|<span>\\\$</span>", "", cell.source, flags=re.S)
        assert "\\$" not in text, cell.source  # JupyterLab still reads two of these as a formula.
        assert text.count("$") % 2 == 0, cell.source
        assert not re.search(r"(^|[\s(])\$\d[\d,.]* [a-z]{2,} ", text), cell.source


@full_lessons
def test_has_five_described_figures(path):
    assert len(pictures(path)) >= 5
    assert all(len(picture.metadata["image/png"]["alt"]) > 20 for picture in pictures(path))


@full_lessons
def test_has_each_kind_of_exercise_and_gives_none_away(path):
    text = "\n".join(cell.source for cell in cells(path))
    code = "\n".join(cell.source for cell in cells(path, "code"))
    assert code.count("cu.check(") >= 5
    for part in ("find the bug", "### Explain it in words", "<details>", "## Recap"):
        assert part in text
    assert not re.search(r"cu\.(hint|solution)\(", code)
