"""Read one sheet of a workbook as text cells, so that a CSV's rules apply to it too."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from course_utils.tables.options import Options

MAX_UNPACKED_BYTES, MAX_CELLS = 500_000_000, 10_000_000


class Workbook:
    """`head` holds every row of the chosen sheet, so there are no more `blocks`."""

    usual_decimal = None

    def __init__(self, path: Path, options: Options) -> None:
        self.size = path.stat().st_size
        try:
            _check_size(path)
            with path.open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
            name, cells = _choose_sheet(book, options.sheet)
        except (CalamineError, zipfile.BadZipFile) as error:
            raise ValueError(
                f"{path.name} can't be opened as a workbook ({error}). Remove any password, and "
                "save it again as xlsx or CSV."
            ) from None
        self.head = [[_as_text(cell) for cell in row] for row in cells]
        self.description = f"sheet {name!r}"
        if len(book.sheet_names) > 1:
            self.description += f" of {book.sheet_names} (choose with sheet=)"

    def blocks(self, width: int, decimals: object) -> Iterator[Any]:
        return iter(())


def _check_size(path: Path) -> None:
    """A sheet is loaded whole, as a rectangle, so its size is checked before it is opened."""
    with zipfile.ZipFile(path) as archive:
        too_large = sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                columns = sum(26**i * (letter - 64) for i, letter in enumerate(corner[1][::-1]))
                too_large |= columns * int(corner[2]) > MAX_CELLS
    if too_large:
        raise ValueError(
            f"{path.name} is over the limit for workbooks: {MAX_CELLS:,} cells a sheet, and "
            f"{MAX_UNPACKED_BYTES // 10**6} MB unpacked. Save the sheet as CSV, which has no limit."
        )


def _choose_sheet(book: CalamineWorkbook, wanted: str | None) -> tuple[str, list[list[Any]]]:
    """Take the sheet asked for, or else the first that holds a table and not just a cover note."""
    if wanted is not None and wanted not in book.sheet_names:
        raise ValueError(f"There is no sheet {wanted!r}. Choose from {book.sheet_names}.")
    sheets = []
    for name in book.sheet_names if wanted is None else [wanted]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        cells = sheet.to_python(skip_empty_area=False)
        sheets.append((name, cells))
        full_rows = [row for row in cells[:200] if sum(cell != "" for cell in row) > 1]
        if sum(any(re.search(r"\d", str(cell)) for cell in row) for row in full_rows) > 2:
            return name, cells
    return max(sheets, key=lambda sheet: len(sheet[1]))


def _as_text(cell: Any) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    # A stored 1.234 is not open to doubt, and a fourth decimal shows that it isn't thousands.
    return text + "0" if re.search(r"\.\d{3}$", text) else text
