{{ config(materialized='incremental', unique_key='id', on_schema_change='append_new_columns') }}

select *{% if var('with_day', false) %}, placed_at::date as day{% endif %} from {{ ref('paid_orders') }}
{% if is_incremental() %} where placed_at > (select max(placed_at) from {{ this }}) {% endif %}
