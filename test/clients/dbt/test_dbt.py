import json
from decimal import Decimal


def test_build_and_docs(project, run, sql, monkeypatch):
    monkeypatch.chdir(project)
    assert "PASS=12 WARN=0 ERROR=0" in run("dbt", "build")
    assert sql("select * from analytics.best_customer") == [("Ace", Decimal("14.75"))]

    customers, orders = project / "seeds/customers.csv", project / "seeds/orders.csv"
    customers.write_text(customers.read_text().replace("Oslo", "Rome"))
    orders.write_text(
        orders.read_text().replace("7.00,2024-01-03", "70.00,2024-01-04") + "4,1,1.00,2024-01-05 00:00:00\n"
    )
    assert "PASS=12 WARN=0 ERROR=0" in run("dbt", "build", "--vars", "with_day: true")
    assert sql("select id, day(day) from analytics.order_log order by id") == [(1, None), (2, None), (3, 4), (4, 5)]
    assert sql("select * from analytics.best_customer") == [("Rock'n Roll, Ltd", 70)]
    history = sql("select city, dbt_valid_to is null from analytics.customer_history order by id, dbt_valid_from")
    assert history == [("Oslo", False), ("Rome", True), ("Bern", True)]
    assert ("SELECT", "SYSADMIN") in [(row[1], row[5]) for row in sql("show grants on table analytics.revenue")]

    assert "Got 1 result" in run("dbt", "test", "--select", "revenue_is_plausible", "--vars", "most: 50", status=1)

    run("dbt", "docs", "generate")
    nodes = json.loads((project / "target/catalog.json").read_text())["nodes"]
    view, table = nodes["model.shop.paid_orders"], nodes["model.shop.revenue"]
    assert len(nodes) == 7
    assert (view["metadata"]["type"], view["metadata"]["comment"]) == ("VIEW", "Orders that aren't free")
    assert view["columns"]["ID"]["comment"] == "The order's number"
    assert (table["stats"]["row_count"]["value"], table["columns"]["TOTAL"]["type"]) == (2, "NUMBER")
