"""Turns what a handler returned into columns, refusing values that the declared type cannot hold."""

from __future__ import annotations

import datetime as dt
import json
import operator
import os
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import repeat
from typing import Any

from .frames import Column
from .types import (
    DATETIME_WIDTH,
    DOCUMENT_KINDS,
    EPOCH,
    EPOCH_ORDINAL,
    EXACT,
    INTEGER_CODES,
    MICROSECOND,
    ContractError,
    SqlType,
)

TIMESTAMP_KINDS = ("timestamp_ntz", "timestamp_ltz", "timestamp_tz")
MINUTE = dt.timedelta(minutes=1)
# Text that no document holds.
DIVIDER = os.urandom(12).hex()


def fixed(code: str, values: Sequence[Any]) -> Column:
    return Column(len(values), struct.calcsize(code), struct.Struct(f"{len(values)}{code}").pack(*values))


def sizes_of(values: Sequence[Any]) -> Column:
    """See `src/handlers/python/sizes.ts`."""
    try:
        return Column(len(values), 1, bytearray(map(len, values)))
    except ValueError:
        return fixed("i", list(map(len, values)))


def expect(value: Any, *classes: type) -> Any:
    if not isinstance(value, classes):
        raise TypeError(f"expected {classes[0].__name__}, got {type(value).__name__}")
    return value


def unscaled(value: Any, scale: int) -> int:
    if hasattr(value, "__index__"):
        return int(operator.index(value) * 10**scale)
    exact = value if isinstance(expect(value, int, Decimal, float), Decimal) else Decimal(repr(float(value)))
    return int(EXACT.to_integral_value(EXACT.scaleb(exact, scale)))


def integer_column(values: Sequence[int], precision: int) -> Column:
    largest = max(max(values, default=0), -min(values, default=0))
    if largest >= 10**precision:
        raise OverflowError(f"a value has more than {precision} digits")
    if precision > 18 and largest >= 2**63:
        return Column(len(values), 16, b"".join(value.to_bytes(16, "little", signed=True) for value in values))
    return fixed(INTEGER_CODES[2 if precision <= 4 else 4 if precision <= 9 else 8], values)


def number_column(values: Sequence[Any], sql_type: SqlType) -> Column:
    scale = sql_type["scale"]
    types = set(map(type, values))
    if types == {Decimal}:
        values = list(map(int, map(EXACT.to_integral_value, map(EXACT.scaleb, values, repeat(Decimal(scale))))))
    elif scale or types != {int}:
        values = [unscaled(value, scale) for value in values]
    return integer_column(values, sql_type["precision"])


def binary_column(values: Sequence[bytes]) -> Column:
    return Column(len(values), data=b"".join(values), children=[sizes_of(values)])


def string_column(values: Sequence[str]) -> Column:
    whole = "".join(values)
    if whole.isascii():
        return Column(len(values), data=whole.encode(), children=[sizes_of(values)])
    return binary_column(list(map(str.encode, values)))


def json_member(value: Any) -> Any:
    """What JSON holds in place of a value that it has no type for."""
    if getattr(value, "is_sql_null", False):
        return None
    if isinstance(value, (bytes, bytearray)):
        return value.hex()
    if isinstance(value, (Decimal, dt.date, dt.time)):
        return str(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"Object of type {type(value).__name__} is not serializable")


def to_json(value: Any) -> str:
    """With sorted keys it is mostly in the stored form already. Keys of several types cannot be sorted."""
    write = partial(json.dumps, value, default=json_member, separators=(",", ":"), ensure_ascii=False)
    try:
        return write(sort_keys=True)
    except TypeError:
        return write()


def document_column(values: Sequence[Any], sql_type: SqlType) -> Column:
    # One call of the encoder is several times quicker than one for each value.
    marked = [DIVIDER] * (2 * len(values) + 1)
    marked[1::2] = values
    texts = f",{to_json(marked)[1:-1]},".split(f',"{DIVIDER}",')[1:-1]
    opener = {"array": "[", "object": "{", "map": "{"}.get(sql_type["kind"])
    for value, text in zip(values, texts) if opener else ():
        if text[0] != opener:
            raise TypeError(f"got {type(value).__name__}")
    return string_column(texts)


def offset_of(value: dt.datetime, wall: dt.datetime) -> dt.timedelta:
    """A naive value is on the session's clock, which is the process's."""
    return (value if value.tzinfo else wall.astimezone()).utcoffset() or dt.timedelta(0)


def pickled_column(values: Sequence[dt.datetime]) -> Column | None:
    """None if a value has a zone, which then follows its bytes."""
    with suppress(ValueError):
        pickles: Any = map(dt.datetime.__reduce__, values)
        return Column(len(values), DATETIME_WIDTH, b"".join([state for _, (state,) in pickles]))
    return None


