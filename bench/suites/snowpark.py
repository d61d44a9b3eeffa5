"""One Snowpark for Python program, on Quinzee and in Snowpark's local testing mode."""

from collections.abc import Iterator

from contenders import PASSWORD, QUINZEE
from jobs import figures, local_snowpark, snowpark
from measure import Measure, compare

TITLES = {"join": "Snowpark: join 100k rows with 1k, and group", "udf": "Snowpark: a scalar UDF over 100k rows"}


def run() -> Iterator[Measure]:
    for job, title in TITLES.items():
        with QUINZEE.cursor() as cursor:
            shared = ("host", "port", "account", "user", "database", "schema")
            settings = {name: getattr(cursor.connection, name) for name in shared}
            ours = snowpark(QUINZEE.name, job, settings | {"protocol": "http", "password": PASSWORD})
            yield compare(title, "ms", [ours, local_snowpark(job)], figures, rounds=7)
