import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { loading } from '../support/loader.js';

const merge = { disposition: 'merge', primaryKey: 'id' };
const TAGGED = 'SELECT id, value FROM t FULL JOIN t__tags ON t._dlt_id = _dlt_parent_id ORDER BY 1, 2';

test('replace empties the child tables too, even with no records, and no other table', async () => {
  const { load, rows } = await loading();
  await load([{ id: 1, tags: ['a'] }]);
  await load([{ id: 1, tags: ['kept'] }], { name: 't__archive' });
  await load([{ id: 2 }], { disposition: 'replace' });
  expect(await rows(TAGGED)).toEqual([[2, null]]);
  await load([], { disposition: 'replace' });
  expect(await rows(TAGGED)).toEqual([]);
  expect(await rows('SELECT value FROM t__archive__tags')).toEqual([['kept']]);
});

test.each([
  ['delete-insert', true],
  ['delete-insert', false],
  ['upsert', true],
])('%s agrees with a Map (held: %s)', async (strategy, holds) => {
  const { load, rows } = await loading({ holds });
  const model = new Map();
  const record = fc.record({ id: fc.nat(5), gone: fc.boolean(), tags: fc.array(fc.nat(9), { maxLength: 3 }) });
  const loads = fc.sample(fc.array(record, { minLength: 1 }), { seed: 9, numRuns: 8 });
  for (const records of [[{ id: 0, gone: false, tags: [1] }], ...loads]) {
    await load(records, { ...merge, strategy, hardDelete: 'gone' });
    for (const { id, gone, tags } of records) model.set(id, gone ? [] : tags.length ? tags : [null]);
    expect(await rows(TAGGED)).toEqual([...model].flatMap(([id, tags]) => tags.map((tag) => [id, tag])).sort());
  }
});

test('a table that was appended to can be merged into', async () => {
  const { load, rows } = await loading();
  await load([1, 2].map((id) => ({ id, tags: ['old'], lines: [{ taxes: [id] }] })));
  await load([{ id: 1, tags: ['new'] }], merge);
  expect(await rows(TAGGED)).toEqual([
    [1, 'new'],
    [2, 'old'],
  ]);
  expect(await rows('SELECT value FROM t__lines__taxes')).toEqual([[2]]);
});

test('a merge refuses a record without its key', async () => {
  const { load } = await loading();
  await expect(load([{ id: 1 }, { id: 'x' }], merge)).rejects.toThrow(
    'record 2: t.id needs a bigint value in every row',
  );
});

test('scd2 keeps every version', async () => {
  const { load, rows } = await loading();
  const on = (day) => ({ disposition: 'merge', strategy: 'scd2', scd2: { boundary: `2024-01-0${day}T12:00:00Z` } });
  const [first, second, other] = [
    { id: 1, v: 'a', tags: ['x'] },
    { id: 1, v: 'b' },
    { id: 2, v: 'c' },
  ];
  await load([first, other, other], on(1));
  await load([second, other], on(2));
  await load([first], on(3));
  expect(await rows('SELECT v, DAY(_dlt_valid_from), DAY(_dlt_valid_to) FROM t ORDER BY 1, 2')).toEqual([
    ['a', 1, 2],
    ['a', 3, null],
    ['b', 2, 3],
    ['c', 1, 3],
  ]);
  expect(await rows('SELECT value FROM t__tags')).toEqual([['x']]);
});

const WAYS = [{}, merge].flatMap((hints) => [true, false].map((holds) => [hints, holds]));

test.each(WAYS)('given and generated ids mix, and integers of any size (%j, held: %s)', async (hints, holds) => {
  const numbers = [2 ** 53 - 1, 1 - 2 ** 53, 2n ** 63n - 1n, null];
  for (const text of ['', 'x'.repeat(20_000)]) {
    const { load, rows } = await loading({ holds });
    const record = (_, id) => ({
      id,
      text,
      n: numbers[Math.floor(id / 100)],
      _dlt_id: id % 3 ? null : `own${id}`,
      tags: [id],
    });
    await load(Array.from({ length: 400 }, record), hints);
    expect(await rows('SELECT n::TEXT, COUNT(*) FROM t GROUP BY n ORDER BY MIN(id)')).toEqual(
      numbers.map((n) => [n && String(n), 100]),
    );
    expect(await rows(`SELECT COUNT(*), COUNT_IF(id = value) FROM (${TAGGED})`)).toEqual([[400, 400]]);
    const owned = "SELECT COUNT_IF(_dlt_id = 'own' || id), COUNT(*) FROM t JOIN _dlt_loads ON load_id = _dlt_load_id";
    expect(await rows(owned)).toEqual([[134, 400]]);
  }
});

test('a load that makes the warehouse move its blocks to disk is whole, and leaves it usable', async () => {
  const { load, rows } = await loading({ dir: scratchFolder() });
  const text = 'é'.repeat(1000);
  await load(function* () {
    for (let id = 0; id < 60_000; id++) yield { id, text: text + id };
  });
  expect(await rows('SELECT COUNT(DISTINCT text), COUNT_IF(SUBSTR(text, 1001) = id) FROM t')).toEqual([
    [60_000, 60_000],
  ]);
});

test.each(WAYS)('a large load may add columns on the way (%j, held: %s)', async (hints, holds) => {
  const { load, rows } = await loading({ holds });
  const text = 'x'.repeat(4000);
  await load(
    Array.from({ length: 5000 }, (_, id) => ({ id, text, [`c${Math.floor(id / 2200)}`]: 1, tags: [id] })),
    hints,
  );
  expect(await rows('SELECT COUNT(DISTINCT id), SUM(c0), SUM(c1), SUM(c2) FROM t')).toEqual([[5000, 2200, 2200, 600]]);
  expect(await rows(`SELECT COUNT(*), COUNT_IF(id = value) FROM (${TAGGED})`)).toEqual([[5000, 5000]]);
  expect((await rows('SHOW TABLES')).map(([, name]) => name).sort()).toEqual([
    'T',
    'T__TAGS',
    '_DLT_LOADS',
    '_QUINZEE_STATE',
  ]);
});
