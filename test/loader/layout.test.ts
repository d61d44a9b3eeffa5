import { expect, test } from 'vitest';
import { resource, source, transformer } from '../../src/loader/index.js';
import { nameOf } from '../../src/loader/records/naming.js';
import { loading } from '../support/loader.js';

test.each([
  ['createdAt', 'created_at'],
  ['HTTPStatus', 'http_status'],
  [' a b-c ', 'a_b_c'],
  ['9lives', '_9lives'],
  ['a+b@c_', 'axbacx'],
  ['two__Parts', 'two__parts'],
  ['', '_empty'],
])('%j is named %s', (key, name) => expect(nameOf(key)).toBe(name));

test('objects are flattened, arrays become child tables, and types are inferred', async () => {
  const { load, rows, types } = await loading();
  const when = '2024-02-29T10:00:00.123456789+02:00';
  await load([
    { id: 2n ** 62n, when, user: { isAdmin: true, score: 0.5 }, raw: Uint8Array.of(1), grid: [[1, 2], [3]] },
  ]);
  expect(await types('t')).toEqual({
    id: 'NUMBER(19,0)',
    when: 'TIMESTAMP_LTZ',
    raw: 'BINARY',
    user__is_admin: 'BOOLEAN',
    user__score: 'FLOAT',
  });
  expect(await rows(`SELECT id, "WHEN" = '${when}'::TIMESTAMP_TZ FROM t`)).toEqual([[2n ** 62n, true]]);
  const cells = `SELECT g._dlt_list_idx, c._dlt_list_idx, c.value FROM t JOIN t__grid g ON g._dlt_parent_id = t._dlt_id
    JOIN t__grid__list c ON c._dlt_parent_id = g._dlt_id JOIN _dlt_loads l ON l.load_id = t._dlt_load_id ORDER BY 3`;
  expect(await rows(cells)).toEqual([
    [0, 0, 1],
    [0, 1, 2],
    [1, 0, 3],
  ]);
});

test('later loads add columns, and a value of another type goes to a variant', async () => {
  const { load, rows } = await loading();
  await load([{ id: 1, n: 1 }]);
  const { tables } = await load([
    { id: 2, n: '2' },
    { id: 3, n: 2.5 },
    { id: 4, n: 'many', extra: 'x' },
  ]);
  expect(tables).toMatchObject([{ rows: 3, isNew: false, newColumns: ['n__v_double', 'n__v_text', 'extra'] }]);
  expect(await rows('SELECT n, n__v_double, n__v_text FROM t ORDER BY id')).toEqual([
    [1, null, null],
    [2, null, null],
    [null, 2.5, null],
    [null, null, 'many'],
  ]);
});

test('hints set the types of new columns, in child tables too', async () => {
  const { load, rows, types } = await loading();
  const columns = {
    price: { type: 'decimal', precision: 30, scale: 2 },
    doc: 'json',
    at: { type: 'timestamp', timezone: false },
  };
  const record = { price: '1234567890123456789.25', doc: { a: [1] }, at: '2024-01-01T01:00+02:00', lines: [{ kg: 1 }] };
  await load([record], { columns, childColumns: { lines: { kg: 'double' } } });
  expect(await rows('SELECT price, doc, at::TEXT FROM t')).toEqual([
    [record.price, record.doc, '2023-12-31 23:00:00.000'],
  ]);
  expect(await types('t__lines')).toEqual({ kg: 'FLOAT' });
});

test('a table that was made by hand keeps its defaults, and rounds nothing away', async () => {
  const { load, rows } = await loading();
  await rows("CREATE TABLE t (n INT, code VARCHAR(2), origin TEXT DEFAULT 'hand')");
  await load([{ n: 1.5, code: 'abc' }]);
  expect(await rows('SELECT n, n__v_double, code__v_text, origin FROM t')).toEqual([[null, 1.5, 'abc', 'hand']]);
});

