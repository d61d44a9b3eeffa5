-- The project under test. From the package's folder:
--   npx quinzee test examples/archive --setup examples/archive/setup.sql --coverage

CREATE DATABASE depot;
CREATE TABLE parcels (id INT, delivered DATE);
CREATE TABLE old_parcels LIKE parcels;

CREATE PROCEDURE shelve(keep_days INT) RETURNS VARCHAR LANGUAGE SQL AS $$
DECLARE
  cutoff DATE DEFAULT CURRENT_DATE - keep_days;
  negative EXCEPTION (-20001, 'keep_days cannot be negative');
BEGIN
  IF (keep_days < 0) THEN
    RAISE negative;
  END IF;
  BEGIN TRANSACTION;
  INSERT INTO old_parcels SELECT * FROM parcels WHERE delivered < :cutoff;
  DELETE FROM parcels WHERE delivered < :cutoff;
  LET moved INT := SQLROWCOUNT;
  COMMIT;
  IF (moved = 0) THEN
    RETURN 'nothing to shelve';
  END IF;
  RETURN 'shelved ' || moved;
EXCEPTION
  WHEN OTHER THEN
    ROLLBACK;
    RAISE;
END;
$$;

-- A clerk may shelve, with the owner's rights, but not delete. A visitor may do neither.
CREATE ROLE clerk;
CREATE ROLE visitor;
GRANT USAGE ON DATABASE depot TO ROLE PUBLIC;
GRANT USAGE ON SCHEMA public TO ROLE PUBLIC;
GRANT SELECT ON TABLE parcels TO ROLE clerk;
GRANT USAGE ON PROCEDURE shelve(INT) TO ROLE clerk;
