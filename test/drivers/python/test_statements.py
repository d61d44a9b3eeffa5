"""Running statements: counts, errors, several at once, slow ones and cancelled ones."""

import pytest
from snowflake.connector.errors import DatabaseError, IntegrityError, ProgrammingError

ENDLESS = "SELECT SYSTEM$WAIT(50)"


def test_row_counts(cursor):
    cursor.execute("CREATE OR REPLACE TABLE t (n INT, s TEXT)")
    assert cursor.executemany("INSERT INTO t VALUES (?, ?)", [(n, str(n)) for n in range(40000)]).rowcount == 40000
    assert cursor.execute("UPDATE t SET s = 'x' WHERE n < ?", [3]).rowcount == 3
    assert cursor.execute("DELETE FROM t WHERE n > 9").rowcount == 39990


def test_errors(cursor):
    with pytest.raises(ProgrammingError) as missing:
        cursor.execute("SELECT * FROM nowhere")
    assert (missing.value.errno, missing.value.sqlstate) == (2003, "42S02")
    assert missing.value.sfqid
    cursor.execute("CREATE OR REPLACE TABLE t (n INT NOT NULL)")
    with pytest.raises(IntegrityError):
        cursor.execute("INSERT INTO t VALUES (NULL)")


def test_describing_runs_nothing(cursor):
    cursor.execute("CREATE OR REPLACE TABLE t (n INT)")
    assert [column.name for column in cursor.describe("INSERT INTO t VALUES (1)")] == ["number of rows inserted"]
    assert cursor.execute("SELECT * FROM t").fetchall() == []


def test_context_follows_use(connect):
    connection = connect(schema='"not there"')
    assert (connection.database, connection.schema) == ("MAIN", None)
    connection.cursor().execute("CREATE OR REPLACE DATABASE other")
    connection.cursor().execute("USE DATABASE other")
    assert (connection.database, connection.schema) == ("OTHER", "PUBLIC")


def test_several_statements(cursor):
    cursor.execute("SELECT ?; SELECT '?', ?, ?", [1, 2, 3], num_statements=2)
    assert cursor.fetchall() == [(1,)]
    assert cursor.nextset().fetchall() == [("?", 2, 3)]
    assert cursor.nextset() is None
    assert cursor.execute("SELECT 4;", num_statements=0).fetchall() == [(4,)]


@pytest.mark.parametrize("count", [None, 3])
def test_statement_count_must_match(cursor, count):
    with pytest.raises(ProgrammingError, match="Actual statement count 2 did not match"):
        cursor.execute("SELECT 1; SELECT 2", num_statements=count)


def test_several_statements_stop_at_a_failure(cursor):
    cursor.execute("CREATE OR REPLACE TABLE t (n INT)")
    with pytest.raises(ProgrammingError, match="does not exist or not authorized") as failure:
        cursor.execute("INSERT INTO t VALUES (1); SELECT * FROM nowhere; INSERT INTO t VALUES (2)", num_statements=0)
    assert failure.value.errno == 100132
    assert cursor.execute("SELECT * FROM t").fetchall() == [(1,)]


def test_slow_statement_is_polled(cursor):
    assert cursor.execute("SELECT SYSTEM$WAIT(700, 'MILLISECONDS')").fetchall() == [("waited 700 milliseconds",)]


def test_async(cursor):
    cursor.execute_async("SELECT 6 * 7; SELECT 1", num_statements=2)
    cursor.get_results_from_sfqid(cursor.sfqid)
    assert cursor.fetchall() == [(42,)]
    cursor.execute_async("SELECT 1 / 0")
    # The connector raises the subclass only if the statement had already failed when it first asked.
    with pytest.raises(DatabaseError, match="Division by zero"):
        cursor.get_results_from_sfqid(cursor.sfqid)
        cursor.fetchall()


def test_cancel(cursor):
    query = cursor.execute_async(ENDLESS)["queryId"]
    assert cursor.connection.get_query_status(query).name == "RUNNING"
    assert cursor.abort_query(query)
    with pytest.raises(ProgrammingError, match="canceled"):
        cursor.connection.get_query_status_throw_if_error(query)
    assert not cursor.abort_query(query)


def test_client_timeout(cursor):
    with pytest.raises(ProgrammingError) as failure:
        cursor.execute(ENDLESS, timeout=1)
    assert failure.value.errno == 604


def test_transactions(connect, cursor):
    cursor.execute("CREATE OR REPLACE TABLE t (n INT)")
    writer = connect(autocommit=False)
    writer.cursor().execute("INSERT INTO t VALUES (1)")
    assert cursor.execute("SELECT * FROM t").fetchall() == []
    writer.commit()
    writer.cursor().execute("DELETE FROM t")
    writer.close()
    assert cursor.execute("UPDATE t SET n = 2").rowcount == 1
