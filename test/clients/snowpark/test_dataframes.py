"""Snowpark's DataFrames: reading, transforming, showing and saving."""

import os
from decimal import Decimal

import pandas as pd
from snowflake.snowpark import Session, Window
from snowflake.snowpark import functions as f
from snowflake.snowpark.types import LongType, StringType, StructField, StructType


def test_login_with_settings(sql):
    sql("create role analyst", "grant role analyst to user admin", "create warehouse small", "create database transit")
    sql("grant usage on warehouse small to role analyst", "grant ownership on database transit to role analyst")
    login = {name: os.environ[f"SNOWFLAKE_{name.upper()}"] for name in ("account", "user", "password")}
    context = {"role": "ANALYST", "warehouse": "SMALL", "database": "TRANSIT"}
    with Session.builder.configs(login | context).create() as session:
        [row] = session.sql("select current_role(), current_warehouse(), current_database()").collect()
    assert list(row) == list(context.values())


def test_transformations(session):
    trips, riders = session.table("main.public.trips"), session.sql("select * from riders")
    assert trips.filter(f.col("line") == "blue").select("id", f.upper("line")).collect() == [(2, "BLUE")]

    joined = trips.join(riders, trips["rider"] == riders["id"], "left").select(trips["id"].alias("trip"), "name")
    assert joined.sort("trip").collect() == [(1, "first"), (2, "first"), (3, None)]

    lines = trips.group_by("line").agg(f.sum("fare").alias("total"), f.avg("fare").alias("mean"))
    assert lines.sort("line").collect() == [("blue", 4, 4), ("red", 10, 5)]

    recency = f.row_number().over(Window.partition_by("rider").order_by(f.col("day").desc()))
    band = f.when(f.col("fare") > 3, f.lit("far")).otherwise(f.lit("near"))
    ranked = trips.with_column("recency", recency).with_column("band", band)
    assert ranked.sort("id").select("recency", "band").collect() == [(2, "near"), (1, "far"), (1, "far")]


def test_actions(session, capsys):
    trips = session.table("trips").sort("id")
    assert trips.count() == 3
    assert trips.collect()[0]["FARE"] == Decimal("2.50")
    assert trips.to_pandas()["LINE"].tolist() == ["red", "blue", "red"]
    trips.select("line").show(2)
    assert capsys.readouterr().out.replace("|", " ").split()[1:] == ['"LINE"', "-" * 10, "red", "blue", "-" * 10]
    trips.explain()
    assert "Logical Execution Plan" in capsys.readouterr().out


def test_saving(session):
    lines = session.table("trips").group_by("line").count()
    lines.write.save_as_table("lines")
    lines.write.mode("append").save_as_table("lines")
    assert session.table("lines").count() == 4
    lines.filter(f.col("count") > 1).write.mode("overwrite").save_as_table("lines")
    assert session.table("lines").collect() == [("red", 2)]


def test_a_cached_result_outlives_its_source(session, sql):
    cached = session.table("trips").filter(f.col("line") == "red").cache_result()
    sql("drop table trips")
    assert cached.group_by("day").agg(f.sum("fare")).collect()[0][1] == 10


def test_staged_files(session, tmp_path):
    stops = pd.DataFrame({"ZONE": [1, 2], "STOP": ["Quay", "Mill, North"]})
    stops.to_parquet(tmp_path / "stops.parquet")
    stops.to_csv(tmp_path / "stops.csv", header=False, index=False)
    session.file.put(f"{tmp_path}/stops.*", "@files/in", auto_compress=False)

    schema = StructType([StructField("zone", LongType()), StructField("stop", StringType())])
    quoted = {"field_optionally_enclosed_by": '"'}
    for frame in (
        session.read.parquet("@files/in/stops.parquet"),
        session.read.options(quoted).schema(schema).csv("@files/in/stops.csv"),
        session.read.options(quoted).csv("@files/in/stops.csv"),
    ):
        assert sorted(frame.collect()) == [(1, "Quay"), (2, "Mill, North")]
