"""Turns what a handler returned into columns, refusing values that the declared type cannot hold."""

from __future__ import annotations

import datetime as dt
import json
import operator
from array import array
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import accumulate
from typing import Any

from .frames import Column
from .types import (
    DOCUMENT_KINDS,
    EPOCH,
    EPOCH_ORDINAL,
    EXACT,
    INTEGER_CODES,
    MICROSECOND,
    ContractError,
    SqlType,
    time_zone,
)


def fixed(code: str, values: Sequence[Any]) -> Column:
    packed = array(code, values)
    return Column(len(packed), packed.itemsize, packed.tobytes())


def offsets_of(values: Sequence[Any]) -> bytes:
    return array("i", list(accumulate(map(len, values), initial=0))).tobytes()


def expect(value: Any, *classes: type) -> Any:
    if not isinstance(value, classes):
        raise TypeError(f"expected {classes[0].__name__}, got {type(value).__name__}")
    return value


def unscaled(value: Any, scale: int) -> int:
    if hasattr(value, "__index__"):
        return int(operator.index(value) * 10**scale)
    exact = value if isinstance(value, Decimal) else Decimal(repr(float(expect(value, float))))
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
    if scale or set(map(type, values)) != {int}:
        values = [unscaled(value, scale) for value in values]
    return integer_column(values, sql_type["precision"])


def binary_column(values: Sequence[bytes]) -> Column:
    return Column(len(values), data=b"".join(values), offsets=offsets_of(values))


def text_column(values: Sequence[Any]) -> Column:
    try:
        whole = "".join(values)
    except TypeError:
        return text_column([str(value) for value in values])
    if whole.isascii():
        return Column(len(values), data=whole.encode(), offsets=offsets_of(values))
    return binary_column([value.encode() for value in values])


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


to_json = json.JSONEncoder(default=json_member, separators=(",", ":"), ensure_ascii=False).encode


def document_column(values: Sequence[Any], sql_type: SqlType) -> Column:
    texts = [to_json(value) for value in values]
    opener = {"array": "[", "object": "{", "map": "{"}.get(sql_type["kind"], "")
    for value, text in zip(values, texts):
        if not text.startswith(opener):
            raise TypeError(f"got {type(value).__name__}")
    return text_column(texts)


def timestamp_column(values: Sequence[Any], sql_type: SqlType, zone_name: str) -> Column:
    kind, scale = sql_type["kind"], sql_type["scale"]
    micros, spare, minutes = [], [], []
    for value in values:
        offset = expect(value, dt.datetime).utcoffset()
        if offset is None and kind != "timestamp_ntz":
            offset = value.replace(tzinfo=time_zone(zone_name)).utcoffset()
        wall = dt.datetime.combine(value.date(), value.time())
        count = (wall - EPOCH - (dt.timedelta(0) if kind == "timestamp_ntz" else offset)) // MICROSECOND
        nanos = count * 1000 + getattr(value, "nanosecond", 0)
        nanos -= nanos % 10 ** (9 - scale)
        micros.append(nanos // 1000)
        spare.append(nanos % 1000)
        minutes.append(offset // dt.timedelta(minutes=1) if offset else 0)
    if kind != "timestamp_tz" and scale <= 6:
        return fixed("q", micros)
    fields = [fixed("q", micros), fixed("h", spare), fixed("h", minutes)]
    return Column(len(values), children=fields if kind == "timestamp_tz" else fields[:2])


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
    return Column(len(values), offsets=offsets_of(values), children=[elements])


WRITERS: dict[str, Callable[[Sequence[Any], SqlType], Column]] = {
    "number": number_column,
    "float": lambda values, _: fixed("d", values),
    "boolean": lambda values, _: fixed("b", list(map(bool, values))),
    "text": lambda values, _: text_column(values),
    "binary": lambda values, _: binary_column([expect(value, bytes, bytearray) for value in values]),
    "date": lambda values, _: fixed("i", [expect(value, dt.date).toordinal() - EPOCH_ORDINAL for value in values]),
    "time": lambda values, _: fixed("q", [nanos_of_day(value) for value in values]),
    "vector": vector_column,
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
}


def validity_of(present: Sequence[bool]) -> bytes:
    bits = bytes(present)[::-1].translate(b"01".ljust(256))
    return int(bits, 2).to_bytes((len(present) + 63) // 64 * 8, "little")


def write_column(values: Sequence[Any], sql_type: SqlType, zone_name: str) -> Column:
    kind = sql_type["kind"]
    is_timestamp = kind.startswith("timestamp")
    validity = None
    if kind in DOCUMENT_KINDS:
        # In a VARIANT, None is JSON null.
        keeps_none = kind == "variant"
        present = [keeps_none if value is None else not getattr(value, "is_sql_null", False) for value in values]
    else:
        present = [value is not None for value in values] if type(None) in set(map(type, values)) else []
    if not all(present):
        filler = EPOCH if is_timestamp else [0] * sql_type["dimension"] if kind == "vector" else FILLERS.get(kind, 0)
        values = [value if is_present else filler for value, is_present in zip(values, present)]
        validity = validity_of(present)
    try:
        column = timestamp_column(values, sql_type, zone_name) if is_timestamp else WRITERS[kind](values, sql_type)
    except (TypeError, ValueError, ArithmeticError) as error:
        name = "VARCHAR" if kind == "text" else kind.upper()
        raise ContractError(f"{type(error).__name__}: the result is not a valid {name}: {error}") from None
    return column._replace(validity=validity)
