"""Turns columns into pandas arrays and back, with the dtypes that Snowflake documents. Imported on demand."""

from __future__ import annotations

import os
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from .arguments import integers, read_column
from .frames import Column
from .results import write_column
from .types import SqlType


def nulls(column: Column) -> Any:
    if column.validity is None:
        return np.zeros(column.length, bool)
    return np.unpackbits(np.frombuffer(column.validity, np.uint8), count=column.length, bitorder="little") == 0


def objects(values: Sequence[Any]) -> Any:
    # A Series keeps pandas from inferring another dtype, and numpy from nesting lists.
    return pd.Series(values, dtype=object)


def temporal_array(column: Column, sql_type: SqlType, missing: Any) -> Any:
    kind = sql_type["kind"]
    first = column.children[0] if column.children else column
    counts = np.where(missing, 0, np.frombuffer(first.data, f"i{first.width}"))
    if kind == "time":
        return pd.Series(counts.astype("timedelta64[ns]")).mask(missing)
    coarse = pd.Series(counts.astype("datetime64[D]" if kind == "date" else "datetime64[us]")).mask(missing)
    moments = coarse.astype("datetime64[ns]")
    if column.children and len(column.children) > 1:
        moments += np.frombuffer(column.children[1].data, "i2").astype("timedelta64[ns]")
    if kind == "timestamp_ltz":
        return moments.dt.tz_localize("UTC").dt.tz_convert(os.environ["TZ"]).dt.tz_localize(None)
    if column.children and kind == "timestamp_tz":
        shifted = zip(moments.dt.tz_localize("UTC"), integers(column.children[2]), missing)
        return objects([pd.NA if null else moment.tz_convert(60 * minutes) for moment, minutes, null in shifted])
    return moments


def read_array(column: Column, sql_type: SqlType) -> Any:
    kind = sql_type["kind"]
    if kind == "float":
        floats = np.frombuffer(column.data, "f8")
        return floats.copy() if column.validity is None else np.where(nulls(column), np.nan, floats)
    missing = nulls(column)
    if kind == "boolean":
        return pd.arrays.BooleanArray(np.frombuffer(column.data, "i1") != 0, missing)
    if kind == "number" and sql_type["scale"] == 0 and column.width < 16:
        return pd.arrays.IntegerArray(np.frombuffer(column.data, f"i{column.width}").copy(), missing)
    if kind == "date" or kind.startswith("time"):
        return temporal_array(column, sql_type, missing)
    values = read_column(column, sql_type)
    if kind == "number":
        return objects([None if value is None else Decimal(value) for value in values])
    return pd.array(values, dtype="string") if kind == "text" else objects(values)


def read_table(columns: Sequence[Column], types: Sequence[SqlType], length: int) -> Any:
    """A DataFrame whose columns are labelled from 0."""
    arrays = {i: read_array(column, types[i]) for i, column in enumerate(columns)}
    return pd.DataFrame(arrays, index=pd.RangeIndex(length), copy=False)


def as_series(values: Any) -> Any:
    return pd.Series(values, copy=False) if hasattr(values, "dtype") and values.ndim == 1 else objects(list(values))


def as_list(values: Any, sql_type: SqlType) -> list[Any]:
    """A handler's Series, array or list as plain values, with None for NaN, NaT and NA."""
    series = as_series(values)
    plain: list[Any] = series.tolist()
    if sql_type["kind"] == "variant" and series.dtype == object:
        return [None if value is pd.NA else value for value in plain]
    for row in np.flatnonzero(series.isna()):
        plain[row] = None
    return plain


def write_arrays(batches: Sequence[Any], sql_type: SqlType) -> Column:
    """Arrays that are laid out as the result's type skip Python's values."""
    parts = list(map(as_series, batches))
    is_integer = sql_type["kind"] == "number" and sql_type["scale"] == 0 and sql_type["precision"] > 18
    dtype = "int64" if is_integer else "float64" if sql_type["kind"] == "float" else None
    if any(part.dtype.name.lower() != dtype for part in parts):
        return write_column([value for part in parts for value in as_list(part, sql_type)], sql_type)
    missing = np.concatenate([part.array.isna() for part in parts])
    has_nulls = missing.any()
    values = np.concatenate([(part.fillna(0) if has_nulls else part).to_numpy(dtype) for part in parts])
    present = np.packbits(~missing, bitorder="little").tobytes()
    return Column(len(values), 8, values.data.cast("B"), present + bytes(-len(present) % 8) if has_nulls else None)


def output_columns(result: Any) -> list[list[Any]]:
    """The tables in what a vectorized table function returned or yielded, each as a list of columns."""
    if result is None:
        return []
    if isinstance(result, pd.DataFrame):
        return [[result.iloc[:, i] for i in range(result.shape[1])]]
    if isinstance(result, (list, tuple)) and not any(isinstance(item, (pd.DataFrame, tuple)) for item in result):
        return [list(result)] if result else []
    return [table for item in result for table in output_columns(item)]
