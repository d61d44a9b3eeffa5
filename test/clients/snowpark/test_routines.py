"""Snowpark's pickled handlers. The server installs their packages the first time that it sees them."""

import re
import shutil
import sys

import pytest
from snowflake.snowpark import Session
from snowflake.snowpark import functions as f
from snowflake.snowpark.exceptions import SnowparkSQLException
from snowflake.snowpark.types import IntegerType, PandasSeries, StringType, StructField, StructType

PERMANENT = {"is_permanent": True, "stage_location": "@files", "replace": True}


def test_scalar_and_pandas_functions(session):
    @f.udf(name="zone", return_type=StringType(), input_types=[IntegerType()], replace=True)
    def zone(rider):
        return "inner" if rider < 5 else "outer"

    @f.udf
    def titled(lines: PandasSeries[str]) -> PandasSeries[str]:
        return lines.str.title()

    doubled = session.udf.register(lambda n: n * 2, return_type=IntegerType(), input_types=[IntegerType()])
    rows = session.table("trips").sort("id").select(zone("rider"), titled("line"), doubled("id")).collect()
    assert rows == [("inner", "Red", 2), ("inner", "Blue", 4), ("outer", "Red", 6)]


def test_a_permanent_function_with_a_package_outlives_its_session(session, sql):
    @f.udf(name="ordinal", packages=["humanize"], **PERMANENT)
    def ordinal(n: int) -> str:
        import humanize

        return humanize.ordinal(n)

    session.close()
    assert sql("select ordinal(22)") == [("22nd",)]


def test_a_table_function(session):
    columns = StructType([StructField("letter", StringType()), StructField("place", IntegerType())])

    @f.udtf(name="spell", output_schema=columns, input_types=[StringType()], replace=True)
    class Spell:
        def process(self, word):
            return ((letter, place) for place, letter in enumerate(word))

        def end_partition(self):
            pass

    spelt = session.table("trips").filter("id = 1").join_table_function("spell", f.col("line"))
    assert spelt.sort("place").select("id", "letter").collect() == [(1, "r"), (1, "e"), (1, "d")]


def test_a_procedure_is_called_and_scheduled(session, sql):
    @f.sproc(name="archive", packages=["snowflake-snowpark-python"], **PERMANENT)
    def archive(session: Session) -> str:
        past = session.table("trips").filter(f.col("day") < f.current_date()).select("id")
        past.write.mode("append").save_as_table("archived")
        return f"{past.count()} trips"

    assert archive() == "3 trips"
    assert session.sql("call archive()").collect() == [("3 trips",)]
    assert sql("select count(*) from archived") == [(6,)]
    sql("create task nightly warehouse = compute_wh schedule = 'USING CRON 0 2 * * * UTC' as call archive()")
    assert sql("alter task nightly resume", "show tasks", 'select "state" from table(result_scan(-1))') == [
        ("started",)
    ]


def test_a_handler_runs_on_the_clients_python(session):
    version = f.udf(lambda: str(sys.version_info[:2]), return_type=StringType())
    assert session.range(1).select(version()).collect() == [(str(sys.version_info[:2]),)]


def test_the_error_names_a_python_that_is_missing(session):
    missing = next(version for version in ("3.15", "3.14", "3.9") if not shutil.which(f"python{version}"))
    with session.query_history() as history:
        f.udf(lambda: 1, name="one", return_type=IntegerType(), replace=True)
    # The statement as a client on that Python would send it.
    statement = re.sub(r"RUNTIME_VERSION=\S+", f"RUNTIME_VERSION={missing}", history.queries[-1].sql_text)
    with pytest.raises(SnowparkSQLException, match=f"needs Python {missing}, which is not installed"):
        session.sql(statement).collect()
