"""The worker's end of its pipe: takes requests, and lets a handler ask the warehouse for something during one."""

from __future__ import annotations

import os
import threading
from collections import deque
from itertools import cycle
from typing import NamedTuple

from .frames import PREFIX, Column, Message, decode_columns, encode_columns, encode_header, parse_header

DESCRIPTOR = 3
# See `src/handlers/tray.ts`.
TRAY = 5
SLOT_BYTES = 2**21

os.set_blocking(DESCRIPTOR, True)
os.set_inheritable(DESCRIPTOR, False)
os.set_inheritable(TRAY, False)
incoming = os.fdopen(DESCRIPTOR, "rb", 1 << 18)
outgoing = os.fdopen(DESCRIPTOR, "wb", closefd=False)
rings = cycle([bytes([count % 256]) for count in range(1, 257)])


class Frame(NamedTuple):
    message: Message
    columns: list[Column]
    # Where in the tray the columns came, or else 0.
    slot: int


# The requests that came while a response was awaited.
postponed: deque[Frame] = deque()

# Held between requests too, when there is no statement on whose behalf a handler's thread could ask.
in_use = threading.Lock()
in_use.acquire()


def read() -> Frame:
    prefix = incoming.read(PREFIX.size)
    if len(prefix) < PREFIX.size:
        # The warehouse has gone, and a handler's threads must not keep the process alive.
        os._exit(0)
    header_size, body_size, slot = PREFIX.unpack(prefix)
    message = parse_header(incoming.read(header_size))
    body = os.pread(TRAY, body_size, slot * SLOT_BYTES) if slot else incoming.read(body_size)
    return Frame(message, decode_columns(body), slot)


def park(body: bytes, slot: int) -> bool:
    try:
        return slot > 0 and len(body) <= SLOT_BYTES and os.pwrite(TRAY, body, slot * SLOT_BYTES) == len(body)
    except OSError:
        # The disk is full.
        return False


def write(message: Message, columns: list[Column], slot: int = 0) -> None:
    header, body = encode_header(message), encode_columns(columns)
    is_parked = park(body, slot)
    os.pwrite(TRAY, next(rings), 0)
    outgoing.write(PREFIX.pack(len(header), len(body), slot if is_parked else 0) + header)
    if not is_parked:
        outgoing.write(body)
    outgoing.flush()


def next_request() -> Frame:
    frame = postponed.popleft() if postponed else read()
    in_use.release()
    return frame


def reply(message: Message, columns: list[Column], slot: int) -> None:
    in_use.acquire()
    write(message, columns, slot)


def ask(question: Message) -> tuple[Message, list[Column]]:
    """Returns the response's value and columns. A refusal is a ValueError."""
    with in_use:
        write({"ask": question}, [])
        while (frame := read()).message["op"] != "response":
            postponed.append(frame)
    response, columns, _ = frame
    if "error" in response:
        raise ValueError(response["error"]["message"])
    return response.get("value", {}), columns
