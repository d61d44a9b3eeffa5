def model(dbt, session):
    dbt.config(materialized="table", python_version="3.11")
    revenue = dbt.ref("revenue")
    return revenue.sort(revenue["total"].desc()).limit(1)
