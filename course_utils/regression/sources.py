"""Where rows come from. Each source can map over its chunks, and merge the results."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

import pandas as pd

from course_utils.fitting.inputs import as_frame, listing, require_columns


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

    def sample(self, name: str) -> pd.Series:
        """Return enough of a column to tell what kind it is."""
        return self.first[name]

    def require_rereadable(self, purpose: str) -> None:
        """Refuse if the rows can be read only once."""

    def chunks(self, columns: list[str], label: str) -> Iterator[pd.DataFrame]:
        yield self.first

    def reduce(self, work: Callable[[pd.DataFrame], Part], columns: list[str], label: str) -> Part:
        return reduce(merge, map(work, self.chunks(columns, label)))

    def notes(self, columns: list[str]) -> list[str]:
        """Say what reading changed in the columns used, once they have been read."""
        return []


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

    def sample(self, name: str) -> pd.Series:
        chunks = self._chunks if isinstance(self._chunks, Sequence) else []
        columns = (chunk[name] for chunk in map(_checked, chunks) if name in chunk)
        return next((column for column in columns if column.notna().any()), self.first[name])


class ParquetSource(Source):
    """A Parquet file or folder, read a batch at a time."""

    def __init__(self, path: Path) -> None:
        import pyarrow.dataset

        if not path.exists():
            raise ValueError(f"There is no file at {path}. Check the name and the folder.")
        self._dataset = pyarrow.dataset.dataset(path)
        super().__init__(self._dataset.head(1000).to_pandas(), is_whole=False)

    def chunks(self, columns: list[str], label: str) -> Iterator[pd.DataFrame]:
        for batch in self._dataset.to_batches(columns=columns, batch_size=2**20):
            yield batch.to_pandas()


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

        parts = [delayed(work)(partition) for partition in self._frame[columns].to_delayed()]
        while len(parts) > 1:
            parts = [delayed(reduce)(merge, parts[i : i + 8]) for i in range(0, len(parts), 8)]
        return parts[0].compute()


def open_source(data: Any) -> Source:
    if isinstance(data, pd.DataFrame | dict):
        return Source(data)
    if isinstance(data, str | os.PathLike):
        return ParquetSource(Path(data))
    # Nobody can hold a Dask DataFrame without having imported Dask.
    if isinstance(data, getattr(sys.modules.get("dask.dataframe"), "DataFrame", ())):
        return DaskSource(data)
    return ChunkSource(data if isinstance(data, Iterable) else [data])


def _checked(chunk: Any) -> pd.DataFrame:
    if not isinstance(chunk, pd.DataFrame):
        raise ValueError(
            "regress takes a pandas DataFrame, a file's path, chunks that are DataFrames, or a "
            f"Dask DataFrame, but met a {type(chunk).__name__}. For arrays, use least_squares."
        )
    return as_frame(chunk)
