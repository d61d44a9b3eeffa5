import pytest
from snowflake.snowpark import Session


@pytest.fixture
def session(sql):
    sql(
        "create table riders (id int, name text) as select * from values (1, 'first'), (2, 'second')",
        """create table trips (id int, rider int, line text, fare number(6, 2), day date) as select * from values
            (1, 1, 'red', 2.50, '2024-03-01'), (2, 1, 'blue', 4.00, '2024-03-02'), (3, 9, 'red', 7.50, '2024-03-01')""",
        "create stage files",
    )
    with Session.builder.configs({"connection_name": "default"}).create() as session:
        yield session
