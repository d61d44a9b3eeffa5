select id, customer_id, amount::number(10, 2) as amount, placed_at from {{ ref('orders') }} where amount > 0
