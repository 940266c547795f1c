"""Rows that are not observations: empty ones, notes, repeated headers and totals."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl

from course_utils.tables.dates import looks_like_date
from course_utils.tables.numbers import is_blank
from course_utils.tables.options import Options
from course_utils.tables.totals import MEAN_LABEL, NO_LABEL, SAYS_MEAN, SAYS_SUM, SUM_LABEL, Totals

ROWS_NAMED = 5
TOTAL = "with totals of other rows (keep_totals=True keeps such rows)"


class LeftOut:
    """For each reason, how many rows were left out and the numbers of the first few."""

    def __init__(self) -> None:
        self._rows: dict[str, tuple[int, list[int]]] = {}

    def add(self, reason: str, rows: np.ndarray) -> None:
        count, named = self._rows.get(reason, (0, []))
        if len(rows):
            self._rows[reason] = (
                count + len(rows),
                (named + rows[:ROWS_NAMED].tolist())[:ROWS_NAMED],
            )

    def notes(self) -> list[str]:
        notes = []
        for reason, (count, named) in self._rows.items():
            more = f" and {count - len(named):,} more" if count > len(named) else ""
            rows = f"row{'s' * (count > 1)} {', '.join(map(str, named))}{more}"
            notes.append(f"Left out {rows}, {reason}.")
        return notes


class RowFilter:
    """Follows one reading of a file, block by block. `all_values` reads its numbers afresh."""

    def __init__(
        self,
        header: list[str],
        numeric: list[str],
        options: Options,
        left_out: LeftOut,
        all_values: Callable[[], Iterable[pl.DataFrame]],
    ) -> None:
        self._header, self._numeric, self._options = header, numeric, options
        self._left_out, self._all_values = left_out, all_values
        self._totals, self._at_top = Totals(len(numeric)), True

    def keep(self, cells: pl.DataFrame, values: pl.DataFrame, is_last: bool) -> np.ndarray:
        """Say which of a block's rows are observations, and record why the others are not."""
        keep, rows = np.ones(len(cells), dtype=bool), cells["row"].to_numpy()

        def drop(reason: str, positions: np.ndarray) -> None:
            positions = positions[keep[positions]]
            self._left_out.add(reason, rows[positions])
            keep[positions] = False

        if self._options.skip_rows:
            drop("as asked", np.flatnonzero(np.isin(rows, list(self._options.skip_rows))))
        numbers = [values[key].to_numpy() for key in self._numeric]
        # Only a row without a single number can be empty, a note or a header.
        bare = np.flatnonzero(np.logical_and.reduce([keep, *map(np.isnan, numbers)]))
        if len(bare):
            written = cells[bare].drop("row").cast(pl.String).fill_null("")
            text = written.select(pl.all().str.strip_chars()).to_numpy()
            filled = (text != "").sum(axis=1)
            drop("with every cell empty", bare[filled == 0])
            drop("with the header again", bare[(text == [h.strip() for h in self._header]).all(1)])
            if numbers and len(self._header) > 1:
                is_date = looks_like_date(written.to_series()).to_numpy()
                drop("with only a note", bare[(filled == 1) & (text[:, 0] != "") & ~is_date])
            if self._at_top and bare[0] == 0 and self._has_words_for_numbers(written):
                drop("with units or more names under the header", bare[:1])
            if numbers and is_last:
                drop("with notes below the table", _below_gap(bare, filled, len(cells)))
        if numbers and not self._options.keep_totals and keep.any():
            kept = np.flatnonzero(keep)
            numbers = numbers if keep.all() else [column[kept] for column in numbers]
            drop(TOTAL, kept[self._find_totals(numbers, self._labels(cells)[kept], is_last)])
        self._at_top = False
        return keep

    def _has_words_for_numbers(self, rows: pl.DataFrame) -> bool:
        cells = pl.Series([rows[key][0] for key in self._numeric], dtype=pl.String)
        return not is_blank(cells).all()

    def _labels(self, cells: pl.DataFrame) -> np.ndarray:
        labels = np.full(len(cells), NO_LABEL, dtype=np.int8)
        for column in [column for column in cells if column.dtype == pl.String][:3]:
            found = column.str.contains(f"{SUM_LABEL}|{MEAN_LABEL}").arg_true()
            says_mean = column.gather(found).str.contains(MEAN_LABEL).to_numpy()
            labels[found.to_numpy()] = np.where(says_mean, SAYS_MEAN, SAYS_SUM)
        return labels

    def _find_totals(self, numbers: list[np.ndarray], labels: np.ndarray, is_last: bool) -> list:
        if self._at_top and labels[0]:  # Some reports put the total first.
            first, rest = np.array([column[0] for column in numbers]), Totals(len(numbers))
            for values in self._all_values():
                rest.add([column.to_numpy() for column in values])
            rest.above -= np.nan_to_num(first), np.isfinite(first)
            if rest.explains(first, labels[0]):
                below = self._totals.find([c[1:] for c in numbers], labels[1:], is_last)
                return [0, *(position + 1 for position in below)]
        return self._totals.find(numbers, labels, is_last)


def _below_gap(bare: np.ndarray, filled: np.ndarray, n_rows: int) -> np.ndarray:
    """Return the last rows, if they have no numbers and an empty row sets them apart."""
    at_end = bare == np.arange(n_rows - len(bare), n_rows)
    return bare[at_end & (np.cumsum(at_end & (filled == 0)) > 0)]
