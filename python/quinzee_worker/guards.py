"""Gives ordinary handler code Snowflake's errors where there is no sandbox. This is no security boundary."""

from __future__ import annotations

import errno
import os
import sys
from typing import Any

GATE = os.environ["QUINZEE_GATE"]
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

# The positions of the paths that each audit event changes.
CHANGED_PATHS = {
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rmdir": (0,),
    "os.rename": (0, 1),
    "os.link": (1,),
    "os.symlink": (1,),
    "os.chmod": (0,),
    "os.truncate": (0,),
}

WRITABLE = tuple(os.path.realpath(folder) + "/" for folder in ("/tmp", os.environ.get("TMPDIR", "/tmp"), "/dev"))


def check_writable(path: Any) -> None:
    if not isinstance(path, int) and not (os.path.realpath(os.fsdecode(path)) + "/").startswith(WRITABLE):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS), path)


def audit(event: str, args: tuple[Any, ...]) -> None:
    if event == "open" and args[2] & WRITING_FLAGS:
        check_writable(args[0])
    elif event in CHANGED_PATHS:
        for position in CHANGED_PATHS[event]:
            check_writable(args[position])
    elif (
        event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname") and GATE not in args
    ):
        raise OSError(errno.ENETUNREACH, os.strerror(errno.ENETUNREACH))


def install() -> None:
    sys.addaudithook(audit)
