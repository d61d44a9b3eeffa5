"""Turns columns into the Python values that a handler takes. Loops are left to `map`, which runs them in C."""

from __future__ import annotations

import datetime as dt
import json
import struct
from array import array
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import compress, repeat, starmap
from operator import add
from typing import Any

from .frames import Buffer, Column
from .types import (
    DATETIME_WIDTH,
    DOCUMENT_KINDS,
    EPOCH,
    EPOCH_ORDINAL,
    EXACT,
    INTEGER_CODES,
    MICROSECOND,
    SQL_NULL,
    SqlType,
)

BITS_AS_BYTES = bytes.maketrans(b"01", b"\0\1")


def numbers(buffer: Buffer, code: Any) -> Sequence[Any]:
    """An array makes each number as it is read, in the memory of the one before, which is sooner done than a list."""
    values = array(code)
    values.frombytes(buffer)
    return values


def integers(column: Column) -> Sequence[int]:
    if column.width < 16:
        return numbers(column.data, INTEGER_CODES[column.width])
    starts = range(0, 16 * column.length, 16)
    return [int.from_bytes(column.data[start : start + 16], "little", signed=True) for start in starts]


def presence(column: Column) -> bytes | None:
    """A byte for each row, which is 0 where it is NULL; or None if none is."""
    if column.validity is None:
        return None
    bits = format(int.from_bytes(column.validity, "little"), f"0{8 * len(column.validity)}b")[::-1][: column.length]
    return bits.encode().translate(BITS_AS_BYTES) if "0" in bits else None


def pieces(whole: Any, column: Column, present: bytes | None) -> list[Any]:
    """Cuts text, bytes or a list at the column's offsets."""
    offsets = numbers(column.offsets or b"", "i")
    extents = zip(offsets, offsets[1:])
    return [whole[start:end] for start, end in (compress(extents, present) if present else extents)]


def strings(column: Column, present: bytes | None) -> list[str]:
    data = bytes(column.data)
    # In ASCII, offsets count characters too.
    if data.isascii():
        return pieces(data.decode(), column, present)
    return list(map(bytes.decode, pieces(data, column, present)))


def texts(column: Column, present: bytes | None) -> list[str]:
    """A NUL ends each value, but a value may hold more."""
    values = str(column.data, "utf-8").split("\0")
    values.pop()
    if len(values) == (present.count(1) if present else column.length):
        return values
    return [value[:-1] for value in strings(column, present)]


def moments(micros: Iterable[int]) -> Iterable[dt.datetime]:
    return [EPOCH + MICROSECOND * count for count in micros]


def at_offset(micros: int, minutes: int) -> dt.datetime:
    offset = dt.timedelta(minutes=minutes)
    return (EPOCH + (dt.timedelta(0, 0, micros) + offset)).replace(tzinfo=dt.timezone(offset))


def local_moment(micros: int) -> dt.datetime:
    """On the session's clock, which is the process's. `fold` tells the two readings of a repeated hour apart."""
    seconds, fraction = divmod(micros, 1_000_000)
    return dt.datetime.fromtimestamp(seconds).replace(microsecond=fraction)


def present_values(column: Column, sql_type: SqlType, present: bytes | None) -> Iterable[Any]:
    """The values of the rows that are not NULL."""
    kind = sql_type["kind"]
    children = column.children or [column]

    def kept(values: Iterable[Any]) -> Iterable[Any]:
        return compress(values, present) if present else values

    if kind == "float":
        return kept(numbers(column.data, "d"))
    if kind == "text":
        return texts(column, present)
    if kind in DOCUMENT_KINDS:
        documents: list[Any] = json.loads(f"[{','.join(strings(column, present))}]")
        return documents
    if kind == "binary":
        return pieces(bytes(column.data), column, present)
    if kind == "vector":
        elements = memoryview(children[0].data)
        return pieces(elements.cast("i") if sql_type["element"] == "int" else elements.cast("f"), column, present)
    if column.width == DATETIME_WIDTH:
        return starmap(dt.datetime, kept(struct.iter_unpack(f"{DATETIME_WIDTH}s", column.data)))
    counts = kept(integers(children[0]))
    if kind == "number":
        return map(EXACT.scaleb, counts, repeat(Decimal(-sql_type["scale"]))) if sql_type["scale"] else counts
    if kind == "boolean":
        return map(bool, counts)
    if kind == "date":
        return map(dt.date.fromordinal, map(add, counts, repeat(EPOCH_ORDINAL)))
    if kind == "time":
        return map(dt.datetime.time, moments(nanos // 1000 for nanos in counts))
    if kind == "timestamp_tz":
        return map(at_offset, counts, kept(integers(children[2])))
    return map(local_moment, counts) if kind == "timestamp_ltz" else moments(counts)


def iterate_column(column: Column, sql_type: SqlType) -> Iterable[Any]:
    present = presence(column)
    if present is None:
        return present_values(column, sql_type, None)
    filled: list[Any] = [SQL_NULL if sql_type["kind"] == "variant" else None] * column.length
    row = -1
    for value in present_values(column, sql_type, present) if 1 in present else ():
        row = present.find(1, row + 1)
        filled[row] = value
    return filled


def read_column(column: Column, sql_type: SqlType) -> list[Any]:
    values = iterate_column(column, sql_type)
    return values if isinstance(values, list) else list(values)
