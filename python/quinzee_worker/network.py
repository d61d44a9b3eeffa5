"""Sends a handler's TCP connections through the warehouse's gate, which `src/handlers/network/gate.ts` describes."""

from __future__ import annotations

import errno
import os
import socket
from typing import Any

GATE = os.environ["QUINZEE_GATE"]
INTERNET = (socket.AF_INET, socket.AF_INET6)

direct_connect = socket.socket.connect
direct_setsockopt = socket.socket.setsockopt


def connect(self: socket.socket, address: Any) -> None:
    """Puts a connection to the gate in the place of the socket's own, so that no thread need relay it."""
    if self.family not in INTERNET or self.type != socket.SOCK_STREAM:
        return direct_connect(self, address)
    with socket.socket(socket.AF_UNIX) as gate:
        gate.settimeout(self.gettimeout() or None)
        direct_connect(gate, GATE)
        gate.sendall(f"{address[0]} {address[1]}\n".encode())
        refusal = b""
        # A byte at a time, since what follows the line is the handler's.
        while (byte := gate.recv(1)) != b"\n":
            if not byte:
                raise OSError(errno.ENETUNREACH, os.strerror(errno.ENETUNREACH))
            refusal += byte
        if refusal:
            raise OSError(errno.ENETUNREACH, refusal.decode())
        os.dup2(gate.fileno(), self.fileno(), inheritable=False)
    self.settimeout(self.gettimeout())


def setsockopt(self: socket.socket, level: int, *option: Any) -> None:
    if level != socket.IPPROTO_TCP:
        direct_setsockopt(self, level, *option)


def getaddrinfo(host: str | bytes, port: int | str | None, *_: Any, **__: Any) -> list[tuple[Any, ...]]:
    """Leaves the name for the gate to resolve."""
    name = host.decode() if isinstance(host, bytes) else host
    return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (name, int(port or 0)))]


def install() -> None:
    for name, replacement in {"connect": connect, "setsockopt": setsockopt}.items():
        setattr(socket.socket, name, replacement)
    vars(socket)["getaddrinfo"] = getaddrinfo
