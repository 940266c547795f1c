"""A number quoted in a lesson's prose has to be one that the lesson's cells show.

A quoted number has a decimal point, or three digits or more. It may be a rounding of an output or
of a number in the code, from any cell up to the next code cell, and may be in thousands or in
percent. Numbers that the prose itself supplies, as in a worked example, are listed under "given"
in the metadata of the cell that first uses them.
"""

import re

import nbformat
import pytest
from nbformat import v4

from course_utils.resources import bundled

NUMBER = re.compile(r"(?<![\w.])(\d{1,3}(?:[,_]\d{3})+(?!\d)|\d+)(\.\d+)?(e[-+]?\d+)?")
NOT_RESULTS = re.compile(
    r"```.*?```|`[^`]*`|\]\([^)]*\)|^#[^\n]*|[Ee]xercises? \d+\.\d+( and \d+\.\d+)?|\b1,000s?\b",
    flags=re.S | re.M,
)


def numbers(text):
    """Yield each number's spelling, its value, and half a unit of its last digit that counts."""
    for match in NUMBER.finditer(text.replace("{,}", ",")):
        whole, decimals, exponent = (re.sub("[,_]", "", part or "") for part in match.groups())
        spare_zeros = len(whole) - max(len(whole.rstrip("0")), min(2, len(whole)))
        place = (1 - len(decimals) if decimals else spare_zeros) + int(exponent[1:] or 0)
        yield match.group(), float(whole + decimals + exponent), 10.0**place / 2


def shown_by(cell):
    texts = [re.sub(r'cu\.check\("[\d.]+"', "", cell.source)]
    for output in cell.outputs:
        texts.append(output.get("text") or output.get("data", {}).get("text/plain", ""))
    return [value for text in texts for _, value, _ in numbers(text)]


def unsupported(cells):
    known, missing = [], []
    for position, cell in enumerate(cells):
        if cell.cell_type == "code":
            known += shown_by(cell)
            continue
        known += [float(number) for number in cell.metadata.get("given", [])]
        ahead = next((shown_by(c) for c in cells[position:] if c.cell_type == "code"), [])
        for spelling, value, slack in numbers(NOT_RESULTS.sub("", cell.source)):
            scaled = (n * scale for n in known + ahead for scale in (1, 100, 1000, 0.001))
            is_quote = "." in spelling or "e" in spelling or value >= 100
            if is_quote and not any(abs(n - value) <= slack * 1.001 for n in scaled):
                missing.append(f"{spelling} in cell {position}: {cell.source[:50]!r}")
    return missing


@pytest.mark.parametrize(
    "path", sorted(bundled("notebooks").glob("*.ipynb")), ids=lambda path: path.name[:2]
)
def test_quoted_numbers_come_from_cells(path):
    missing = unsupported(nbformat.read(path, as_version=4).cells)
    assert not missing, "\n".join(missing)


@pytest.mark.parametrize(
    ("prose", "stale"),
    [("J is 9.05", False), ("about 9,000 units", False), ("J is 9.04", True), ("9,146", True)],
)
def test_a_stale_number_is_noticed(prose, stale):
    code = v4.new_code_cell("print(j)", outputs=[v4.new_output("stream", text="9.0462")])
    assert bool(unsupported([code, v4.new_markdown_cell(prose)])) == stale
