// Over a column these functions run as DuckDB SQL, and over constants in JavaScript. The two must agree.
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { eachRow } from '../../src/connection/rows.js';
import { Instance } from '../../src/warehouse/instance.js';
import { SCALE, SEED } from './support.js';

const instance = await Instance.open();
const session = instance.connect();
afterAll(() => instance.close());

const rows = async (query) => [...eachRow((await session.execute(query)).rows)];
const quoted = (text) => `'${text.replaceAll('\\', '\\\\')}'`;
const textOf = (pieces, maxLength) => fc.array(fc.constantFrom(...pieces), { maxLength }).map((all) => all.join(''));
const several = (values) => fc.array(values, { minLength: 10, maxLength: 20 });

/** `call` is a template in which `@` stands for each of the values. */
const agree = (calls, values) =>
  fc.assert(
    fc.asyncProperty(calls, several(values), async (call, given) => {
      const table = given.map((value, i) => `SELECT ${i} AS i, ${value} AS x`).join(' UNION ALL ');
      await session.execute(`CREATE OR REPLACE TABLE t AS ${table}`);
      const overColumn = await rows(`SELECT ${call.replace('@', 'x')} FROM t ORDER BY i`);
      const overConstants = await rows(`SELECT ${given.map((value) => call.replace('@', () => value))}`);
      expect(overColumn.flat()).toEqual(overConstants.flat());
    }),
    { seed: SEED, numRuns: 40 * SCALE },
  );

test('TO_CHAR with a number format', () => {
  const formats = fc.stringMatching(/^(FM)?\$?[09](,?[09]){0,5}(\.[09]{0,4})?$/);
  const numbers = fc.oneof(
    fc.stringMatching(/^-?[0-9]{1,6}\.[0-9]{1,3}$/),
    fc.stringMatching(/^-?[09]{1,3}\.[0459]{3}$/),
  );
  return agree(
    formats.map((format) => `TO_CHAR(@, '${format}')`),
    fc.option(numbers).map((digits) => `(${digits})::NUMBER(12,3)`),
  );
});

test('sorting arrays', () => {
  const integers = ['0', '-1', '7', '10', '-20', '999999999999999999', '9223372036854775808'];
  const decimals = ['1', '2.5', '-0.25', '10', '0.1', '0.10000000000000000001', '1e0'];
  const strings = ['""', '"a"', '"B"', '"a,b"', '"é"', '"😀"', '"\uffee"', '"a/"', '"a b"', '"10"', '"null"', '"\\n"'];
  const pools = [integers, decimals, strings, [...integers, ...strings, 'null', 'undefined', '[1]']];
  const arrays = fc.oneof(...pools.map((pool) => fc.array(fc.constantFrom(...pool), { maxLength: 4 })));
  return agree(
    fc.constantFrom(
      'ARRAY_SORT(@)',
      'ARRAY_SORT(@, FALSE)',
      'ARRAY_SORT(@, TRUE, TRUE)',
      'ARRAY_MIN(@)',
      'ARRAY_MAX(@)',
    ),
    fc.option(arrays).map((items) => (items ? `PARSE_JSON(${quoted(`[${items}]`)})::ARRAY` : 'NULL::ARRAY')),
  );
});

test('repeated keys, in flat and nested documents', () => {
  const objectOf = (values) =>
    fc
      .array(fc.tuple(fc.constantFrom('"a"', '"b"', '"{"'), values), { maxLength: 3 })
      .map((pairs) => `{${pairs.map((pair) => pair.join(':'))}}`);
  const scalars = fc.constantFrom('1', '2.0', '"x"', 'null', '[1]');
  const flat = objectOf(scalars);
  const documents = fc.oneof(
    scalars,
    flat,
    flat.map((text) => `[${text}]`),
    objectOf(fc.oneof(scalars, flat)),
  );
  return agree(fc.constant('TRY_PARSE_JSON(@)'), documents.map(quoted));
});

test('reading timestamps', () => {
  const dates = ['2024-02-29', '2023-02-29', '0001-01-01', '0000-01-01', '9999-12-31', ' 024-01-01', '2024-03-10'];
  const times = [' 02:30:00', 'T23:59:59', ' 24:00:00', ' 23:59:60', '  1:00:00', ' 01:00:0Z', ' 01:00:00.5', ''];
  return agree(
    fc.constantFrom('NTZ', 'LTZ', 'TZ', 'NTZ(0)').map((kind) => `TRY_CAST(@ AS TIMESTAMP_${kind})`),
    fc.tuple(fc.constantFrom(...dates), fc.constantFrom(...times)).map((parts) => quoted(parts.join(''))),
  );
});

test('patterns that match the empty string', () => {
  const atoms = ['a*', 'b?', '(a|)', '(|b)', '\\b', '^', '$', '.*', '[^,]*', '(,|$)', '|', 'é*', 'a*?'];
  const calls = ["REGEXP_COUNT(@, #, 1, 'm')", 'REGEXP_SUBSTR(@, #, 2, 2)', "REGEXP_SUBSTR_ALL(@, #, 1, 1, 'e')"];
  return agree(
    fc.tuple(fc.constantFrom(...calls), textOf(atoms, 3)).map(([call, text]) => call.replace('#', () => quoted(text))),
    textOf(['a', 'b', ',', ' ', '\n', 'é', '😀'], 6).map(quoted),
  );
});
