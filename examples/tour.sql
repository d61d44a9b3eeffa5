-- A tour of Quinzee. Run it with: npx quinzee run examples/tour.sql

CREATE OR REPLACE DATABASE shop;

CREATE TABLE orders (id INT, email VARCHAR, placed DATE, total NUMBER(10,2), details VARIANT);
CREATE TABLE refunds (order_id INT, amount NUMBER(10,2));

INSERT INTO orders
SELECT $1, $2, $3, $4, PARSE_JSON($5)
FROM VALUES
  (1, 'orders@Example.com', '2026-03-02', 120.00, '{"items": [{"sku": "tent", "qty": 1}, {"sku": "peg", "qty": 12}]}'),
  (2, 'buyer@example.org',  '2026-03-05',  35.50, '{"items": [{"sku": "peg", "qty": 20}]}'),
  (3, 'desk@example.com',   '2026-04-11', 249.99, '{"items": [{"sku": "tent", "qty": 2}]}');

-- Documents can be taken apart in place.
SELECT item.value:sku::VARCHAR AS sku, SUM(item.value:qty::INT) AS sold
FROM orders, LATERAL FLATTEN(details:items) AS item
GROUP BY ALL
ORDER BY sold DESC;

-- A SQL function, and a Python one that runs on your own CPython.
CREATE FUNCTION with_tax(amount NUMBER(10,2)) RETURNS NUMBER(12,2) AS $$ ROUND(amount * 1.19, 2) $$;

CREATE FUNCTION mail_host(email VARCHAR) RETURNS VARCHAR
LANGUAGE PYTHON RUNTIME_VERSION = '3.11' HANDLER = 'host'
AS $$
def host(email):
    return email.rpartition("@")[2].lower()
$$;

SELECT mail_host(email) AS host, SUM(with_tax(total)) AS gross FROM orders GROUP BY host ORDER BY host;

-- A procedure whose two changes succeed or fail together.
CREATE PROCEDURE refund(order_id INT, amount NUMBER(10,2)) RETURNS VARCHAR LANGUAGE SQL AS $$
DECLARE
  too_much EXCEPTION (-20001, 'the refund is more than the order''s total');
BEGIN
  BEGIN TRANSACTION;
  INSERT INTO refunds VALUES (:order_id, :amount);
  UPDATE orders SET total = total - :amount WHERE id = :order_id AND total >= :amount;
  IF (SQLROWCOUNT = 0) THEN
    RAISE too_much;
  END IF;
  COMMIT;
  RETURN 'refunded ' || amount;
EXCEPTION
  WHEN too_much THEN
    ROLLBACK;
    RETURN 'rolled back: ' || SQLERRM;
END;
$$;

CALL refund(1, 20.00);

-- This one fails after its INSERT, and leaves no trace.
CALL refund(2, 99.00);

SELECT id, total, amount AS refunded FROM orders LEFT JOIN refunds ON order_id = id ORDER BY id;