test('keys and values stay data', async () => {
  const { load, rows } = await loading();
  const text = "'); DROP TABLE t; --\\ ? :1 $$";
  await load([JSON.parse(`{"__proto__": 1, "constructor": 2, "x\\" int); --": ${JSON.stringify(text)}}`)]);
  expect(await rows('SELECT proto, constructor, x_intx FROM t')).toEqual([[1, 2, text]]);
});

test('contracts freeze or discard', async () => {
  const { load, rows } = await loading();
  await load([{ id: 1 }], { contract: { columns: 'freeze' } });
  await expect(load([{ id: 2 }, { id: 3, x: 1 }], { contract: 'freeze' })).rejects.toThrow(
    't, record 2: t.x would be a new column',
  );
  await expect(load([{ id: 'x' }], { contract: 'freeze' })).rejects.toThrow('t.id is bigint, but the value is text');
  await expect(load([{ id: 2, l: [1] }], { contract: 'freeze' })).rejects.toThrow('t__l would be a new table');
  await load([{ id: 4, x: 1 }], { contract: 'discardValue' });
  const { tables } = await load([{ y: 1, id: 'x' }, { id: 5 }], { contract: { dataType: 'discardRow' } });
  expect(tables).toMatchObject([{ rows: 1, discarded: 1, newColumns: [] }]);
  expect(await rows('SELECT * EXCLUDE (_dlt_id, _dlt_load_id) FROM t ORDER BY 1')).toEqual([[1], [4], [5]]);
});

const cyclic = {};
cyclic.self = cyclic;

test.each([
  [{ userId: 1, user_id: 2 }, "the keys 'userId' and 'user_id' both become the column user_id"],
  [{ a: { b: 1 }, a__b: 2 }, "the keys 'a__b' and 'a.b' both become the column a__b"],
  [{ Tags: [1], tags: [2] }, "the keys 'Tags' and 'tags' both become the table t__tags"],
  [{ seen: new Set() }, 'a Set cannot be loaded'],
  [cyclic, 'it is nested more than 100 levels deep'],
  [Object.fromEntries(Array.from({ length: 2001 }, (_, i) => [`k${i}`, i])), 't would have more than 2000 columns'],
])('a bad record is named, and nothing is made (%#)', async (record, message) => {
  const { load, rows } = await loading();
  await expect(load([{ id: 1 }, record])).rejects.toThrow(`t, record 2: ${message}`);
  expect(await rows('SHOW TABLES')).toEqual([]);
});

test.each([
  [{ primary_key: 'id' }, "'primary_key' is no option"],
  [{ disposition: 'merge' }, 'needs a primary key or a merge key'],
  [{ columns: { a: 'int' } }, "'int' is no column type"],
  [{ incremental: { cursor: 'at', lag: 1 } }, 'needs the disposition merge'],
  [{ disposition: 'merge', strategy: 'scd2', incremental: { cursor: 'at' } }, 'needs a merge key'],
])('%j is refused', (options, message) => expect(() => resource({ name: 't', ...options }, [])).toThrow(message));

test('a parent is read once for its transformers, even if it is not selected', async () => {
  const { target, rows } = await loading();
  let reads = 0;
  const users = resource({ name: 'users', map: (user) => (user.id === 2 ? null : user) }, async function* () {
    reads++;
    yield [{ id: 1 }, { id: 2 }];
    yield { id: 3 };
  });
  const posts = transformer(users, { name: 'posts', table: ({ kind }) => kind }, async ({ id }) => [
    { kind: 'note', id },
  ]);
  const likes = transformer(users, { name: 'likes' }, ({ id }) => (id > 1 ? { id } : undefined));
  const { tables } = await target.run(source('app', [users, posts, likes]).select('posts', 'likes'));
  expect([reads, tables.map(({ name }) => name)]).toEqual([1, ['note', 'likes']]);
  expect(await rows('SELECT id FROM note ORDER BY 1')).toEqual([[1], [3]]);
});
