import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { Warehouse } from 'quinzee';
import { summarise } from '../src/index.js';

test('revenue is summed by region and tier', async (context) => {
  const warehouse = await Warehouse.open();
  context.after(() => warehouse.close());
  const session = warehouse.session();
  await session.sql(await readFile('schema.sql', 'utf8')).collect();
  await session.sql("INSERT INTO orders VALUES (1, 'north', 1500), (2, 'north', 20), (3, 'north', 5.5)").collect();

  assert.equal(await session.call(summarise), 2);
  assert.deepEqual(await session.table('revenue').sort('tier').collect(), [
    { REGION: 'north', TIER: 'large', REVENUE: 1500 },
    { REGION: 'north', TIER: 'small', REVENUE: 25.5 },
  ]);
});
