"""Where rows come from. Each source can map over its chunks, and merge the results."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

import pandas as pd

from course_utils.fitting.inputs import as_frame, listing, require_columns
from course_utils.tables.read import open_table, read_whole

if TYPE_CHECKING:
    from course_utils.tables.parquet import Parquet
    from course_utils.tables.sheet import Sheet

SMALL_FILE_BYTES = 2**21


class Mergeable(Protocol):
    def merge(self, other: Self) -> Self: ...


Part = TypeVar("Part", bound=Mergeable)


def merge(first: Part, second: Part) -> Part:
    return first.merge(second)


class Source:
    """Rows in one DataFrame, and what the other sources have in common with that."""

    def __init__(self, first: pd.DataFrame, is_whole: bool = True) -> None:
        self.first = as_frame(first)
        self.whole: pd.DataFrame | None = self.first if is_whole else None
        self.columns = tuple(self.first.columns.tolist())
        if not self.first.columns.is_unique:
            repeated = self.first.columns[self.first.columns.duplicated()].tolist()
            raise ValueError(f"Two columns are both named {listing(repeated)}. Rename one.")

    def samples(self, names: list[str]) -> dict[str, pd.Series]:
        """Return enough of each column to tell what kind it is."""
        return {name: self.first[name] for name in names}

    def require_rereadable(self, purpose: str) -> None:
        """Refuse if the rows can be read only once."""

    def chunks(self, columns: list[str], label: str) -> Iterator[pd.DataFrame]:
        yield self.first

    def reduce(self, work: Callable[[pd.DataFrame], Part], columns: list[str], label: str) -> Part:
        return reduce(merge, map(work, self.chunks(columns, label)))

    @property
    def attrs(self) -> dict[Any, Any]:
        """The receipt and the doubts of `read_table`, if the rows came from a file."""
        return self.first.attrs

    def notes(self, columns: list[str]) -> list[str]:
        """Return the receipt, without its lines about columns that aren't used."""
        unused = tuple(f"{name!r}:" for name in self.columns if name not in columns)
        return [line for line in self.attrs.get("receipt", []) if not line.startswith(unused)]


class ChunkSource(Source):
    """DataFrames that arrive one after another, from a list or a generator."""

    def __init__(self, chunks: Iterable[pd.DataFrame]) -> None:
        self._chunks, self._rest = chunks, iter(chunks)
        self._n_rows: int | None = None
        first = next((chunk for chunk in map(_checked, self._rest) if len(chunk)), None)
        if first is None:
            raise ValueError(
                "There are no rows to fit. A generator can be read only once: if this one has "
                "been used, make it again."
            )
        super().__init__(first, is_whole=False)

    def require_rereadable(self, purpose: str) -> None:
        if isinstance(self._chunks, Iterator):
            raise ValueError(
                f"{purpose} takes a second look at the rows, and a generator can be read only "
                "once. Pass a list of chunks, a file's path or a Dask DataFrame."
            )

    def chunks(self, columns: list[str], label: str) -> Iterator[pd.DataFrame]:
        chunks = chain([self.first], self._rest) if self._n_rows is None else self._chunks
        n_rows = 0
        for chunk in map(_checked, chunks):
            require_columns(columns, chunk.columns.tolist())
            n_rows += len(chunk)
            yield chunk
        if self._n_rows not in (None, n_rows):
            raise ValueError(
                f"The chunks gave {self._n_rows:,} rows, then {n_rows:,}: perhaps they can be read "
                "only once. This fit reads them twice, so pass a list of them, or a file's path."
            )
        self._n_rows = n_rows

    def samples(self, names: list[str]) -> dict[str, pd.Series]:
        chunks = self._chunks if isinstance(self._chunks, Sequence) else []
        return super().samples(names) | _first_filled(map(_checked, chunks), names)


class FileSource(Source):
    """A file too large to hold at once, read a chunk at a time behind a progress bar."""

    def __init__(self, reader: "Sheet | Parquet") -> None:
        self._reader, self.whole, self.columns = reader, None, tuple(reader.columns)

    def samples(self, names: list[str]) -> dict[str, pd.Series]:
        blank = {name: pd.Series(dtype=float, name=name) for name in names}
        return blank | _first_filled(self._reader.chunks(names), names)

    def chunks(self, columns: list[str], label: str) -> Iterator[pd.DataFrame]:
        from tqdm.auto import tqdm

        known_doubts = set(self._reader.doubts)
        shape = "{l_bar}{bar}| {elapsed}, {remaining} to go"
        with tqdm(desc=label, total=1.0, bar_format=shape, delay=1, leave=False) as bar:
            for chunk in self._reader.chunks(columns):
                for name in self._reader.doubts.keys() - known_doubts & set(columns):
                    raise ValueError(self._reader.doubts[name])
                bar.update(self._reader.progress - bar.n)
                yield chunk

    @property
    def attrs(self) -> dict[Any, Any]:
        return {"receipt": self._reader.receipt(), "doubts": self._reader.doubts}


class DaskSource(Source):
    """A Dask DataFrame. Each partition is summarised where it lives, and only summaries travel."""

    def __init__(self, frame: Any) -> None:
        self._frame = frame.rename(columns=str)
        # An object column's type doesn't say what it holds, so that needs a look at some rows.
        needs_rows = any(dtype == "object" for dtype in frame.dtypes)
        first = self._frame.head(1000) if needs_rows else self._frame._meta
        super().__init__(first, is_whole=False)

    def reduce(self, work: Callable[[pd.DataFrame], Part], columns: list[str], label: str) -> Part:
        from dask import delayed

        # This makes loading a partition and summarising it one task. As two, they could be given
        # to different workers, and the rows would travel.
        parts = (
            self._frame[columns]
            .map_partitions(work, meta=(None, object), enforce_metadata=False)
            .to_delayed()
        )
        while len(parts) > 1:
            parts = [delayed(reduce)(merge, parts[i : i + 8]) for i in range(0, len(parts), 8)]
        return parts[0].compute()


def open_source(data: Any, options: dict[str, Any]) -> Source:
    if isinstance(data, str | os.PathLike):
        reader = open_table(data, **options)
        is_small = reader.path.is_file() and reader.path.stat().st_size <= SMALL_FILE_BYTES
        return Source(read_whole(reader)) if is_small else FileSource(reader)
    if options:
        raise ValueError(f"{listing(list(options))} is for a file's path. Give it to read_table.")
    if isinstance(data, pd.DataFrame | dict):
        return Source(data)
    # Nobody can hold a Dask DataFrame without having imported Dask.
    if isinstance(data, getattr(sys.modules.get("dask.dataframe"), "DataFrame", ())):
        return DaskSource(data)
    return ChunkSource(data if isinstance(data, Iterable) else [data])


def _first_filled(chunks: Iterable[pd.DataFrame], names: list[str]) -> dict[str, pd.Series]:
    """Return each column from the first chunk in which it is not all blank, if there is one."""
    found: dict[str, pd.Series] = {}
    for chunk in chunks:
        missing = (name for name in names if name not in found and name in chunk)
        found |= {name: chunk[name] for name in missing if chunk[name].notna().any()}
        if len(found) == len(names):
            break
    return found


def _checked(chunk: Any) -> pd.DataFrame:
    if not isinstance(chunk, pd.DataFrame):
        raise ValueError(
            "regress takes a pandas DataFrame, a file's path, chunks that are DataFrames, or a "
            f"Dask DataFrame, but met a {type(chunk).__name__}. For arrays, use least_squares."
        )
    return as_frame(chunk)
