import { expect, test } from 'vitest';
import { parseStatement } from '../../src/sql/parse.js';
import { handlers } from '../../src/warehouse/dispatch.js';
import { lines, open, runAll } from './support.js';

/** Each needs a privilege that a role with only USAGE and REFERENCES lacks. */
const REFUSED = [
  'SELECT * FROM t',
  'INSERT INTO t VALUES (2)',
  'INSERT ALL INTO t SELECT 2',
  'UPDATE t SET a = 2',
  'DELETE FROM t',
  'MERGE INTO t USING (SELECT 1 AS b) ON a = b WHEN MATCHED THEN DELETE',
  'TRUNCATE TABLE t',
  'CREATE SCHEMA s',
  'CREATE ROLE other',
  'CREATE TEMPORARY TABLE c CLONE t',
  'CREATE TABLE u (a INT)',
  'CREATE TEMPORARY TABLE u AS SELECT * FROM t',
  'CREATE VIEW v AS SELECT 1 AS a',
  "CREATE FUNCTION f() RETURNS INT AS '1'",
  'ALTER TABLE t RENAME TO u',
  'ALTER WAREHOUSE compute_wh SUSPEND',
  "ALTER USER admin SET PASSWORD = 'x'",
  "COMMENT ON TABLE t IS 'x'",
  'DROP TABLE t',
  'UNDROP TABLE gone',
  'GRANT SELECT ON TABLE t TO ROLE guest',
  'REVOKE REFERENCES ON TABLE t FROM ROLE guest',
  'GRANT OWNERSHIP ON TABLE t TO ROLE guest REVOKE CURRENT GRANTS',
  'GRANT ROLE sysadmin TO ROLE guest',
  'REVOKE ROLE accountadmin FROM USER admin',
  'SHOW GRANTS ON TABLE hidden',
  'SHOW COLUMNS IN hidden',
  'DESCRIBE TABLE hidden',
  'CALL p()',
  "EXECUTE IMMEDIATE 'DELETE FROM t'",
  'BEGIN DELETE FROM t; END',
  'EXPLAIN SELECT * FROM t',
  'SELECT 1 ->> DELETE FROM t',
  'SET n = (SELECT MAX(a) FROM t)',
  "DESCRIBE RESULT '<query of another user>'",
  'CREATE MASKING POLICY m AS (a INT) RETURNS INT -> 0',
  'ALTER TABLE t ADD ROW ACCESS POLICY nothing ON (a)',
  "EXECUTE USING POLICY_CONTEXT(CURRENT_ROLE => 'ACCOUNTADMIN') AS SELECT * FROM t",
  'GRANT CALLER SELECT ON TABLE t TO ROLE guest',
  'CREATE STAGE other',
  'PUT file:///nowhere/rows.csv @files',
  'GET @files file:///nowhere',
  'LIST @files',
  'REMOVE @files',
  'COPY FILES INTO @~ FROM @files',
  'COPY INTO t FROM @~',
  'COPY INTO @~ FROM t',
  'EXECUTE IMMEDIATE FROM @files/script.sql',
  'ALTER STAGE files REFRESH',
  'CREATE STREAM news ON TABLE t',
  'CREATE TASK other AS SELECT 1',
  'ALTER TASK nightly RESUME',
  'EXECUTE TASK nightly',
  'CREATE DYNAMIC TABLE other TARGET_LAG = DOWNSTREAM WAREHOUSE = compute_wh AS SELECT 1 AS a',
  'ALTER DYNAMIC TABLE mirror REFRESH',
  'CREATE PIPE other AS COPY INTO t FROM @files',
  'ALTER PIPE feed REFRESH',
  'USE ROLE sysadmin',
  'USE SECONDARY ROLES sysadmin',
];

/** These touch only the session's own state, and need no privilege. */
const UNGUARDED = ['alterSession', 'begin', 'commit', 'rollback', 'unsetVariables'];

const DENIAL =
  /Insufficient privileges|not authorized|Unknown (user-defined )?function|not assigned to the executing user|Statement .* not found/;

test('every kind of statement is accounted for', () => {
  const kinds = Object.keys(handlers);
  const covered = new Set([...REFUSED.map((text) => parseStatement(text).kind), ...UNGUARDED]);
  expect([...covered].sort()).toEqual(kinds.sort());
});

test('a role without the privilege is refused, and changes nothing', async () => {
  const instance = await open();
  const admin = instance.connect();
  await runAll(
    admin,
    'CREATE TABLE t AS SELECT 1 AS a',
    'CREATE TABLE hidden (a INT)',
    'CREATE TABLE gone (a INT)',
    "CREATE PROCEDURE p() RETURNS INT LANGUAGE SQL AS 'BEGIN RETURN 1; END'",
    'CREATE ROW ACCESS POLICY nothing AS (a INT) RETURNS BOOLEAN -> FALSE',
    'CREATE STAGE files DIRECTORY = (ENABLE = TRUE)',
    "CREATE TASK nightly SCHEDULE = '1440 MINUTES' AS SELECT 1",
    'CREATE DYNAMIC TABLE mirror TARGET_LAG = DOWNSTREAM WAREHOUSE = compute_wh AS SELECT a FROM t',
    'CREATE PIPE feed AS COPY INTO t FROM @files',
    'CREATE ROLE guest',
    'GRANT USAGE ON DATABASE main TO ROLE guest',
    'GRANT USAGE ON SCHEMA public TO ROLE guest',
    'GRANT USAGE ON WAREHOUSE compute_wh TO ROLE guest',
    'GRANT REFERENCES ON ALL TABLES IN SCHEMA public TO ROLE guest',
    'REVOKE REFERENCES ON TABLE hidden FROM ROLE guest',
    'DROP TABLE gone',
    'CREATE USER visitor DEFAULT_ROLE = guest DEFAULT_NAMESPACE = main.public',
    'GRANT ROLE guest TO USER visitor',
  );
  const { version } = instance.services.catalog;
  const { queryId } = await admin.execute('SELECT a FROM t');
  const guest = instance.connect({ user: 'VISITOR', localFiles: true });
  for (const text of REFUSED) {
    const error = await guest.execute(text.replace('<query of another user>', queryId)).catch((thrown) => thrown);
    expect.soft(error.message ?? 'not refused', text).toMatch(DENIAL);
  }
  expect(instance.services.catalog.version).toBe(version);
  expect(await lines(admin, 'SELECT a FROM t')).toEqual(['1']);
});
