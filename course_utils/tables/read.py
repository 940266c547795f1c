"""Open a table's file, whatever its format."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from course_utils.tables.options import Options

if TYPE_CHECKING:
    from course_utils.tables.parquet import Parquet
    from course_utils.tables.sheet import Sheet


def open_table(path: str | os.PathLike[str], **given: Any) -> "Sheet | Parquet":
    """Return a reader with the file's `columns`, its `chunks` and a `receipt`."""
    file, options = Path(path).expanduser(), Options.checked(given)
    try:
        signature = b"PAR1" if file.is_dir() else _first_bytes(file)
    except OSError as error:
        raise ValueError(
            f"Can't open {file}: {error.strerror}. Check the name, and that the file is in the "
            "notebook's folder (drag it into JupyterLab's file list), or give its full path."
        ) from None
    if signature == b"PAR1":
        from course_utils.tables.parquet import Parquet

        return Parquet(file)
    from course_utils.tables.sheet import Sheet, TextFile, Workbook

    return Sheet(
        file, (Workbook if signature == b"PK\x03\x04" else TextFile)(file, options), options
    )


def _first_bytes(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(4)


def read_table(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or Parquet file, as people really save them. The file is not changed.

    The result is indexed by the file's own row numbers, and `attrs["receipt"]` lists what was
    converted or left out. A doubtful column stays text, and `regress` says why if it is used.
    The options that settle a doubt are the fields of `course_utils.tables.options.Options`.

    >>> from course_utils.resources import bundled
    >>> read_table(bundled("data") / "portland.csv").attrs["receipt"]
    ['Read portland.csv: text separated by commas, names in row 1.']
    """
    return read_whole(open_table(path, **options))


def read_whole(reader: "Sheet | Parquet") -> pd.DataFrame:
    chunks = list(reader.chunks(reader.columns))
    if reader.doubts and len(chunks) > 1:  # Chunks before the doubt arose hold numbers, not text.
        chunks = list(reader.chunks(reader.columns))
    if not any(map(len, chunks)):
        raise ValueError(f"{reader.path.name} has no rows below its header. Check the file.")
    table = pd.concat(chunks)
    for name, column in table.items():
        if column.dtype == float and (column.abs() < 2**53).all() and (column % 1 == 0).all():
            table[name] = column.astype("int64")
    table.attrs = {"receipt": reader.receipt(), "doubts": reader.doubts}
    return table
