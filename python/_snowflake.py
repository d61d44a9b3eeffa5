"""The module that Snowflake gives to handlers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

Handler = TypeVar("Handler", bound=Callable[..., object])


def vectorized(input: type, max_batch_size: int | None = None) -> Callable[[Handler], Handler]:
    """Marks a handler as taking a batch of rows at once."""

    def mark(handler: Handler) -> Handler:
        vars(handler)["_sf_vectorized_input"] = input
        if max_batch_size is not None:
            vars(handler)["_sf_max_batch_size"] = max_batch_size
        return handler

    return mark


def udf_init_once(function: Handler) -> Handler:
    """Runs a function when the handler's module loads."""
    function()
    return function
