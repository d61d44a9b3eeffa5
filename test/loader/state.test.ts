import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pipeline, resource } from '../../src/loader/index.js';
import { quinzee, scratchFolder, start } from '../support/cli.js';
import { loading } from '../support/loader.js';

const incremental = { cursor: 'at' };
const IDS = 'SELECT id FROM t ORDER BY 1';

test('a cursor takes each record once, also at its boundary', async () => {
  const { load, rows } = await loading();
  const feed = [];
  for (const added of fc.sample(fc.array(fc.record({ id: fc.nat(2), step: fc.nat(1) })), { seed: 4, numRuns: 12 })) {
    for (const { id, step } of added) feed.push({ id, at: (feed.at(-1)?.at ?? 0) + step });
    await load(feed.toReversed(), { incremental });
  }
  const sorted = feed.toSorted((a, b) => a.at - b.at || a.id - b.id);
  expect(await rows('SELECT id, at FROM t ORDER BY at, id')).toEqual(sorted.map(Object.values));
});

test.each([
  ['9', '10'],
  [2n ** 62n, 2n ** 62n + 1n],
  ['2024-01-01T10:00:00+05:00', '2024-01-01T06:00:00Z'],
  ['2024-01-01T10:00:00Z', '2024-01-01T10:00:00.000000001Z'],
  [new Date(1), new Date(2)],
])('%s comes before %s', async (early, late) => {
  const { load, rows } = await loading();
  await load([{ id: 1, at: early }], { incremental });
  await load(
    [
      { id: 1, at: early },
      { id: 2, at: late },
    ],
    { incremental },
  );
  await load([{ id: 3, at: early }], { incremental });
  expect(await rows(IDS)).toEqual([[1], [2]]);
});

test('a lag reads back, and a backfill leaves the cursor alone', async () => {
  const { load, rows } = await loading();
  const hints = (more) => ({ disposition: 'merge', primaryKey: 'id', incremental: { cursor: 'at', ...more } });
  const days = [1, 2, 3, 4, 5].map((id) => ({ id, at: `2024-01-0${id}` }));
  await load(days.slice(4), hints());
  await load(days, hints({ initial: '2024-01-01', end: '2024-01-02' }));
  const asked = [];
  await load(({ since }) => asked.push(since) && days, hints({ lag: 1 }));
  expect([asked, await rows(IDS)]).toEqual([['2024-01-04'], [[1], [4], [5]]]);
});

test('a merge key gets its whole group again at the boundary', async () => {
  const { load, rows } = await loading();
  const hints = { disposition: 'merge', mergeKey: 'at', incremental };
  await load([{ id: 1, at: 1 }], hints);
  await load(
    [
      { id: 1, at: 1 },
      { id: 2, at: 1 },
    ],
    hints,
  );
  expect(await rows(IDS)).toEqual([[1], [2]]);
});

test('a reset or a dropped table starts the cursor afresh', async () => {
  const { load, rows } = await loading();
  await load([{ id: 1, at: 5 }], { incremental });
  await load([{ id: 2, at: 4 }], { incremental }, { reset: true });
  expect(await rows(IDS)).toEqual([[1], [2]]);
  await rows('DROP TABLE t');
  await load([{ id: 3, at: 3 }], { incremental });
  expect(await rows(IDS)).toEqual([[3]]);
});

test('a failure in the source or in the commit changes neither data nor state', async () => {
  const { load, rows, target } = await loading();
  await rows('CREATE TABLE t__tags (value TEXT NOT NULL, _dlt_parent_id TEXT)');
  const hints = { disposition: 'merge', primaryKey: 'id', incremental };
  await load([{ id: 1, at: 1, tags: ['a'] }], hints);
  const snapshot = async () => [await target.state(), await rows('SELECT * FROM t, t__tags, _dlt_loads')];
  const before = await snapshot();
  const failing = function* ({ state }) {
    state.page = 2;
    yield { id: 1, at: 2, more: true };
    throw new Error('gone away');
  };
  await expect(load(failing, hints)).rejects.toThrow('t: gone away');
  await expect(load([{ id: 1, at: 2, tags: [null] }], hints)).rejects.toThrow('non-nullable');
  await expect(load([{ id: 1, at: 2 }], hints, { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
  expect(await snapshot()).toEqual(before);
});

test("a load refuses to start inside the caller's transaction, and keeps the current schema", async () => {
  const { load, rows, session } = await loading();
  await session.transaction(() => expect(load([{ id: 1 }])).rejects.toThrow('cannot run inside a transaction'));
  await pipeline(session, { name: 'p', dataset: 'Raw Data' }).run(resource({ name: 't' }, [{ id: 1 }]));
  expect(await rows('SELECT id, CURRENT_SCHEMA() FROM raw_data.t')).toEqual([[1, 'PUBLIC']]);
});

test('of two runs at once, only one moves the cursor', async () => {
  const { warehouse, rows } = await loading();
  for (const id of [1, 2]) {
    let arrived = 0;
    const feed = resource({ name: 't', incremental }, async () => {
      for (arrived++; arrived < 2; ) await sleep(1);
      return [{ id, at: id }];
    });
    const runs = await Promise.allSettled([0, 1].map(() => pipeline(warehouse.session(), { name: 'p' }).run(feed)));
    expect(runs.flatMap(({ reason }) => reason?.message ?? [])).toEqual([expect.stringContaining('finished first')]);
  }
  expect(await rows(IDS)).toEqual([[1], [2]]);
});

test.each([
  ['append', []],
  ['cursor', ['--cursor', 'id', '--primary-key', 'id']],
  ['merge', ['--disposition', 'merge', '--primary-key', 'id']],
])('loads killed at random points and rerun end with the right rows: %s', { timeout: 300_000 }, async (way, flags) => {
  const cwd = scratchFolder();
  const [size, text] = [3000, 'x'.repeat(3000)];
  const args = ['load', 't.jsonl', '--data', 'warehouse', ...flags];
  const write = (round) => {
    const from = way === 'append' || round === 0 ? round * size : round * size - 100;
    const ids = Array.from({ length: (round + 1) * size - from }, (_, i) => from + i);
    writeFileSync(
      join(cwd, 't.jsonl'),
      ids.map((id) => JSON.stringify({ id, text, [`c${round}`]: 1, tags: [id, id] })).join('\n'),
    );
  };
  write(0);
  const began = Date.now();
  expect((await quinzee(args, { cwd })).status).toBe(0);
  const duration = Date.now() - began;
  const moments = fc.sample(fc.integer({ min: 30, max: 110 }), {
    seed: flags.length,
    numRuns: 4,
    unbiased: true,
  });
  for (const [i, percent] of moments.entries()) {
    write(i + 1);
    const child = start(args, { cwd });
    const closed = once(child, 'close');
    await sleep((duration * percent) / 100);
    child.kill('SIGKILL');
    await closed;
    expect(await quinzee(args, { cwd })).toMatchObject({ status: 0 });
  }
  const query = `SELECT COUNT(*), COUNT(DISTINCT id), COUNT_IF(id = value), (SELECT COUNT(*) FROM t)
    FROM t FULL JOIN t__tags ON t._dlt_id = _dlt_parent_id`;
  const { stdout } = await quinzee(['sql', '--data', 'warehouse', '--format', 'json', '-q', query], { cwd });
  const count = size * (moments.length + 1);
  expect(Object.values(JSON.parse(stdout))).toEqual([2 * count, count, 2 * count, count]);
});
