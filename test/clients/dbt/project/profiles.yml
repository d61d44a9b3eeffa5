shop:
  target: prod
  outputs:
    prod:
      type: snowflake
      account: acme-prod
      user: transformer
      password: secret
      database: main
      schema: analytics
      warehouse: compute_wh
      query_tag: dbt
      threads: 4
