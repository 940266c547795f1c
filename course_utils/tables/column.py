"""One column of a file: what kind it is, how its cells become values, and what to say about it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from course_utils.tables.dates import (
    day_first_shown,
    depends_on_order,
    looks_like_date,
    parse_dates,
)
from course_utils.tables.numbers import decimal_shown, is_blank, looks_like_number, parse_numbers

Kind = Literal["number", "date", "text"]


def kind_of_text(text: pl.Series) -> Kind | None:
    """Say what most of the cells look like. None means that they are all blank."""
    filled = text.filter(~is_blank(text)).head(2000)
    if filled.is_empty():
        return None
    if 2 * looks_like_date(filled).sum() >= len(filled):
        return "date"
    return "number" if 2 * looks_like_number(filled).sum() >= len(filled) else "text"


@dataclass
class Column:
    """`cells` reads the column's text from the top, for a question that one block can't settle.

    `file_decimal` gives the decimal mark that the rest of the file shows, if any.
    """

    name: str
    kind: Kind
    cells: Callable[[], Iterable[pl.Series]]
    file_decimal: Callable[[], str | None]
    decimal: str | None = None
    day_first: bool | None = None
    doubt: str | None = None
    units: set[str] = field(default_factory=set)
    blanks: set[str] = field(default_factory=set)
    label_notes: list[str] = field(default_factory=list)
    replacements: dict[str, str | None] | None = None

    def convert(self, cells: pl.Series) -> tuple[pl.Series, set[str]]:
        """Return numbers or dates, null where a cell is neither, and the units that were seen."""
        if cells.dtype == pl.Float64:
            return cells, {""} if "" in self.units or (cells != 0).any() else set()
        if self.kind == "date":
            self._settle_day_first(cells)
            return parse_dates(cells, bool(self.day_first)), set()
        self._settle_decimal(cells)
        return parse_numbers(cells, self.decimal or ".")

    def audit(self, cells: pl.Series, values: pl.Series, rows: pl.Series, units: set[str]) -> None:
        """Note the marks that stood for blanks, and doubt the column if a cell made no sense."""
        self.units |= units
        if len(self.units - {""}) > 1 or {"", "%"} <= self.units:
            units_seen = " and ".join(repr(unit) if unit else "none" for unit in sorted(self.units))
            self._doubt(f"mixes units: {units_seen}. Write every cell in one unit.")
        if cells.dtype != pl.String:
            return
        unread = values.is_null() & cells.is_not_null()
        cells, rows = cells.filter(unread), rows.filter(unread)
        blank = is_blank(cells)
        self.blanks |= set(cells.filter(blank).str.strip_chars().unique()) - {""}
        if not blank.all():
            cell, row = cells.filter(~blank)[0], rows.filter(~blank)[0]
            self._doubt(
                f"holds {self.kind}s, but row {row} has {cell!r}. Correct that cell, pass "
                f"blanks=[{cell!r}] if it means no value, or leave it out with skip_rows=[{row}]."
            )

    def notes(self) -> list[str]:
        if self.doubt:
            return [f"left as text, because it {self.doubt}"]
        how = [f"in {unit}" for unit in self.units - {""}]
        how += ["with a decimal comma"] * (self.kind == "number" and self.decimal == ",")
        notes = [f"read as numbers {', '.join(how)}"] if how else []
        if self.kind == "date":
            order = {None: "", True: ", day first", False: ", month first"}[self.day_first]
            notes.append(f"read as dates{order}")
        if self.blanks:
            notes.append(f"read {', '.join(map(repr, sorted(self.blanks)))} as blank")
        return notes + self.label_notes

    def _settle_decimal(self, cells: pl.Series) -> None:
        if self.decimal or self.doubt:
            return
        marked = cells.filter(cells.str.contains(r"\d[.,]\d|^\s*[.,]\d"))
        if marked.is_empty():
            return
        if shown := decimal_shown(marked.head(100)):  # The first few cells nearly always settle it.
            self.decimal = shown
            return
        marked = marked.filter(looks_like_number(marked))
        if not marked.is_empty():
            self.decimal = decimal_shown(marked) or self.file_decimal()
            if not self.decimal:
                self._doubt(
                    f"has {marked[0]!r}, and nothing in the file shows whether that mark is for "
                    "decimals or thousands. Name the decimal mark: decimal='.' or decimal=','."
                )

    def _settle_day_first(self, cells: pl.Series) -> None:
        if self.day_first is not None or self.doubt:
            return
        unsure = cells.filter(depends_on_order(cells))
        if not unsure.is_empty():
            shown = (order for order in map(day_first_shown, self.cells()) if order is not None)
            self.day_first = next(shown, None)
            if self.day_first is None:
                self._doubt(
                    f"has dates like {unsure[0]!r}, and no row shows whether the day or the month "
                    "comes first. Pass day_first=True or day_first=False."
                )

    def _doubt(self, reason: str) -> None:
        self.doubt = self.doubt or reason
