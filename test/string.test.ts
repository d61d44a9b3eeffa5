/** String functions fold constants in JavaScript and run over columns in DuckDB. The two must agree. */

import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { eachRow } from '../src/connection/rows.js';
import { SqlError } from '../src/errors/sql-error.js';
import { Instance } from '../src/warehouse/instance.js';

const SETTINGS = { seed: 7, numRuns: Number(process.env.QUINZEE_PROPERTY_RUNS ?? 12) };

const instance = await Instance.open();
const connection = instance.connect();
afterAll(() => instance.close());

const literal = (text) => `'${text.replace(/['\\]/g, '\\$&')}'`;
const made = (units, maxLength) =>
  fc.array(fc.constantFrom(...units), { maxLength }).map((all) => literal(all.join('')));

const LETTERS = [...'aaAbb1 .%_^]\\\n', 'é', 'É', 'ß', 'Σ', 'İ', '\u0301', '\u00a0', '😀'];
const PATTERNS = ['a', 'b', '.', 'a*', 'b+?', '(a)', '(b)?', '|', '^', '$', '\\b', '\\B', '\\w', '\\W', '[^a]', 'é'];

const ARGUMENTS = {
  text: fc.oneof(made(LETTERS, 8), made('abA1 ', 8)),
  short: fc.oneof(made(LETTERS, 2), made('ab%_', 3)),
  number: fc.integer({ min: -4, max: 6 }).map(String),
  index: fc.integer({ min: 1, max: 3 }).map(String),
  pattern: made(PATTERNS, 3),
  flags: made('imse', 2),
  rewrite: made(['x', '\\', '\\0', '\\1', '\\2', '$1'], 3),
};

const CALLS = [
  ...['LENGTH', 'BIT_LENGTH', 'RTRIMMED_LENGTH', 'ASCII', 'UNICODE', 'UPPER', 'LOWER', 'REVERSE', 'TRIM', 'STRTOK']
    .concat(['MD5', 'SHA1_BINARY', 'SHA2', 'MD5_NUMBER_LOWER64', 'HEX_ENCODE', 'BASE64_ENCODE'])
    .map((name) => `${name}(text)`),
  ...['CONTAINS', 'STARTSWITH', 'ENDSWITH', 'LIKE', 'ILIKE', 'TRIM', 'LTRIM', 'RTRIM'].map(
    (name) => `${name}(text, short)`,
  ),
  ...['LEFT', 'RIGHT', 'SUBSTR', 'REPEAT', 'LPAD'].map((name) => `${name}(text, number)`),
  "LIKE(text, short, '^')",
  "ILIKE(text, short, '%')",
  'CONCAT_WS(short, text, text)',
  'SUBSTR(text, number, number)',
  'RPAD(text, number, short)',
  'INSERT(text, number, number, short)',
  'POSITION(short, text, number)',
  'REPLACE(text, short, short)',
  'TRANSLATE(text, short, short)',
  'SPLIT_PART(text, short, number)',
  'STRTOK(text, short, number)',
  'EDITDISTANCE(text, text, number)',
  'JAROWINKLER_SIMILARITY(text, text)',
  'REGEXP_LIKE(short, pattern, flags)',
  'REGEXP_COUNT(text, pattern, index, flags)',
  'REGEXP_INSTR(text, pattern)',
  'REGEXP_SUBSTR(text, pattern, index, index, flags)',
  'REGEXP_SUBSTR_ALL(text, pattern, 1, index, flags)',
  'REGEXP_REPLACE(text, pattern)',
  'REGEXP_REPLACE(text, pattern, rewrite, 1, 0, flags)',
  'REGEXP_REPLACE(text, pattern, rewrite, 1, 1)',
];

const KINDS = new RegExp(Object.keys(ARGUMENTS).join('|'), 'g');

async function outcome(query) {
  try {
    const [[value]] = eachRow((await connection.execute(query)).rows);
    return value instanceof Uint8Array ? [...value] : value;
  } catch (error) {
    if (error instanceof SqlError && !error.sqlState.startsWith('XX')) return { failure: error.code };
    throw error;
  }
}

test.each(CALLS)('%s is the same over constants and columns', async (call) => {
  const argument = (kind) => fc.oneof({ weight: 20, arbitrary: ARGUMENTS[kind] }, fc.constant('NULL'));
  const property = fc.asyncProperty(fc.tuple(...call.match(KINDS).map(argument)), async (values) => {
    const withColumns = (count) => {
      let position = 0;
      const filled = call.replace(KINDS, () => (++position <= count ? `column${position}` : values[position - 1]));
      return outcome(count ? `SELECT ${filled} FROM VALUES (${values}), (${values})` : `SELECT ${filled}`);
    };
    const folded = await withColumns(0);
    expect(await withColumns(1)).toEqual(folded);
    expect(await withColumns(values.length)).toEqual(folded);
  });
  await fc.assert(property, SETTINGS);
});
