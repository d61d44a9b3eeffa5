"""Stands in for `snowflake.snowpark.files`, as Snowflake's own runtime does: it reads staged files in any handler."""

from __future__ import annotations

import io
from typing import NoReturn

from quinzee_worker.channel import ask


class SnowflakeFile(io.BytesIO):
    @staticmethod
    def open(
        file_location: str, mode: str = "r", is_owner_file: bool = False, *, require_scoped_url: bool = True
    ) -> io.BytesIO | io.TextIOWrapper:
        if mode not in ("r", "rb"):
            raise ValueError(f"Invalid mode '{mode}' for SnowflakeFile.open. Supported modes are 'r' and 'rb'.")
        _, (content,) = ask(
            {"op": "file", "location": file_location, "scoped": require_scoped_url and not is_owner_file}
        )
        file = SnowflakeFile(content.data)
        return file if mode == "rb" else TextFile(file, "utf-8")

    @staticmethod
    def open_new_result(mode: str = "w") -> NoReturn:
        raise NotImplementedError("Unsupported feature 'SnowflakeFile.open_new_result'.")

    def readall(self) -> bytes:
        return self.read()


class TextFile(io.TextIOWrapper):
    def readall(self) -> str:
        return self.read()
