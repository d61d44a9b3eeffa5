/** Every type, with NULLs and odd strings, goes through each language and comes back unchanged. */

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eachRow } from '../../src/connection/rows.js';
import * as types from '../../src/types/data-type.js';
import { encodeVariant, parseJson } from '../../src/types/variant/index.js';
import { VALUES_BY_TYPE } from '../support/arbitrary-values.js';
import { INSTALLING, PYTHON, warehouse } from './support.js';

const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\0', '\x7fu', '"\\', '\r\n', '__proto__', '😀'));
const { member } = fc.letrec((again) => ({
  member: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(fc.constant(null), fc.boolean(), fc.integer(), text),
    fc.array(again('member'), { maxLength: 3 }),
    fc.dictionary(text, again('member'), { maxKeys: 3 }),
  ),
}));
const documents = (type, json) => ({
  type,
  name: types.typeName(type),
  value: fc.option(json.map((value) => encodeVariant(parseJson(JSON.stringify(value))))),
});

const CASES = [
  ...VALUES_BY_TYPE,
  { type: types.VARCHAR, name: 'VARCHAR', value: fc.option(text) },
  documents(types.VARIANT, member),
  documents(types.ARRAY, fc.array(member)),
  documents(types.OBJECT, fc.dictionary(text, member)),
];

const FIFTY_YEARS = 1_500_000_000_000_000_000n;

/** A value within what a language's own type can hold: `unit` nanoseconds, and for some only recent times. */
function representable(value, { kind, scale }, { unit, recent, keepsOffset }) {
  if (kind === 'time') return value === null ? null : value - (value % unit);
  if (kind === 'date' && recent) return value === null ? null : value % 50_000;
  if (value === null || !kind.startsWith('timestamp')) return value;
  const nanos = recent ? value.nanos % FIFTY_YEARS : (value.nanos / 100n) * 99n;
  return { nanos: nanos - (nanos % (scale === 3 ? 1_000_000n : unit)), offset: keepsOffset ? value.offset : 0 };
}

const LANGUAGES = {
  Python: { body: `${PYTHON} AS 'def f(x): return x'`, unit: 1000n, keepsOffset: true },
  'Python, in a table function': {
    body: `${PYTHON} AS 'class f:\n def process(self, x): yield (x,)'`,
    isTable: true,
    unit: 1000n,
    keepsOffset: true,
  },
  'vectorized Python': {
    body: `${PYTHON} PACKAGES = ('pandas') AS 'import pandas\ndef f(df): return df[0]\nf._sf_vectorized_input = pandas.DataFrame'`,
    unit: 1n,
    recent: true,
    keepsOffset: true,
    // To pandas, NaN is NULL.
    keeps: (value) => !Number.isNaN(value),
  },
  JavaScript: { body: "LANGUAGE JAVASCRIPT AS 'return X'", unit: 1_000_000n, lacks: ['number', 'time', 'vector'] },
  'JavaScript, in a table function': {
    body: "LANGUAGE JAVASCRIPT AS '{processRow(row, out) { out.writeRow({Y: row.X}); }}'",
    isTable: true,
    unit: 1_000_000n,
    lacks: ['number', 'time', 'vector'],
  },
};

test.each(Object.entries(LANGUAGES))('values return unchanged from %s', INSTALLING, async (_, language) => {
  const { body, isTable, lacks = [], keeps = () => true } = language;
  const { session, run } = await warehouse();
  const read = async (query) => [...eachRow((await session.execute(query)).rows)];
  await run("ALTER SESSION SET TIMEZONE = 'UTC'");
  for (const { type, name, value } of CASES.filter(({ type }) => !lacks.includes(type.kind))) {
    const values = fc.sample(value, { numRuns: 60, seed: 7 }).filter(keeps);
    const batch = values.map((item, i) => ({
      1: { type: types.INTEGER, value: BigInt(i) },
      2: { type, value: representable(item, type, language) },
    }));
    await run(
      `CREATE OR REPLACE TABLE t (n INT, x ${name})`,
      `CREATE OR REPLACE FUNCTION same(x ${name}) RETURNS ${isTable ? `TABLE (y ${name})` : name} ${body}`,
    );
    for (const binds of batch) await session.execute('INSERT INTO t SELECT ?, ?', { binds });
    // Enough rows for a chunk to be shared between workers.
    await run('INSERT INTO t SELECT t.* FROM t, TABLE(GENERATOR(ROWCOUNT => 40))');
    const query = isTable ? 'SELECT y FROM t, TABLE(same(x) OVER (PARTITION BY n % 7))' : 'SELECT same(x) FROM t';
    expect(await read(`${query} ORDER BY n`), name).toEqual(await read('SELECT x FROM t ORDER BY n'));
    await run(`DROP FUNCTION same(${name})`);
  }
});
