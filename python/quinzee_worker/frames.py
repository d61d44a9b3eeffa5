"""Reads and writes the frames that `src/handlers/frames.ts` describes."""

from __future__ import annotations

import json
import struct
from functools import lru_cache
from typing import Any, NamedTuple, Union

Buffer = Union[bytes, bytearray, memoryview]
Message = dict[str, Any]

PREFIX = struct.Struct("<III4x")
DESCRIPTOR = struct.Struct("<6i")


class Column(NamedTuple):
    """A column as plain buffers. `validity` has a bit set for each row that is not NULL."""

    length: int
    width: int = 0
    data: Buffer = b""
    validity: Buffer | None = None
    offsets: Buffer | None = None
    children: list[Column] | None = None


def read_columns(body: memoryview, start: int, count: int, columns: list[Column]) -> int:
    """Appends so many columns, or with -1 all that are left, and returns where they end."""
    while len(columns) != count and start < len(body):
        length, width, validity_size, data_size, offsets_size, child_count = DESCRIPTOR.unpack_from(body, start)
        start += DESCRIPTOR.size
        validity = offsets = None
        if validity_size >= 0:
            validity = body[start : start + validity_size]
            start += validity_size + -validity_size % 8
        data = body[start : start + data_size]
        start += data_size + -data_size % 8
        if offsets_size >= 0:
            offsets = body[start : start + offsets_size]
            start += offsets_size + -offsets_size % 8
        children: list[Column] | None = None
        if child_count >= 0:
            start = read_columns(body, start, child_count, children := [])
        columns.append(Column(length, width, data, validity, offsets, children))
    return start


def write_columns(columns: list[Column], pieces: list[Buffer]) -> None:
    for length, width, data, validity, offsets, children in columns:
        pieces.append(
            DESCRIPTOR.pack(
                length,
                width,
                -1 if validity is None else len(validity),
                len(data),
                -1 if offsets is None else len(offsets),
                -1 if children is None else len(children),
            )
        )
        for buffer in (validity, data, offsets):
            if buffer:
                pieces += (buffer, bytes(-len(buffer) % 8))
        if children:
            write_columns(children, pieces)


@lru_cache(maxsize=4)
def parse_header(header: bytes) -> Message:
    """The requests of one call mostly have the same header."""
    message: Message = json.loads(header)
    return message


def decode_columns(body: bytes) -> list[Column]:
    columns: list[Column] = []
    read_columns(memoryview(body), 0, -1, columns)
    return columns


def encode_header(message: Message) -> bytes:
    header = json.dumps(message).encode() if message else b"{}"
    return header + b" " * (-len(header) % 8)


def encode_columns(columns: list[Column]) -> bytes:
    pieces: list[Buffer] = []
    write_columns(columns, pieces)
    return b"".join(pieces)
