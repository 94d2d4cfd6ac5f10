"""Parquet files, whose columns already have names and types."""

from collections.abc import Sequence
from typing import BinaryIO

import pandas as pd

from evalwidgets.core.errors import InputError
from evalwidgets.files.header import clean, find_columns
from evalwidgets.files.table import Table, check_length


def read_parquet(file: BinaryIO, names: Sequence[str] | None) -> Table:
    """The wanted columns, with rows counted from 1."""
    try:
        import pyarrow as pa  # type: ignore[import-untyped]
        import pyarrow.parquet as pq  # type: ignore[import-untyped]
    except ImportError:
        raise InputError("Reading Parquet needs pyarrow. Install it with: pip install pyarrow") from None
    try:
        source = pq.ParquetFile(file)
        check_length(source.metadata.num_rows)
        titles = [title for title in source.schema_arrow.names if not title.startswith("__index_level_")]
        places = find_columns([str(clean(title)) for title in titles], names)
        stored = source.read(sorted({titles[place] for place in places.values()}))
        frame = stored.to_pandas(ignore_metadata=True, strings_to_categorical=True)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"The Parquet file is damaged ({error}). Write it again.") from error
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    return Table(pd.DataFrame({name: frame[titles[place]] for name, place in places.items()}, copy=False))
