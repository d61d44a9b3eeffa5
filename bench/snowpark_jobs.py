"""Runs a Snowpark job for each line read: snowpark_jobs.py JOB ROWS SETTINGS, where the session's settings are JSON."""

import json
import sys
import time

from snowflake.snowpark import DataFrame, Session, functions
from snowflake.snowpark.types import LongType

job, size, settings = sys.argv[1:]
session = Session.builder.configs(json.loads(settings)).create()
orders = [[n, n % 1000, n % 97] for n in range(int(size))]
customers = [[n, f"r{n % 10}"] for n in range(1000)]
session.create_dataframe(orders, schema=["id", "customer", "total"]).write.save_as_table("orders")
session.create_dataframe(customers, schema=["customer", "region"]).write.save_as_table("customers")


def join() -> DataFrame:
    joined = session.table("orders").join(session.table("customers"), "customer")
    return joined.group_by("region").agg(functions.sum("total").alias("revenue"))


def udf() -> DataFrame:
    return session.table("orders").select(functions.sum(functions.call_udf("remainder", functions.col("id"))))


if job == "udf":
    session.udf.register(lambda n: n % 97, LongType(), [LongType()], name="remainder")

for _ in sys.stdin:
    start = time.perf_counter()
    rows = {"join": join, "udf": udf}[job]().collect()
    print(json.dumps([(time.perf_counter() - start) * 1000, sum(int(row[-1]) for row in rows)]), flush=True)
