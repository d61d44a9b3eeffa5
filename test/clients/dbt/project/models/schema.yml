models:
  - name: paid_orders
    description: Orders that aren't free
    columns:
      - name: id
        description: The order's number
        data_tests: [unique, not_null]
      - name: customer_id
        data_tests:
          - relationships:
              arguments: { to: "ref('customers')", field: id }
  - name: revenue
    columns:
      - { name: name, data_type: varchar, description: Who paid, constraints: [{ type: not_null }] }
      - { name: total, data_type: "number(22, 2)" }
unit_tests:
  - name: free_orders_are_left_out
    model: paid_orders
    given:
      - input: ref('orders')
        rows: [{ id: 1, amount: 0 }, { id: 2, amount: 3 }]
    expect:
      rows: [{ id: 2 }]
