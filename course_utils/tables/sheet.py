"""Read a grid of cells as a table. A small file is one block and a large one many: same rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from course_utils.tables.column import Column, kind_of_text
from course_utils.tables.header import column_names, find_header
from course_utils.tables.labels import MAX_SPELLINGS, settle_labels
from course_utils.tables.numbers import decimal_shown
from course_utils.tables.options import Options
from course_utils.tables.stray_rows import LeftOut, RowFilter
from course_utils.tables.text_file import Rows, TextFile
from course_utils.tables.workbook import Workbook

MAX_COLUMNS = 5_000


class Sheet:
    """A CSV, TSV or workbook. In its blocks, columns are named by position, beside "row"."""

    def __init__(self, path: Path, grid: TextFile | Workbook, options: Options) -> None:
        self.path, self._grid, self._options = path, grid, options
        self.progress = 0.0
        self._left_out = LeftOut()
        if not any(cell.strip() for row in grid.head for cell in row):
            raise ValueError(f"{path.name} is empty. Check that it is the file you meant.")
        if max(map(len, grid.head)) > MAX_COLUMNS:
            raise ValueError(f"{path.name} has over {MAX_COLUMNS:,} columns. Keep those you need.")
        self.header_row = options.header_row
        if self.header_row is None:
            self.header_row = find_header(grid.head)
        if not 0 <= self.header_row <= len(grid.head):
            raise ValueError(f"header_row is {self.header_row}, which is not near the file's top.")
        body = grid.head[self.header_row :]
        self._header = grid.head[self.header_row - 1] if self.header_row else max(body, key=len)
        self._width = len(self._header)
        self._head = self._as_block(body, self.header_row + 1)
        names = column_names(self._header if self.header_row else [], self._width)

        file_decimal = cache(self._file_decimal)
        self._columns: dict[str, Column] = {}
        for j, name in enumerate(names):
            cells = partial(self._cells, str(j))
            kind = next(filter(None, map(kind_of_text, cells())), None)
            if kind or self._header[j].strip():
                column = Column(name, kind or "number", cells, file_decimal)
                column.decimal, column.day_first = options.decimal, options.day_first
                self._columns[str(j)] = column
        self.columns = [column.name for column in self._columns.values()]

    @property
    def doubts(self) -> dict[str, str]:
        """Why each doubtful column, of those read so far, was left as text."""
        return {c.name: f"{c.name!r} {c.doubt}" for c in self._columns.values() if c.doubt}

    def receipt(self) -> list[str]:
        """Say what the last reading did. A line about one column starts with its quoted name."""
        header = f", names in row {self.header_row}" if self.header_row else ""
        lines = [f"Read {self.path.name}: {self._grid.description}{header}."]
        lines += self._left_out.notes()
        for column in self._columns.values():
            if notes := column.notes():
                lines.append(f"{column.name!r}: {'; '.join(notes).rstrip('.')}.")
        return lines

    def chunks(self, names: Sequence[str]) -> Iterator[pd.DataFrame]:
        """Yield the named columns, indexed by row number. A doubtful column comes as text."""
        wanted = {key: c for key, c in self._columns.items() if c.name in names}
        self._settle_labels({k: c for k, c in wanted.items() if c.kind == "text"})
        for cells, values in self._read(wanted):
            columns = {}
            for key, column in wanted.items():
                if key in values and not column.doubt:
                    columns[column.name] = values[key].to_numpy()
                else:
                    text = cells[key].cast(pl.String).replace(column.replacements or {"": None})
                    columns[column.name] = pd.array(text.to_arrow(), dtype="str")
            index = pd.Index(cells["row"].to_numpy(), name="row", copy=False)
            yield pd.DataFrame(columns, index=index, copy=False)

    def _read(self, wanted: dict[str, Column]) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
        """Yield each block's cells and its values, without the rows that aren't observations."""
        # Every number column is converted, because any of them can give a row of totals away.
        converted = {k: c for k, c in self._columns.items() if c.kind == "number"}
        converted |= {k: c for k, c in wanted.items() if c.kind == "date"}
        numeric = [key for key, column in converted.items() if column.kind == "number"]

        def convert(cells: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, set[str]]]:
            results = {key: column.convert(cells[key]) for key, column in converted.items()}
            values = pl.DataFrame({"row": cells["row"]} | {k: r[0] for k, r in results.items()})
            return values, {key: units for key, (_, units) in results.items()}

        def all_values() -> Iterator[pl.DataFrame]:
            return (convert(cells)[0].select(numeric) for cells in self._blocks())

        self._left_out = LeftOut()
        rows = RowFilter(self._header, numeric, self._options, self._left_out, all_values)
        convert(self._head)  # This settles the decimal marks, which decide how the rest is parsed.
        for cells, following in pairwise(chain(self._blocks(converted), [None])):
            assert cells is not None
            values, units = convert(cells)
            keep = rows.keep(cells, values, is_last=following is None)
            if not keep.all():
                cells = cells.filter(keep)
                values, units = convert(cells)
            for key, column in converted.items():
                column.audit(cells[key], values[key], cells["row"], units[key])
            yield cells, values

    def _settle_labels(self, columns: dict[str, Column]) -> None:
        """Count the spellings in the whole file, once, to find the commonest of each."""
        counts: dict[str, Counter[str]] = {
            key: Counter() for key, column in columns.items() if column.replacements is None
        }
        for cells, _ in self._read({}) if counts else ():
            for key, seen in counts.items():
                if len(seen) <= MAX_SPELLINGS:
                    found = cells.group_by(key, maintain_order=True).len().drop_nulls()
                    seen.update(dict(found.head(MAX_SPELLINGS + 1).iter_rows()))
        blanks = {b for c in self._columns.values() if c.kind == "number" for b in c.blanks}
        for key, seen in counts.items():
            columns[key].replacements, columns[key].label_notes = settle_labels(
                seen if len(seen) <= MAX_SPELLINGS else Counter([""]),
                blanks,
                self._options.merge_spellings,
            )

    def _file_decimal(self) -> str | None:
        """Return the decimal mark that the number columns agree on, reading no more than needed."""
        keys = [key for key, column in self._columns.items() if column.kind == "number"]
        for cells in self._blocks():
            shown = {decimal_shown(cells[key]) for key in keys} - {None}
            if shown or self._grid.usual_decimal:
                return shown.pop() if len(shown) == 1 else self._grid.usual_decimal
        return None

    def _cells(self, key: str) -> Iterator[pl.Series]:
        return (block[key] for block in self._blocks())

    def _blocks(self, converted: dict[str, Column] | None = None) -> Iterator[pl.DataFrame]:
        yield self._head
        decimals = {
            int(key): column.decimal or self._grid.usual_decimal
            for key, column in (converted or {}).items()
            if column.kind == "number" and not column.doubt and not self._options.blanks
        }
        first_row = len(self._grid.head) + 1
        for cells, position in self._grid.blocks(self._width, decimals):
            self.progress = position / self._grid.size
            yield self._as_block(cells, first_row)
            first_row += len(cells)

    def _as_block(self, cells: pl.DataFrame | Rows, first_row: int) -> pl.DataFrame:
        width, options = self._width, self._options
        if not isinstance(cells, pl.DataFrame):
            for number, row in enumerate(cells, first_row):
                if len(row) > width and "".join(row[width:]).strip():
                    self._refuse_long_row(number, row)
            padded = [row if len(row) == width else (row + [""] * width)[:width] for row in cells]
            schema = dict.fromkeys(map(str, range(width)), pl.String)
            cells = pl.DataFrame(padded, schema=schema, orient="row")
        if options.blanks:
            marks = [str(mark) for mark in options.blanks]
            cells = cells.select(pl.when(~pl.all().str.strip_chars().is_in(marks)).then(pl.all()))
        return cells.with_columns(row=np.arange(first_row, first_row + len(cells)))

    def _refuse_long_row(self, number: int, row: list[str]) -> None:
        is_prose = not any(kind_of_text(pl.Series([cell])) == "number" for cell in row[:-1])
        if number not in self._options.skip_rows and not (is_prose and len(row[0].split()) > 1):
            raise ValueError(
                f"Row {number} of {self.path.name} has {len(row)} cells, and the header has "
                f"{self._width}. Put quotes round any cell that holds the separator, or pass "
                f"skip_rows=[{number}]. If row {self.header_row} is no header, pass header_row."
            )
        row[:] = [" ".join(row)]  # A note that happens to hold the separator.
