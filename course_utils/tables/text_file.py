"""Split a CSV or TSV file into cells, a block of rows at a time."""

import csv
import io
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

import charset_normalizer
import numpy as np
import polars as pl

from course_utils.tables.options import Options

HEAD_CHARACTERS, BLOCK_CHARACTERS, ENCODING_SAMPLE = 2**17, 2**21, 2**22
BLOCKS_AHEAD = 2  # These are split in the background, while an earlier one is used.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
Rows = list[list[str]]
Decimals = Mapping[int, str | None]


class TextFile:
    """`head` holds the first rows, as text. `blocks` gives the rest."""

    def __init__(self, path: Path, options: Options) -> None:
        self.path, self.size = path, path.stat().st_size
        self.encoding = options.encoding or _encoding_of(path)
        with self._open() as file:
            text = _whole_rows(file, HEAD_CHARACTERS)
        self.separator = options.separator or _separator_of(text)
        self.head = self._split(text, first_row=1)
        # Commas between cells make a decimal comma unlikely.
        self.usual_decimal = "." if self.separator == "," else None
        between = SEPARATORS.get(self.separator, repr(self.separator))
        self.description = f"text separated by {between}"

    def blocks(self, width: int, decimals: Decimals) -> Iterator[tuple[pl.DataFrame | Rows, int]]:
        """Yield the rows after the head, each block with the count of bytes read so far.

        `decimals` gives number columns' marks by position. In a tidy block, they come as floats.
        """
        first_row = len(self.head) + 1
        with self._open() as file, ThreadPoolExecutor(BLOCKS_AHEAD) as pool:

            def start() -> tuple[str, Future[pl.DataFrame | None], int]:
                text = _whole_rows(file, BLOCK_CHARACTERS)
                tidy = pool.submit(self._split_quickly, text.encode(), width, decimals)
                return text, tidy, file.buffer.tell()

            _whole_rows(file, HEAD_CHARACTERS)
            coming = deque(start() for _ in range(BLOCKS_AHEAD))
            while coming[0][0]:
                text, tidy, position = coming.popleft()
                coming.append(start())
                cells: pl.DataFrame | Rows | None = tidy.result()
                if cells is None:
                    cells = self._split(text, first_row)
                first_row += len(cells)
                yield cells, position

    def _split_quickly(self, data: bytes, width: int, decimals: Decimals) -> pl.DataFrame | None:
        """Polars is many times faster than the csv module, but takes only tidy rows."""
        if (
            not data
            or self.separator == " "
            or (b'"' in data and f'{self.separator} "'.encode() in data)
        ):
            return None
        n_lines = np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))
        n_lines += not data.endswith(b"\n")
        # Told of a decimal comma, polars would still take the point in 1.000 for a decimal one.
        mark = "," if "," in decimals.values() and b"." not in data else "."
        read = partial(
            pl.read_csv, data, has_header=False, separator=self.separator, decimal_comma=mark == ","
        )
        for floats in ({j for j in decimals if decimals[j] == mark}, set()):
            schema = {str(j): pl.Float64 if j in floats else pl.String for j in range(width)}
            with suppress(pl.exceptions.PolarsError):
                cells = read(schema=schema)
                return cells if len(cells) == n_lines else None  # Else row numbers would slip.
        return None

    def _split(self, text: str, first_row: int) -> Rows:
        rows: Rows = []
        try:
            rows.extend(_reader(text, self.separator, strict=True))
        except csv.Error as error:
            raise ValueError(
                f"Row {first_row + len(rows)} of {self.path.name} can't be split into cells "
                f"({error}). Look there for a quotation mark that is not closed."
            ) from None
        return rows

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        try:
            with self.path.open(encoding=self.encoding) as file:
                yield file
        except (UnicodeError, LookupError):
            raise ValueError(
                f"{self.path.name} is not all {self.encoding} text. Name its encoding: a file from "
                "Excel on Windows usually needs encoding='cp1252'."
            ) from None


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        sample = file.read(ENCODING_SAMPLE)
    if len(sample) == ENCODING_SAMPLE:  # End on a line break, so as not to cut a character in two.
        sample = sample[: (sample.rfind(b"\n") + 1) // 2 * 2] or sample
    likely = ["utf_8", "utf_16", "cp1252"]
    # Tables are full of signs that the library would score as mess, so the list's order decides.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=likely, threshold=10)
    match = min(matches, key=lambda found: found.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise ValueError(
            f"{path.name} is not text in a usual encoding. Save it as CSV or xlsx, or name its "
            "encoding, as in encoding='shift_jis'."
        )
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def _whole_rows(file: TextIO, size: int) -> str:
    """Read about `size` characters, on to a line's end that is outside any quoted cell."""
    text = file.read(size) + file.readline()
    if '"' in text and text.count('"') % 2:
        for line in islice(iter(file.readline, ""), 200):
            text += line
            if line.count('"') % 2:
                break
    return text


def _reader(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _separator_of(text: str) -> str:
    """Return the separator that cuts the most rows into the same number of cells."""

    def agreement(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(len(row) for row in islice(_reader(text, separator), 200) if len(row) > 1)
        return max(widths.values(), default=0)

    # Commas and spaces also turn up inside cells, so they have to win by a margin.
    handicap = {",": 0.7, " ": 0.3}
    best = max(SEPARATORS, key=lambda separator: agreement(separator) * handicap.get(separator, 1))
    return best if agreement(best) > 1 else ","
