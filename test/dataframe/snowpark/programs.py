"""The programs of programs.ts, in Snowpark for Python. Prints each one's column names and rows as JSON."""

import datetime
import decimal
import json
import math
import sys

from snowflake.snowpark import Session, Window
from snowflake.snowpark import functions as f
from snowflake.snowpark.functions import col, lit

session = Session.builder.configs(json.loads(sys.argv[1])).create()
staff, depts = session.table("staff"), session.table("depts")
boss = staff.select(col("id").alias("boss_id"), col("name").alias("boss_name"))
by_pay = Window.partition_by("dept").order_by(col("pay").desc(), "id")
by_id = Window.order_by("id")
low, even = staff.filter(col("id") < 12).select("dept"), staff.filter(col("id") % 10 == 3).select("dept")


def merged():
    staff.select("id", "pay").filter(col("id") < 8).write.save_as_table("py_pay", mode="overwrite")
    target = session.table("py_pay")
    source = session.create_dataframe([[1, 0], [2, 5], [99, 7]], schema=["k", "amount"])
    clauses = [
        f.when_matched(source["amount"] == 0).delete(),
        f.when_matched().update({"pay": target["pay"] + source["amount"]}),
        f.when_not_matched().insert({"id": source["k"], "pay": source["amount"]}),
    ]
    target.merge(source, target["id"] == source["k"], clauses)
    target.update({"pay": 1}, col("id") == 3)
    target.delete(col("id") == 4)
    return target


PROGRAMS = {
    "filter": lambda: staff.filter((col("pay") > 1200) & (col("dept") != "hr") | col("dept").is_null()).select("id"),
    "arithmetic": lambda: staff.select(
        (col("pay") * 3 - col("id")).alias("a"), (col("id") / 7).alias("b"), (-col("id") % 4).alias("c")
    ),
    "withColumn": lambda: (
        staff.with_column("name", f.upper("name")).with_column("n", f.length("name") + col("id")).drop("info", "score")
    ),
    "rename": lambda: depts.rename({"city": "town", "floor": "level"}),
    "when": lambda: staff.select(
        "id", f.when(col("pay") > 1300, "high").when(col("pay") > 1100, "mid").otherwise("low").alias("band")
    ),
    "predicates": lambda: staff.select(
        col("dept").isin(["dev", "hr"]).alias("a"),
        col("id").between(5, 9).alias("b"),
        col("name").like("p1%").alias("c"),
        col("dept").equal_null(lit(None)).alias("d"),
    ),
    "subquery": lambda: staff.filter(col("dept").isin(depts.filter(col("floor") > 1).select("dept"))).select("id"),
    "sorted nulls": lambda: staff.sort("dept", col("pay").desc(), "id").select("id"),
    "sorted page": lambda: staff.sort(col("hired").desc()).limit(5, offset=3).select("id", "hired"),
    "inner join": lambda: staff.select("id", "dept").join(depts, "dept"),
    "left join": lambda: staff.select("id", "dept").join(depts, "dept", "left"),
    "right join": lambda: staff.select("id", "dept").join(depts, "dept", "right"),
    "full join": lambda: staff.select("id", "dept").join(depts, "dept", "full"),
    "semi join": lambda: depts.join(staff, "dept", "semi"),
    "anti join": lambda: depts.join(staff, "dept", "anti"),
    "cross join": lambda: depts.select("floor").cross_join(depts.select("city")),
    "self join": lambda: staff.join(boss, staff["boss"] == boss["boss_id"], "left").select("name", "boss_name"),
    "groupBy": lambda: staff.group_by("dept").agg(
        f.sum("pay"), f.avg("pay").alias("mean"), f.count_distinct("boss").alias("bosses"), f.max("hired").alias("last")
    ),
    "having": lambda: staff.group_by(f.year("hired").alias("y")).count().filter(col("count") > 6),
    "rollup": lambda: staff.rollup("dept", "boss").agg(f.min("pay").alias("least")),
    "cube": lambda: staff.cube("dept", "boss").agg(f.count("pay").alias("n")),
    "pivot": lambda: staff.select("boss", "dept", "pay").pivot("dept", ["dev", "ops"]).sum("pay"),
    "unpivot": lambda: staff.select("name", "id", "boss").unpivot("v", "k", ["id", "boss"]),
    "ranks": lambda: staff.select("id", f.row_number().over(by_pay).alias("n"), f.ntile(3).over(by_pay).alias("t")),
    "frames": lambda: staff.select(
        f.sum("pay").over(by_id.rows_between(-2, 1)).alias("near"),
        f.lag("name", 2, "none").over(by_id).alias("before"),
        f.max("pay").over(by_id.rows_between(Window.CURRENT_ROW, Window.UNBOUNDED_FOLLOWING)).alias("ahead"),
    ),
    "unions": lambda: low.union(even).union_all(even),
    "by name": lambda: depts.select("dept", "city").union_all_by_name(depts.select("city", "dept")).distinct(),
    "intersect and except": lambda: low.except_(even).union_all(low.intersect(even)),
    "dropNull": lambda: staff.select("id", "dept", "pay", "score").dropna(),
    "fillNull": lambda: staff.select("dept", "score").fillna({"dept": "none", "score": 0.5}),
    "describe": lambda: staff.select("name", "pay").describe(),
    "flatten": lambda: (
        staff.select("id", "info")
        .join_table_function("flatten", input=col("info")["tags"])
        .select("id", "index", col("value").cast("int").alias("tag"))
    ),
    "text and dates": lambda: staff.select(
        f.concat("name", lit("-"), "dept").alias("a"),
        f.substring("name", 2, 2).alias("b"),
        f.datediff("month", "hired", f.to_date(lit("2025-01-01"))).alias("c"),
        f.date_trunc("quarter", "hired").alias("d"),
    ),
    "listagg": lambda: staff.group_by("dept").agg(f.listagg("id", ",").within_group(col("id").desc()).alias("ids")),
    "range": lambda: session.range(10, -5, -4).with_column("sq", col("id") * col("id")),
    "merge": merged,
}


def plain(value):
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, float) and math.isnan(value):
        return "NaN"
    return float(value) if isinstance(value, decimal.Decimal) else value


def outcome(frame):
    rows = frame.collect()
    return {"names": list(rows[0].as_dict()), "rows": [[plain(value) for value in row] for row in rows]}


print(json.dumps({name: outcome(program()) for name, program in PROGRAMS.items()}))
