"""The module that Snowflake gives to handlers."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, NoReturn, TypeVar

from quinzee_worker.channel import ask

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


class UsernamePassword(NamedTuple):
    username: str
    password: str


def _secret(alias: str, expected_type: str | None = None) -> dict[str, str]:
    secret, _ = ask({"op": "secret", "alias": alias})
    if expected_type not in (None, secret["type"]):
        raise ValueError(f"Secret '{alias}' is of type {secret['type']}, not {expected_type}.")
    return secret


def get_secret_type(secret_name: str) -> str:
    return _secret(secret_name)["type"]


def get_generic_secret_string(secret_name: str) -> str:
    return _secret(secret_name, "GENERIC_STRING")["text"]


def get_username_password(secret_name: str) -> UsernamePassword:
    secret = _secret(secret_name, "PASSWORD")
    return UsernamePassword(secret["username"], secret["password"])


def _refused(name: str) -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise NotImplementedError(f"Unsupported feature '_snowflake.{name}'.")

    return refuse


get_oauth_access_token = _refused("get_oauth_access_token")
get_cloud_provider_token = _refused("get_cloud_provider_token")
get_wif_token = _refused("get_wif_token")
cancel_query = _refused("cancel_query")
