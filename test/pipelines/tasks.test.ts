import { expect, test } from 'vitest';
import { ManualClock, Warehouse } from '../../src/index.js';
import { INSTALLING, PYTHON } from '../handlers/support.js';
import { quinzee, scratchFolder } from '../support/cli.js';
import { openAt } from './support.js';

const START = '2027-01-04T00:00:00Z';
const MINUTE = "TO_CHAR(CONVERT_TIMEZONE('UTC', scheduled_time), 'HH24:MI:SS')";

test.each([
  ['2027-03-12T20:00Z', ['03-13 06:00 -08', '03-14 06:00 -07', '03-15 06:00 -07']],
  ['2027-11-05T20:00Z', ['11-06 06:00 -07', '11-07 06:00 -08', '11-08 06:00 -08']],
])('a daily task calls a Python procedure at 06:00 in Los Angeles, from %s on', INSTALLING, async (start, expected) => {
  const { clock, run, history } = await openAt(start);
  await run(`CREATE WAREHOUSE nightly; CREATE TABLE visits (day DATE, page VARCHAR); CREATE TABLE seen (page VARCHAR, ran TIMESTAMP_LTZ);
    INSERT INTO visits SELECT CURRENT_DATE + n, 'day ' || n FROM VALUES (1), (2), (3), (4) AS days (n);
    CREATE PROCEDURE keep_today() RETURNS VARCHAR ${PYTHON} PACKAGES = ('snowflake-snowpark-python') AS $$
from snowflake.snowpark.functions import col, current_date, current_timestamp

def f(session):
    today = session.table("visits").where(col("day") == current_date())
    today.select("page", current_timestamp().alias("ran")).write.save_as_table("seen", mode="append")
    return "kept"
$$;
    CREATE TASK morning WAREHOUSE = 'NIGHTLY' SCHEDULE = 'USING CRON 0 6 * * * America/Los_Angeles' AS CALL keep_today();
    ALTER TASK morning RESUME`);
  await clock.advance({ days: 3 });
  expect(await history('state, error_message')).toEqual(Array(3).fill('SUCCEEDED null'));
  expect(await run(`SELECT page, TO_CHAR(ran, 'MM-DD HH24:MI TZH') FROM seen ORDER BY ran`)).toEqual(
    expected.map((time, i) => `day ${i + 1} ${time}`),
  );
});

test('an interval runs at each multiple, until the task is suspended', async () => {
  const { clock, run, history } = await openAt(START);
  await run(`CREATE TASK tick SCHEDULE = '10 MINUTES' AS SELECT 1; ALTER TASK tick RESUME`);
  await clock.advanceTo('2027-01-04T00:20Z');
  await run('ALTER TASK tick SUSPEND');
  await clock.advance({ hours: 1 });
  expect(await history(`${MINUTE}, state, scheduled_from`)).toEqual([
    '00:10:00 SUCCEEDED SCHEDULE',
    '00:20:00 SUCCEEDED SCHEDULE',
  ]);
});

test("a task has its owner's role, its own schema and its own parameters", async () => {
  const { clock, run, history } = await openAt(START);
  await run(`CREATE TABLE secret (n INT); CREATE SCHEMA jobs; CREATE ROLE etl; GRANT ROLE etl TO USER admin;
    GRANT USAGE ON DATABASE main TO ROLE etl; GRANT ALL ON SCHEMA jobs TO ROLE etl; GRANT USAGE ON SCHEMA public TO ROLE etl;
    GRANT EXECUTE TASK, EXECUTE MANAGED TASK ON ACCOUNT TO ROLE etl; USE ROLE etl;
    CREATE TASK who TIMEZONE = 'Asia/Tokyo' AS
      CREATE TABLE seen AS SELECT CURRENT_ROLE() a, CURRENT_USER() b, CURRENT_SCHEMA() c, HOUR(CURRENT_TIMESTAMP) d;
    CREATE TASK spy AS SELECT * FROM public.secret;
    USE ROLE accountadmin; USE SCHEMA public; EXECUTE TASK jobs.who; EXECUTE TASK jobs.spy`);
  await clock.settle();
  expect(await run('SELECT * FROM jobs.seen')).toEqual(['ETL SYSTEM JOBS 9']);
  await run('REVOKE EXECUTE TASK ON ACCOUNT FROM ROLE etl');
  await expect(run('EXECUTE TASK jobs.who')).rejects.toThrow('EXECUTE TASK privilege must be granted to owner role');
  expect(await history('name, state, error_code', 'name')).toEqual(['SPY FAILED 002003', 'WHO SUCCEEDED null']);
});

