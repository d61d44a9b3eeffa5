/** Large results: their integers' widths, their files and their streams. */

import { closeSync, fstatSync, openSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { eachRow, rowsOf } from '../../src/connection/rows.js';
import { Engine } from '../../src/engine/engine.js';
import { collectGarbage } from '../../src/engine/garbage.js';
import { decodeColumn, encodeColumn } from '../../src/engine/raw-column.js';
import { narrowestWidth, resized } from '../../src/engine/raw-integers.js';
import { spooled } from '../../src/engine/spool.js';
import { sql } from '../../src/engine/sql.js';
import { INTEGER } from '../../src/types/data-type.js';
import { lines, open, runAll } from '../warehouse/support.js';

const engine = await Engine.open();
afterAll(() => engine.close());

const WIDTHS = [1, 2, 4, 8, 16];
const numbers = () => engine.stream(sql`SELECT i::DECIMAL(38,0) FROM range(400000) r(i)`, [INTEGER]);

test.each(WIDTHS)('integers of %i bytes keep their values at every width that holds them', (width) => {
  const bound = 2n ** BigInt(Math.min(8 * width - 1, 126));
  fc.assert(
    fc.property(fc.array(fc.option(fc.bigInt(-bound, bound - 1n))), (some) => {
      const values = [...some, -bound];
      const column = encodeColumn(values, INTEGER);
      expect(narrowestWidth(column)).toBe(width);
      const wide = WIDTHS.filter((other) => other >= width);
      for (const first of wide) {
        for (const second of wide)
          expect(decodeColumn(resized(resized(column, first), second), INTEGER)).toEqual(values);
      }
    }),
    { seed: 7, numRuns: 20 },
  );
});

test('a result stays in memory if its file cannot be written', async () => {
  const rows = await spooled(numbers(), [INTEGER], join(engine.dir, 'missing'));
  expect([...eachRow(rows)].at(-1)).toEqual([399_999n]);
});

function namelessFiles() {
  return readdirSync('/dev/fd').filter((descriptor) => {
    try {
      const stats = fstatSync(Number(descriptor));
      return stats.isFile() && stats.nlink === 0;
    } catch {
      return false;
    }
  }).length;
}

test('the file of a result has no name, and goes with the result', async () => {
  const before = namelessFiles();
  const held = [await engine.spool(numbers(), [INTEGER])];
  expect(namelessFiles()).toBe(before + 1);
  held.pop();
  await vi.waitFor(() => {
    collectGarbage();
    expect(namelessFiles()).toBe(before);
  });
});

test('a closed spool keeps out of the file that has taken its descriptor', async () => {
  const [[batch], types] = [rowsOf([[7n]], 1).batches, new Map([[0, INTEGER]])];
  const before = namelessFiles();
  const spool = engine.openSpool();
  const kept = spool.keep(batch, types);
  expect(kept.column(0)).toEqual([7n]);
  spool.close();
  await expect.poll(namelessFiles).toBeLessThanOrEqual(before);
  const path = join(engine.dir, 'other');
  const others = Array.from({ length: 20 }, () => openSync(path, 'a+'));
  expect(() => spool.keep(batch, types)).toThrow('closed');
  expect(() => kept.column(0)).toThrow('closed');
  expect(statSync(path).size).toBe(0);
  others.forEach(closeSync);
});

test('a stream that fails or is cancelled midway is not taken for a whole result', async () => {
  const read = (query, signal) => engine.spool(engine.stream(query, [INTEGER], signal), [INTEGER]);
  await expect(read(sql`SELECT if(i = 1000000, error('late'), i) FROM range(2000000) r(i)`)).rejects.toThrow();
  const endless = sql`SELECT i FROM range(1000000000000) r(i) WHERE i < 300000 OR i % 7 = 9`;
  await expect(read(endless, AbortSignal.timeout(30))).rejects.toThrow('canceled');
});

test('a reader that stops early does not wait for the next batch, and leaves the connection usable', async () => {
  const sparse = sql`SELECT i FROM range(1000000000000) r(i) WHERE i < 300000 OR i % 7 = 9`;
  for await (const _ of engine.stream(sparse, [INTEGER])) break;
  expect([...eachRow(await engine.query(sql`SELECT 1`, [INTEGER]))]).toEqual([[1n]]);
});

test('a large table is read whole and in order, and RESULT_SCAN gives it again', async () => {
  const session = (await open()).connect();
  await runAll(
    session,
    `CREATE TABLE t AS SELECT n, IFF(n % 5 = 0, NULL, -n * n * n)::INT AS cube, REPEAT('é', n % 9) AS s
     FROM (SELECT SEQ8() AS n FROM TABLE(GENERATOR(ROWCOUNT => 150000)))`,
  );
  const whole = (await lines(session, 'SELECT * FROM t')).join();
  const wanted = Array.from({ length: 150_000 }, (_, n) => `${n}|${n % 5 ? -(n ** 3) : 'NULL'}|${'é'.repeat(n % 9)}`);
  expect(whole === wanted.join()).toBe(true);
  expect((await lines(session, 'SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))')).join() === whole).toBe(true);
});
