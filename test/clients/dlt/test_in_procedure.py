"""dlt inside Python procedures. The server installs their packages the first time that it sees them."""

import os

import pytest
from snowflake.connector import ProgrammingError

DEPENDENCIES = """requests pendulum simplejson PyYAML semver orjson packaging typing-extensions tenacity humanize
    sqlglot pathvalidate fsspec ply giturlparse pluggy pytz setuptools""".split()  # noqa: SIM905


def procedure(name, options, body):
    return f"""create procedure {name} returns text language python runtime_version = '3.11' handler = 'main'
        {options} as $$\n{body}$$"""


def test_wheels_from_a_stage(sql):
    wheels = sorted(os.listdir(os.environ["WHEELS"]))
    body = f"""import sys
sys.path += [sys._xoptions["snowflake_import_directory"] + "/" + wheel for wheel in {wheels}]
import dlt

def main(session, load):
    if load:
        dlt.pipeline("stuck", destination="snowflake")
    return dlt.__version__
"""
    options = f"packages = {tuple(DEPENDENCIES)} imports = {tuple(f'@wheels/{wheel}' for wheel in wheels)}"
    sql("create stage wheels", f"put file://{os.environ['WHEELS']}/*.whl @wheels auto_compress = false")
    assert sql(procedure("hosted(load boolean)", options, body), "call hosted(false)") == [("1.20.0",)]
    with pytest.raises(ProgrammingError, match="Read-only file system"):
        sql("call hosted(true)")


def test_a_pipeline_loads_into_this_warehouse(sql):
    body = """import dlt

def main(session, token):
    login = {"host": "acme-prod", "username": "loader", "password": token, "database": "LAKE", "role": "SYSADMIN"}
    destination = dlt.destinations.snowflake(credentials=login)
    pipeline = dlt.pipeline("inside", destination=destination, dataset_name="raw", pipelines_dir="/tmp/pipelines")
    pipeline.run([{"id": 1}, {"id": 2}], table_name="items", write_disposition="replace")
    return dlt.__version__
"""
    options = "artifact_repository = snowflake.snowpark.pypi_shared_repository packages = ('dlt[snowflake]==1.31.0')"
    sql("create database lake", "grant all on database lake to role sysadmin")
    sql("create user loader type = service", "grant role sysadmin to user loader")
    [(_, token)] = sql("alter user loader add pat loading role_restriction = 'SYSADMIN'")
    assert sql(procedure("load(token text)", options, body), f"call load('{token}')") == [("1.31.0",)]
    assert "Inside a procedure on Snowflake" in str(sql("select * from table(query_log(last_query_id()))"))
    assert sql("select id from lake.raw.items order by id") == [(1,), (2,)]
