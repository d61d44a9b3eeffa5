"""The join of dataframes.mjs in Snowpark's local testing mode. Runs it for each line read."""

import json
import sys
import time

from snowflake.snowpark import Session, functions

session = Session.builder.config("local_testing", True).create()
orders = [[n, n % 1000, n % 97] for n in range(int(sys.argv[1]))]
customers = [[n, f"r{n % 10}"] for n in range(1000)]
session.create_dataframe(orders, schema=["id", "customer", "total"]).write.save_as_table("orders")
session.create_dataframe(customers, schema=["customer", "region"]).write.save_as_table("customers")

for _ in sys.stdin:
    start = time.perf_counter()
    joined = session.table("orders").join(session.table("customers"), "customer")
    rows = joined.group_by("region").agg(functions.sum("total").alias("revenue")).collect()
    print(json.dumps([(time.perf_counter() - start) * 1000, sum(int(row[1]) for row in rows)]), flush=True)