test('a graph passes values on, prunes what is skipped or suspended, and ends with its finalizer', async () => {
  const { clock, run, history } = await openAt(START);
  await run(`CREATE TASK root SCHEDULE = '1 HOUR' CONFIG = '{"limits": {"low": 1, "high": 9}}' AS BEGIN
      LET limits := SYSTEM$GET_TASK_GRAPH_CONFIG('limits.low') || '-' || SYSTEM$GET_TASK_GRAPH_CONFIG('limits.high');
      CALL SYSTEM$SET_RETURN_VALUE(:limits);
    END;
    CREATE TASK taken AFTER root WHEN SYSTEM$GET_PREDECESSOR_RETURN_VALUE() = '1-5'
      AS CALL SYSTEM$SET_RETURN_VALUE(SYSTEM$CURRENT_USER_TASK_NAME());
    CREATE TASK passed AFTER root WHEN SYSTEM$GET_PREDECESSOR_RETURN_VALUE() = '1-9' AS SELECT 1;
    CREATE TASK after_passed AFTER passed AS SELECT 1;
    CREATE TASK asleep AFTER root AS SELECT 1;
    CREATE TASK after_asleep AFTER asleep AS SELECT 1;
    CREATE TASK joined AFTER taken, asleep AS CALL SYSTEM$SET_RETURN_VALUE(SYSTEM$GET_PREDECESSOR_RETURN_VALUE('ROOT'));
    CREATE TASK tidy FINALIZE = root AS CALL SYSTEM$SET_RETURN_VALUE(SYSTEM$GET_PREDECESSOR_RETURN_VALUE('JOINED'));
    SELECT SYSTEM$TASK_DEPENDENTS_ENABLE('root'); ALTER TASK root SUSPEND; ALTER TASK asleep SUSPEND;
    EXECUTE TASK root USING CONFIG = '{"limits": {"high": 5}}'`);
  await clock.settle();
  expect(await history('name, state, return_value', 'name')).toEqual([
    'JOINED SUCCEEDED 1-5',
    'PASSED SKIPPED null',
    'ROOT SUCCEEDED 1-5',
    'TAKEN SUCCEEDED MAIN.PUBLIC.TAKEN',
    'TIDY SUCCEEDED 1-5',
  ]);
});

test('a retry starts from the task that failed', async () => {
  const { clock, run, history } = await openAt(START);
  await run(`CREATE TASK root TASK_AUTO_RETRY_ATTEMPTS = 1 AS SELECT 1;
    CREATE TASK load AFTER root AS SELECT * FROM missing; CREATE TASK report AFTER load AS SELECT 1;
    ALTER TASK load RESUME; ALTER TASK report RESUME; EXECUTE TASK root`);
  await clock.settle();
  await run('CREATE TABLE missing (n INT); EXECUTE TASK root RETRY LAST');
  await clock.settle();
  expect(await history('attempt_number, name, state, scheduled_from', '1, 2')).toEqual([
    '1 LOAD FAILED EXECUTE TASK',
    '1 ROOT SUCCEEDED EXECUTE TASK',
    '2 LOAD FAILED AUTOMATIC RETRY',
    '3 LOAD SUCCEEDED MANUAL RETRY',
    '3 REPORT SUCCEEDED MANUAL RETRY',
  ]);
  expect(
    await run(`SELECT state, first_error_task_name FROM TABLE(INFORMATION_SCHEMA.COMPLETE_TASK_GRAPHS())
      ORDER BY attempt_number`),
  ).toEqual(['FAILED LOAD', 'FAILED LOAD', 'SUCCEEDED null']);
  await expect(run('EXECUTE TASK root RETRY LAST')).rejects.toThrow('no failures');
});

test('failures in a row suspend a task, and a timeout is one', async () => {
  const { clock, run, history } = await openAt(START);
  await run(`CREATE TASK slow SCHEDULE = '1 M' USER_TASK_TIMEOUT_MS = 20 SUSPEND_TASK_AFTER_NUM_FAILURES = 2
    AS CALL SYSTEM$WAIT(60); ALTER TASK slow RESUME`);
  await clock.advance({ hours: 1 });
  expect(await history('state, error_code')).toEqual(['FAILED 000630', 'FAILED_AND_AUTO_SUSPENDED 000630']);
  expect(await run('SHOW TASKS ->> SELECT "state", "last_suspended_reason" FROM $1')).toEqual([
    'suspended SUSPENDED_DUE_TO_ERRORS',
  ]);
});

test('a run can be cancelled, and one that is asked for meanwhile waits its turn', async () => {
  const { clock, run, history } = await openAt(START);
  await run('CREATE TASK slow AS CALL SYSTEM$WAIT(60); EXECUTE TASK slow; ALTER TASK slow MODIFY AS SELECT 1');
  await run('EXECUTE TASK slow');
  expect(await history('state')).toEqual(['EXECUTING']);
  await run(`SELECT SYSTEM$USER_TASK_CANCEL_ONGOING_EXECUTIONS('slow')`);
  await clock.settle();
  expect(await history('graph_version, state', '1')).toEqual(['1 CANCELLED', '2 SUCCEEDED']);
});