def timestamp_column(values: Sequence[Any], sql_type: SqlType) -> Column:
    kind, scale = sql_type["kind"], sql_type["scale"]
    are_plain = set(map(type, values)) == {dt.datetime}
    if are_plain and kind == "timestamp_ntz" and (column := pickled_column(values)):
        return column
    spare = minutes = [0] * len(values)
    walls = values
    if not are_plain or any(map(operator.attrgetter("tzinfo"), values)):
        walls = [dt.datetime.combine(expect(value, dt.datetime).date(), value.time()) for value in values]
        spare = [getattr(value, "nanosecond", 0) // 10 ** (9 - scale) * 10 ** (9 - scale) for value in values]
    elapsed = map(operator.sub, walls, repeat(EPOCH))
    if kind != "timestamp_ntz":
        offsets = list(map(offset_of, values, walls))
        minutes = [offset // MINUTE for offset in offsets]
        elapsed = map(operator.sub, elapsed, offsets)
    micros = list(map(operator.floordiv, elapsed, repeat(MICROSECOND)))
    if scale < 6:
        micros = [count - count % 10 ** (6 - scale) for count in micros]
    if kind != "timestamp_tz" and scale <= 6:
        return fixed("q", micros)
    fields = [fixed("q", micros), fixed("h", spare), *([fixed("h", minutes)] if kind == "timestamp_tz" else [])]
    return Column(len(values), children=fields)


def time_column(values: Sequence[Any], sql_type: SqlType) -> Column:
    unit = 10 ** (9 - sql_type["scale"])
    return fixed("q", [nanos_of_day(value) // unit * unit for value in values])


def nanos_of_day(value: Any) -> int:
    since_midnight = (
        value if isinstance(value, dt.timedelta) else dt.datetime.combine(EPOCH, expect(value, dt.time)) - EPOCH
    )
    if since_midnight.days:
        raise ValueError("a time must be within one day")
    return since_midnight // MICROSECOND * 1000 + int(getattr(value, "nanoseconds", 0))


def vector_column(values: Sequence[Any], sql_type: SqlType) -> Column:
    if any(len(value) != sql_type["dimension"] for value in values):
        raise ValueError(f"expected {sql_type['dimension']} elements")
    elements = fixed("i" if sql_type["element"] == "int" else "f", [item for value in values for item in value])
    return Column(len(values), children=[elements, sizes_of(values)])


WRITERS: dict[str, Callable[[Sequence[Any], SqlType], Column]] = {
    "number": number_column,
    "float": lambda values, _: fixed("d", values),
    "boolean": lambda values, _: fixed("b", list(map(bool, values))),
    "text": lambda values, _: string_column(list(map(str, values))),
    "binary": lambda values, _: binary_column([expect(value, bytes, bytearray) for value in values]),
    "date": lambda values, _: fixed("i", [expect(value, dt.date).toordinal() - EPOCH_ORDINAL for value in values]),
    "time": time_column,
    "vector": vector_column,
    **dict.fromkeys(TIMESTAMP_KINDS, timestamp_column),
    **dict.fromkeys(DOCUMENT_KINDS, document_column),
}

# What is written in the place of a NULL.
FILLERS: dict[str, Any] = {
    "text": "",
    "binary": b"",
    "date": EPOCH,
    "time": dt.time(),
    "array": [],
    "object": {},
    "map": {},
    **dict.fromkeys(TIMESTAMP_KINDS, EPOCH),
}


def validity_of(present: bytearray) -> bytes:
    bits = present[::-1].translate(b"01".ljust(256))
    return int(bits, 2).to_bytes((len(present) + 63) // 64 * 8, "little")


def presence(values: Sequence[Any], kind: str) -> bytearray:
    """A byte for each value, which is 0 if it is NULL; or none, if none can be."""
    if kind not in DOCUMENT_KINDS:
        return bytearray(map(operator.is_not, values, repeat(None)))
    if set(map(type, values)) <= {dict, list, str, int, float, bool}:
        return bytearray()
    # In a VARIANT, None is JSON null. Any object may be marked as SQL NULL.
    return bytearray(
        kind == "variant" if value is None else not getattr(value, "is_sql_null", False) for value in values
    )


def filled(values: Sequence[Any], present: bytearray, filler: Any) -> list[Any]:
    if present.count(0) > len(present) // 8:
        return [value if is_present else filler for value, is_present in zip(values, present)]
    copy, row = list(values), -1
    while (row := present.find(0, row + 1)) >= 0:
        copy[row] = filler
    return copy


def plain_column(values: Sequence[Any], sql_type: SqlType) -> Column | None:
    """The commonest results, unchecked: None, or any other value that does not fit, makes packing them fail."""
    kind = sql_type["kind"]
    with suppress(TypeError, UnicodeError, struct.error):
        if kind == "number" and sql_type["scale"] == 0 and sql_type["precision"] > 18:
            return fixed("q", values)
        if kind in ("float", "text"):
            return fixed("d", values) if kind == "float" else string_column(values)
    return None


def write_column(values: Sequence[Any], sql_type: SqlType) -> Column:
    kind = sql_type["kind"]
    if column := plain_column(values, sql_type):
        return column
    validity = None
    if 0 in (present := presence(values, kind)):
        filler = [0] * sql_type["dimension"] if kind == "vector" else FILLERS.get(kind, 0)
        values = filled(values, present, filler)
        validity = validity_of(present)
        if column := plain_column(values, sql_type):
            return column._replace(validity=validity)
    try:
        column = WRITERS[kind](values, sql_type)
    except (TypeError, ValueError, ArithmeticError, struct.error) as error:
        name = "VARCHAR" if kind == "text" else kind.upper()
        raise ContractError(f"The result is not a valid {name}: {error}") from None
    return column._replace(validity=validity) if validity else column
