"""Read Parquet, whose columns carry their own types and so need none of the rules for text."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet

BATCH_CELLS = 2**21


class Parquet:
    """A Parquet file, or a folder of them. Rows are numbered from 1."""

    def __init__(self, path: Path) -> None:
        self.path, self.progress = path, 0.0
        self.doubts: dict[str, str] = {}
        try:
            self._dataset = pyarrow.dataset.dataset(path, partitioning="hive")
            self._n_rows = self._dataset.count_rows()
        except (pa.ArrowException, OSError) as error:
            raise ValueError(
                f"{path.name} can't be read as Parquet ({error}). Name one table's file, or a "
                "folder that holds only Parquet files."
            ) from None
        # pandas and Dask store a table's unnamed index as a column with such a name.
        self.columns = [name for name in self._dataset.schema.names if not name.startswith("__")]

    def receipt(self) -> list[str]:
        return [f"Read {self.path.name}: Parquet."]

    def chunks(self, names: Sequence[str]) -> Iterator[pd.DataFrame]:
        done = 0
        for batch in self._batches(list(names)):
            chunk = batch.to_pandas(ignore_metadata=True, split_blocks=True, date_as_object=False)
            chunk.index = pd.RangeIndex(done + 1, done + len(chunk) + 1, name="row")
            done += len(chunk)
            self.progress = done / self._n_rows
            yield chunk

    def _batches(self, names: list[str]) -> Iterator[pa.RecordBatch]:
        # The dataset's own scanner reads ahead without limit, so the files are read one by one.
        size = max(1024, BATCH_CELLS // len(names))
        for part in self._dataset.get_fragments():
            from_folders = pyarrow.dataset.get_partition_keys(part.partition_expression)
            stored = [name for name in names if name not in from_folders]
            with pyarrow.parquet.ParquetFile(
                part.path, pre_buffer=False, buffer_size=2**20
            ) as file:
                for batch in file.iter_batches(size, columns=stored):
                    for name in from_folders.keys() & names:
                        batch = batch.append_column(name, pa.repeat(from_folders[name], len(batch)))
                    yield batch
