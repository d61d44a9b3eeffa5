"""Turns columns into the Python values that a handler takes."""

from __future__ import annotations

import datetime as dt
import json
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from .frames import Buffer, Column
from .types import DOCUMENT_KINDS, EPOCH, EPOCH_ORDINAL, EXACT, INTEGER_CODES, SQL_NULL, SqlType, time_zone


def numbers(buffer: Buffer, code: str, rows: slice) -> list[Any]:
    view: Any = memoryview(buffer)
    values: list[Any] = view.cast(code)[rows].tolist()
    return values


def integers(column: Column, rows: slice) -> list[int]:
    if column.width < 16:
        return numbers(column.data, INTEGER_CODES[column.width], rows)
    starts = range(16 * rows.start, 16 * rows.stop, 16)
    return [int.from_bytes(column.data[start : start + 16], "little", signed=True) for start in starts]


def pieces(whole: Any, column: Column, rows: slice) -> list[Any]:
    """Cuts text, bytes or a list at the column's offsets."""
    offsets = numbers(column.offsets or b"", "i", slice(rows.start, rows.stop + 1))
    return [whole[start:end] for start, end in zip(offsets, offsets[1:])]


def strings(column: Column, rows: slice) -> list[str]:
    data = bytes(column.data)
    # In ASCII, offsets count characters too.
    if data.isascii():
        return pieces(data.decode(), column, rows)
    return [piece.decode() for piece in pieces(data, column, rows)]


def presence(column: Column, rows: slice) -> str | None:
    """A "1" for each row that is not NULL, or None if all are so."""
    if column.validity is None:
        return None
    bits = format(int.from_bytes(column.validity, "little"), f"0{8 * len(column.validity)}b")[::-1][rows]
    return bits if "0" in bits else None


def stored_values(column: Column, sql_type: SqlType, rows: slice) -> list[Any]:
    """The values as they are stored; those of NULL rows are arbitrary."""
    kind = sql_type["kind"]
    if kind == "float":
        return numbers(column.data, "d", rows)
    if kind == "binary":
        return pieces(bytes(column.data), column, rows)
    if column.children and kind == "vector":
        code = "i" if sql_type["element"] == "int" else "f"
        return pieces(numbers(column.children[0].data, code, slice(None)), column, rows)
    if column.children and kind == "timestamp_tz":
        return list(zip(integers(column.children[0], rows), integers(column.children[2], rows)))
    if column.offsets is not None:
        return strings(column, rows)
    return integers(column.children[0] if column.children else column, rows)


def at_offset(micros: int, minutes: int) -> dt.datetime:
    offset = dt.timedelta(minutes=minutes)
    return (EPOCH + (dt.timedelta(0, 0, micros) + offset)).replace(tzinfo=dt.timezone(offset))


def converter(sql_type: SqlType, zone_name: str) -> Callable[[Any], Any] | None:
    kind = sql_type["kind"]
    if kind == "number" and sql_type["scale"]:
        exponent = Decimal(-sql_type["scale"])
        return lambda unscaled: EXACT.scaleb(unscaled, exponent)
    if kind == "timestamp_ltz":
        zone = time_zone(zone_name)
        return lambda micros: at_offset(micros, 0).astimezone(zone)
    return json.loads if kind in DOCUMENT_KINDS else CONVERTERS.get(kind)


CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "boolean": bool,
    "date": lambda days: dt.date.fromordinal(EPOCH_ORDINAL + days),
    "time": lambda nanos: (EPOCH + dt.timedelta(0, 0, nanos // 1000)).time(),
    "timestamp_ntz": lambda micros: EPOCH + dt.timedelta(0, 0, micros),
    "timestamp_tz": lambda pair: at_offset(*pair),
}


def read_column(column: Column, sql_type: SqlType, rows: slice, zone_name: str) -> list[Any]:
    present = presence(column, rows)
    null = SQL_NULL if sql_type["kind"] == "variant" else None
    if present is not None and "1" not in present:
        return [null] * len(present)
    values = stored_values(column, sql_type, rows)
    convert = converter(sql_type, zone_name)
    if present is None:
        return list(map(convert, values)) if convert else values
    if convert:
        return [convert(value) if bit == "1" else null for value, bit in zip(values, present)]
    return [value if bit == "1" else null for value, bit in zip(values, present)]
