import { expect, test } from 'vitest';
import { openAt } from './support.js';

const SETUP = `CREATE TABLE readings (n INT); INSERT INTO readings VALUES (1);
  CREATE DYNAMIC TABLE total TARGET_LAG = DOWNSTREAM WAREHOUSE = compute_wh AS SELECT SUM(n) AS n FROM readings;
  CREATE DYNAMIC TABLE share TARGET_LAG = '10 minutes' WAREHOUSE = compute_wh AS SELECT (12 / n)::INT AS n FROM total`;

const REFRESHES = `SELECT state, refresh_action FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'share'))
  WHERE refresh_trigger = 'SCHEDULED' ORDER BY data_timestamp`;

test('a table keeps within its lag, and does no work while its sources stand still', async () => {
  const { clock, run } = await openAt('2027-01-04');
  await run(`${SETUP}; INSERT INTO readings VALUES (2)`);
  await clock.advance({ minutes: 9 });
  expect(await run('SELECT n FROM share')).toEqual(['12']);
  await clock.advance({ minutes: 12 });
  expect(await run('SELECT n FROM share')).toEqual(['4']);
  expect(await run(REFRESHES)).toEqual(['SUCCEEDED FULL', 'SUCCEEDED NO_DATA']);
});

test('five failures in a row suspend it, with its last good rows', async () => {
  const { clock, run } = await openAt('2027-01-04');
  await run(`${SETUP}; UPDATE readings SET n = 0`);
  await clock.advance({ hours: 3 });
  expect(await run(REFRESHES)).toEqual(Array(5).fill('FAILED null'));
  expect(await run('SELECT n FROM share')).toEqual(['12']);
  await run('UPDATE readings SET n = 6; ALTER DYNAMIC TABLE share RESUME');
  await clock.settle();
  expect(await run('SELECT n FROM share')).toEqual(['2']);
});

test('a refresh that a snapshot took back is made again', async () => {
  const { warehouse, run } = await openAt('2027-01-04');
  await run(`${SETUP}; INSERT INTO readings VALUES (2)`);
  await warehouse.snapshot();
  await run('ALTER DYNAMIC TABLE total REFRESH');
  await warehouse.restore();
  expect(await run('ALTER DYNAMIC TABLE total REFRESH; SELECT n FROM total')).toEqual(['3']);
});

test('a new definition or a later time is a change too', async () => {
  const { clock, run } = await openAt('2027-01-04T12:00Z');
  await run(`CREATE VIEW factor AS SELECT 1 AS n;
    CREATE DYNAMIC TABLE viewed TARGET_LAG = '1 day' WAREHOUSE = compute_wh AS SELECT n FROM factor;
    CREATE DYNAMIC TABLE dated TARGET_LAG = '1 day' WAREHOUSE = compute_wh AS SELECT DAY(CURRENT_DATE) AS day FROM factor;
    CREATE OR REPLACE VIEW factor AS SELECT 2 AS n`);
  await clock.advance({ days: 2 });
  expect(await run('SELECT n, day FROM viewed, dated')).toEqual(['2 6']);
});
