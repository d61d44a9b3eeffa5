{{ config(materialized='table', cluster_by=['name'], grants={'select': ['sysadmin']}, contract={'enforced': true}) }}

select c.name, sum(o.amount) as total
from {{ ref('order_log') }} o join {{ ref('customers') }} c on c.id = o.customer_id
group by all
