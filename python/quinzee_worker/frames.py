"""Reads and writes the frames that `src/handlers/frames.ts` describes."""

from __future__ import annotations

import json
import struct
from typing import Any, BinaryIO, NamedTuple, Union

Buffer = Union[bytes, bytearray, memoryview]
Message = dict[str, Any]

PREFIX = struct.Struct("<II")


class Column(NamedTuple):
    """A column as plain buffers. `validity` has a bit set for each row that is not NULL."""

    length: int
    width: int = 0
    data: Buffer = b""
    validity: Buffer | None = None
    offsets: Buffer | None = None
    children: list[Column] | None = None


# These recursive functions are no closures, which would keep each frame's body in a cycle until a collection.
def build(layout: Message, body: memoryview) -> Column:
    data, validity, offsets = (
        extent and body[extent[0] : extent[0] + extent[1]]
        for extent in (layout["data"], layout["validity"], layout["offsets"])
    )
    children = layout["children"] and [build(child, body) for child in layout["children"]]
    return Column(layout["length"], layout["width"], data, validity, offsets, children)


def describe(column: Column, body: bytearray) -> Message:
    return {
        "length": column.length,
        "width": column.width,
        "validity": place(column.validity, body),
        "data": place(column.data, body),
        "offsets": place(column.offsets, body),
        "children": column.children and [describe(child, body) for child in column.children],
    }


def place(buffer: Buffer | None, body: bytearray) -> list[int] | None:
    if buffer is None:
        return None
    extent = [len(body), len(buffer)]
    body.extend(buffer)
    body.extend(bytes(-len(buffer) % 8))
    return extent


def read_frame(stream: BinaryIO) -> tuple[Message, list[Column]] | None:
    """Returns None once the warehouse has gone."""
    prefix = stream.read(PREFIX.size)
    if len(prefix) < PREFIX.size:
        return None
    header_size, body_size = PREFIX.unpack(prefix)
    header = json.loads(stream.read(header_size))
    body = memoryview(stream.read(body_size))
    return header["message"], [build(layout, body) for layout in header["columns"]]


def write_frame(stream: BinaryIO, message: Message, columns: list[Column]) -> None:
    body = bytearray()
    header = json.dumps({"message": message, "columns": [describe(column, body) for column in columns]}).encode()
    header += b" " * (-len(header) % 8)
    stream.write(PREFIX.pack(len(header), len(body)) + header + body)
    stream.flush()
