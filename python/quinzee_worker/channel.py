"""The worker's end of its pipe: takes requests, and lets a handler ask the warehouse for something during one."""

from __future__ import annotations

import os
import threading
from collections import deque
from itertools import cycle

from .frames import Column, Message, encode_frame, read_frame

DESCRIPTOR = 3
# A file that holds the last byte of the number of frames sent; see `src/handlers/channel.ts`.
BELL = 5

os.set_blocking(DESCRIPTOR, True)
os.set_inheritable(DESCRIPTOR, False)
os.set_inheritable(BELL, False)
incoming = os.fdopen(DESCRIPTOR, "rb", 1 << 18)
outgoing = os.fdopen(DESCRIPTOR, "wb", closefd=False)
rings = cycle([bytes([count % 256]) for count in range(1, 257)])

# The requests that came while a response was awaited.
postponed: deque[tuple[Message, list[Column]]] = deque()

# Held between requests too, when there is no statement on whose behalf a handler's thread could ask.
in_use = threading.Lock()
in_use.acquire()


def read() -> tuple[Message, list[Column]]:
    frame = read_frame(incoming)
    if frame is None:
        # A handler's threads must not keep the process alive.
        os._exit(0)
    return frame


def write(message: Message, columns: list[Column]) -> None:
    frame = encode_frame(message, columns)
    os.pwrite(BELL, next(rings), 0)
    outgoing.write(frame)
    outgoing.flush()


def next_request() -> tuple[Message, list[Column]]:
    frame = postponed.popleft() if postponed else read()
    in_use.release()
    return frame


def reply(message: Message, columns: list[Column]) -> None:
    in_use.acquire()
    write(message, columns)


def ask(question: Message) -> tuple[Message, list[Column]]:
    """Returns the response's value and columns. A refusal is a ValueError."""
    with in_use:
        write({"ask": question}, [])
        while (frame := read())[0]["op"] != "response":
            postponed.append(frame)
    response, columns = frame
    if "error" in response:
        raise ValueError(response["error"]["message"])
    return response.get("value", {}), columns
