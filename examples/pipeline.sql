-- A file lands, COPY loads it, a stream sees the rows, and a task calls a procedure that consumes them.
-- Run it from the folder that holds `examples`: npx quinzee run examples/pipeline.sql

CREATE OR REPLACE DATABASE shop;

CREATE STAGE landing FILE_FORMAT = (TYPE = CSV SKIP_HEADER = 1 FIELD_OPTIONALLY_ENCLOSED_BY = '"');
CREATE TABLE orders (id INT, customer VARCHAR, total NUMBER(10,2));
CREATE TABLE revenue (customer VARCHAR, orders INT, total NUMBER(12,2));
CREATE STREAM new_orders ON TABLE orders APPEND_ONLY = TRUE;

-- The MERGE reads the stream, so its commit moves the stream past these rows.
CREATE PROCEDURE add_revenue() RETURNS VARCHAR AS
BEGIN
  MERGE INTO revenue
  USING (SELECT customer, COUNT(*) AS orders, SUM(total) AS total FROM new_orders GROUP BY customer) AS fresh
  ON revenue.customer = fresh.customer
  WHEN MATCHED THEN UPDATE SET orders = revenue.orders + fresh.orders, total = revenue.total + fresh.total
  WHEN NOT MATCHED THEN INSERT VALUES (fresh.customer, fresh.orders, fresh.total);
  LET summary := SQLROWCOUNT || ' customers updated';
  CALL SYSTEM$SET_RETURN_VALUE(:summary);
  RETURN summary;
END;

-- A task with a condition and no schedule runs as soon as the stream has rows.
CREATE TASK update_revenue WAREHOUSE = compute_wh WHEN SYSTEM$STREAM_HAS_DATA('new_orders') AS CALL add_revenue();
ALTER TASK update_revenue RESUME;

PUT file://examples/orders.csv @landing;
COPY INTO orders FROM @landing;

-- Tasks run in the background, so wait for this one to end.
DECLARE
  ended INT;
BEGIN
  FOR attempt IN 1 TO 600 DO
    SELECT COUNT(completed_time) INTO :ended FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY(TASK_NAME => 'update_revenue'));
    IF (ended > 0) THEN
      RETURN 'The task has run.';
    END IF;
    CALL SYSTEM$WAIT(100, 'MILLISECONDS');
  END FOR;
  RETURN 'The task has not run yet.';
END;

SELECT name, state, scheduled_from, return_value FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY());
SELECT * FROM revenue ORDER BY total DESC;
