import datetime
from decimal import Decimal

import pytest
import sqlalchemy as sa
from snowflake.sqlalchemy import URL, MergeInto
from sqlalchemy import orm


@pytest.fixture
def engine():
    url = URL(account="acme", user="etl", password="secret", database="main", schema="public")
    engine = sa.create_engine(url)
    yield engine
    engine.dispose()


def test_reflection(engine, sql):
    sql(
        "create schema shop",
        "create sequence numbers start 10",
        """create table customers (id int identity(5, 2) primary key, email varchar(80) not null,
            joined date default current_date(), constraint one_email unique (email)) comment = 'Who buys'""",
        """create table orders (id bigint, line int, customer int, total number(10, 2) comment 'In euros', ok boolean,
            at timestamp_tz, weight float, extra variant, tags array, raw binary(4), "MixedCase" time,
            primary key (id, line), constraint buyer foreign key (customer) references customers (id))""",
        "create view big comment = 'Large ones' as select id from orders where total > 100",
    )
    inspector = sa.inspect(engine)
    assert {"shop", "public"} <= set(inspector.get_schema_names())
    assert inspector.get_table_names("shop") == ["customers", "orders"]
    assert inspector.get_view_names("shop") == ["big"]
    assert inspector.get_sequence_names("shop") == ["numbers"]
    assert inspector.get_view_definition("big", "shop").endswith("where total > 100")
    assert inspector.has_table("orders", "shop") and not inspector.has_table("nope", "shop")
    assert inspector.get_table_comment("customers", "shop") == {"text": "Who buys"}
    assert inspector.get_table_comment("big", "shop") == {"text": "Large ones"}
    assert inspector.get_pk_constraint("orders", "shop")["constrained_columns"] == ["id", "line"]
    assert inspector.get_unique_constraints("customers", "shop") == [{"name": "one_email", "column_names": ["email"]}]
    assert inspector.get_indexes("orders", "shop") == []

    metadata = sa.MetaData(schema="shop")
    metadata.reflect(engine, views=True)
    customers, orders = metadata.tables["shop.customers"], metadata.tables["shop.orders"]
    assert {column.name: column.type.compile(engine.dialect) for column in orders.c} == {
        "id": "DECIMAL(38, 0)",
        "line": "DECIMAL(38, 0)",
        "customer": "DECIMAL(38, 0)",
        "total": "DECIMAL(10, 2)",
        "ok": "BOOLEAN",
        "at": "TIMESTAMP_TZ",
        "weight": "FLOAT",
        "extra": "VARIANT",
        "tags": "ARRAY",
        "raw": "BINARY",
        "MixedCase": "TIME",
    }
    assert orders.c.total.comment == "In euros"
    assert orders.c.customer.references(customers.c.id)
    assert (customers.c.id.identity.start, customers.c.id.identity.increment) == ("5", "2")
    assert (customers.c.email.nullable, customers.c.email.type.length) == (False, 80)
    assert customers.c.joined.server_default.arg.text.upper() == "CURRENT_DATE()"
    assert metadata.tables["shop.big"].c.keys() == ["id"]
    with pytest.raises(sa.exc.NoSuchTableError):
        sa.Table("nope", metadata, autoload_with=engine)


class Base(orm.DeclarativeBase):
    pass


class Payment(Base):
    __tablename__ = "payments"
    id = orm.mapped_column(sa.Integer, sa.Sequence("payment_ids"), primary_key=True)
    payer = orm.mapped_column(sa.String(20), nullable=False)
    amount = orm.mapped_column(sa.Numeric(10, 2))
    at = orm.mapped_column(sa.DateTime)


def test_orm_and_transactions(engine, sql):
    Base.metadata.create_all(engine)
    at = datetime.datetime(2024, 2, 29, 12, 30, 0, 123456)
    with orm.Session(engine) as session:
        session.add_all([Payment(payer="Rock'n Roll 100%", amount=Decimal("1.25"), at=at), Payment(payer="Bay")])
        session.commit()
        session.get(Payment, 1).amount = 9
        session.flush()
        assert sql("select amount from payments where id = 1") == [(Decimal("1.25"),)]
        session.rollback()
        found = session.scalars(sa.select(Payment).where(Payment.payer.ilike("rock'%")).limit(1)).one()
        assert (found.id, found.payer, found.amount, found.at) == (1, "Rock'n Roll 100%", Decimal("1.25"), at)
        session.add(Payment(payer=None))
        with pytest.raises(sa.exc.IntegrityError):
            session.flush()
    Base.metadata.drop_all(engine)
    assert sql("show tables") == []


def test_merge(engine, sql):
    sql(
        "create table a as select 1 k, 'old' v", "create table b as select * from values (1, 'new'), (2, 'too') t(k, v)"
    )
    a, b = (sa.Table(name, sa.MetaData(), autoload_with=engine) for name in "ab")
    merge = MergeInto(target=a, source=b, on=a.c.k == b.c.k)
    merge.when_matched_then_update().values(v=b.c.v)
    merge.when_not_matched_then_insert().values(k=b.c.k, v=b.c.v)
    with engine.begin() as connection:
        assert connection.execute(merge).rowcount == 2
    assert sql("select * from a order by k") == [(1, "new"), (2, "too")]
