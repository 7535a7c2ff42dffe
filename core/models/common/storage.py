"""The file formats of a checkpoint: safetensors for weights and Parquet for tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

Columns = Mapping[str, NDArray[Any]]


def save_arrays(path: Path, arrays: Columns) -> None:
    """Write named arrays as safetensors, with floating-point ones as float16."""
    save_file({name: _cast(array, np.float16) for name, array in arrays.items()}, path)


def load_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Read named arrays, with floating-point ones as float32."""
    return {name: _cast(array, np.float32) for name, array in load_file(path).items()}


def save_table(path: Path, columns: Columns) -> None:
    """Write named columns of equal length as Parquet."""
    pq.write_table(pa.table(dict(columns)), path, compression="zstd")


def load_table(path: Path) -> dict[str, NDArray[Any]]:
    """Read a Parquet file as one array for each column."""
    # By way of lists, because pyarrow's own conversion to numpy spends 0.3 s importing pandas.
    with pq.ParquetFile(path) as file:
        return {name: np.array(values) for name, values in file.read().to_pydict().items()}


def _cast(array: NDArray[Any], floating: type[np.floating[Any]]) -> NDArray[Any]:
    return np.ascontiguousarray(array, dtype=floating if array.dtype.kind == "f" else None)
