"""What is particular to version 5. The tests of the other Python connector run on it too."""

import asyncio
import gzip

import pandas
import snowflake.connector
from snowflake.connector import aio
from snowflake.connector.connection_config import ConnectionConfig
from snowflake.connector.pandas_tools import write_pandas

ELSEWHERE = {"account": "acme", "user": "etl", "password": "secret", "host": "127.0.0.1", "port": 1}


def test_a_config_object_is_routed():
    assert snowflake.connector.__version__.startswith("5.")
    with snowflake.connector.connect(config=ConnectionConfig(**ELSEWHERE, role="sysadmin")) as connection:
        assert connection.cursor().execute("select current_role()").fetchone() == ("SYSADMIN",)


def test_asyncio():
    async def query():
        async with aio.connect(**ELSEWHERE) as connection:
            cursor = connection.cursor()
            await cursor.execute("select 6 * 7")
            return await cursor.fetchall()

    assert asyncio.run(query()) == [(42,)]


def test_files_go_up_and_come_down(sql, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"{name},1\n")
    uploads = sql("create stage s", f"put file://{tmp_path}/*.csv @s/in")
    assert sorted((row[1], row[6]) for row in uploads) == [("a.csv.gz", "UPLOADED"), ("b.csv.gz", "UPLOADED")]
    assert sql(f"put file://{tmp_path}/a.csv @s/in")[0][6] == "SKIPPED"
    (tmp_path / "out").mkdir()
    sql(f"get @s/in file://{tmp_path}/out")
    assert gzip.decompress((tmp_path / "out/b.csv.gz").read_bytes()) == b"b,1\n"


def test_write_pandas(connection):
    frame = pandas.DataFrame({"N": [1, 2], "TEXT": ["é", "b"], "X": [0.5, 1.5]})
    assert write_pandas(connection, frame, "T", auto_create_table=True)[:3] == (True, 1, 2)
    read = connection.cursor().execute("select * from t order by n").fetch_pandas_all()
    assert read.to_dict("list") == frame.to_dict("list")