test('a triggered task runs when its stream has data, at most once in its interval, and keeps the stream fresh', async () => {
  const { clock, run, history } = await openAt(START);
  await run(`CREATE TABLE raw (n INT); CREATE TABLE clean (n INT); CREATE STREAM fresh ON TABLE raw;
    CREATE TASK move WAREHOUSE = compute_wh WHEN SYSTEM$STREAM_HAS_DATA('fresh') AS INSERT INTO clean SELECT n FROM fresh;
    ALTER TASK move RESUME`);
  await clock.advance({ days: 20 });
  await run('INSERT INTO raw VALUES (1)');
  await clock.settle();
  await run('INSERT INTO raw VALUES (2); INSERT INTO raw VALUES (3)');
  await clock.advance({ seconds: 20 });
  expect(await run('SELECT n FROM clean')).toEqual(['1']);
  await clock.advance({ hours: 1 });
  expect(await run('SELECT n FROM clean ORDER BY n')).toEqual(['1', '2', '3']);
  expect(await history(`${MINUTE}, scheduled_from`)).toEqual(['00:00:00 TRIGGER', '00:00:30 TRIGGER']);
});

test('a task, its history and its last success survive a restart, and missed runs are not made up for', async () => {
  const dir = scratchFolder();
  const first = await openAt(START, { dir });
  await first.run(`CREATE TASK hourly SCHEDULE = '1 HOUR' AS
      CALL SYSTEM$SET_RETURN_VALUE(SYSTEM$TASK_RUNTIME_INFO('LAST_SUCCESSFUL_TASK_GRAPH_ORIGINAL_SCHEDULED_TIMESTAMP'));
    ALTER TASK hourly RESUME`);
  await first.clock.advance({ hours: 1 });
  await first.warehouse.close();
  const { clock, history } = await openAt('2027-01-04T05:30Z', { dir });
  await clock.advance({ hours: 1 });
  expect(await history(`${MINUTE}, return_value`)).toEqual([
    '01:00:00 null',
    '06:00:00 2027-01-04 01:00:00.000000000Z',
  ]);
});

test('a snapshot takes back runs, and what they did', async () => {
  const { clock, warehouse, run, history } = await openAt(START);
  await run(`CREATE TABLE ticks (n INT); CREATE TASK tick SCHEDULE = '1 HOUR' AS INSERT INTO ticks VALUES (1);
    ALTER TASK tick RESUME`);
  await warehouse.snapshot();
  await clock.advance({ hours: 3 });
  await warehouse.restore();
  await clock.advance({ hours: 1 });
  expect(await history(MINUTE)).toEqual(['04:00:00']);
  expect(await run('SELECT COUNT(*) FROM ticks')).toEqual(['1']);
});

test('without a manual clock a timer starts the runs, and closing cancels them', async () => {
  await using warehouse = await Warehouse.open();
  const session = warehouse.session();
  for (const text of [
    'CREATE TABLE raw (n INT)',
    'CREATE STREAM fresh ON TABLE raw',
    `CREATE TASK watch WAREHOUSE = compute_wh WHEN SYSTEM$STREAM_HAS_DATA('fresh') AS CALL SYSTEM$WAIT(600)`,
    'ALTER TASK watch RESUME',
    'INSERT INTO raw VALUES (1)',
  ]) {
    await session.sql(text).collect();
  }
  await expect
    .poll(() => session.sql('SELECT state FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY())').collect())
    .toEqual([{ STATE: 'EXECUTING' }]);
});

test('a script ends although a task is started, but not before the runs that it asked for', async () => {
  const data = ['sql', '--data', scratchFolder(), '--format', 'csv'];
  const input = `CREATE TASK late SCHEDULE = '1 HOUR' AS CREATE TABLE done AS SELECT SYSTEM$WAIT(0.2) AS how;
    ALTER TASK late RESUME; EXECUTE TASK late`;
  expect((await quinzee(data, { input })).status).toBe(0);
  expect((await quinzee(data, { input: 'SELECT how FROM done' })).stdout).toContain('waited 0.2 seconds');
});

test('a manual clock refuses what is no time, and does not go back', async () => {
  const clock = new ManualClock(START);
  expect(() => new ManualClock('soon')).toThrow('not a time');
  for (const duration of [{ day: 1 }, { hours: -1 }, 1000])
    await expect(clock.advance(duration)).rejects.toThrow('duration');
  await expect(clock.advanceTo('2026-01-01')).rejects.toThrow('cannot go back');
  await Promise.all([clock.advance({ days: 1 }), clock.advance({ minutes: 90 })]);
  expect(new Date(clock.now()).toISOString()).toBe('2027-01-05T01:30:00.000Z');
});
