/** Rows reach a worker and come back whole, whatever the size of their batches and however those travel. */

import { describe, expect, test } from 'vitest';
import { INSTALLING, PYTHON, warehouse } from './support.js';

const numbers = (rows: number) => `(SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => ${rows})))`;

const REPEATERS = {
  python: `${PYTHON} AS $$def f(s, times): return s * int(times)$$`,
  javascript: 'LANGUAGE JAVASCRIPT AS $$return S.repeat(TIMES)$$',
};

describe.each(Object.entries(REPEATERS))('in %s', (_, body) => {
  test.each([
    ['short and long values', 40_000, "REPEAT('é', n % 3) || n", 'n % 70'],
    ['results too large for a slot', 6000, "'row ' || n", '400'],
    ['arguments too large for a slot', 6000, "REPEAT(n || ',', 700)", 'IFF(n % 500 = 0, 1, 0)'],
    ['more batches than slots', 100_000, 'n::VARCHAR', '2'],
  ])(
    '%s',
    async (__, rows, text, times) => {
      const { run, one } = await warehouse();
      await run(`CREATE FUNCTION f(s VARCHAR, times FLOAT) RETURNS VARCHAR ${body}`);
      const matches = [0, 1, 2, 3].map((i) => `COUNT_IF(f(s || ${i}, times) = REPEAT(s || ${i}, times))`);
      const source = `(SELECT ${text} AS s, ${times} AS times FROM ${numbers(rows)})`;
      expect(await one(`SELECT ${matches.join(' + ')} FROM ${source}`)).toBe(`${4 * rows}`);
    },
    60_000,
  );
});

test('JavaScript converts each result of a FLOAT function by its own rules', async () => {
  const { run, rows } = await warehouse();
  await run(`CREATE FUNCTION f(n FLOAT) RETURNS FLOAT LANGUAGE JAVASCRIPT AS $$
    return [1.5, null, undefined, '7', true, 'x', 0][N % 7]$$`);
  expect(
    await rows(
      `SELECT DISTINCT COALESCE(f(n)::VARCHAR, 'none') || n % 7 AS y FROM ${numbers(9999)} ORDER BY RIGHT(y, 1)`,
    ),
  ).toEqual(['1.50', 'none1', 'none2', '73', '14', 'NaN5', '06']);
});

test('a vectorized function may mark NULLs in any kind of array', INSTALLING, async () => {
  const { run, one } = await warehouse();
  const kept = 'df[0].astype("int64")';
  for (const [type, result] of [
    ['INT', 'df[0].astype("Int64").mask(odd)'],
    ['INT', `numpy.ma.array(${kept}, mask=odd)`],
    ['INT', `${kept}.mask(odd)`],
    ['FLOAT', 'df[0].astype("Float64").mask(odd)'],
    ['FLOAT', `numpy.where(odd, numpy.nan, ${kept})`],
    ['FLOAT', `numpy.ma.array(${kept}.astype(float), mask=odd)`],
  ]) {
    await run(`CREATE OR REPLACE FUNCTION f(n INT) RETURNS ${type} ${PYTHON} PACKAGES = ('pandas') AS $$
import numpy, pandas
def f(df):
    odd = (${kept} % 2 != 0) & (${kept} > 1500)
    return ${result}
f._sf_vectorized_input, f._sf_max_batch_size = pandas.DataFrame, 777$$`);
    const wanted = 'IFF(n % 2 <> 0 AND n > 1500, NULL, n)';
    const source = `(SELECT n - 3000 AS n FROM ${numbers(9001)})`;
    expect(await one(`SELECT COUNT_IF(EQUAL_NULL(f(n), ${wanted})) FROM ${source}`), result).toBe('9001');
  }
});
