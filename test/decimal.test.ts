/** Holds NUMBER arithmetic and casts, over columns and folded from constants, to a model in BigInt fractions. */

import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { eachRow } from '../src/connection/rows.js';
import { Instance } from '../src/warehouse/instance.js';

const SETTINGS = { seed: 38, numRuns: Number(process.env.QUINZEE_PROPERTY_RUNS ?? 30) };
const OUT_OF_RANGE = '22003';
const NOT_RECOGNIZED = '22018';
const DIVISION_BY_ZERO = '22012';

const instance = await Instance.open();
const connection = instance.connect();
afterAll(() => instance.close());

const ten = (exponent) => 10n ** BigInt(exponent);
const abs = (n) => (n < 0n ? -n : n);
const floorDivide = (n, d) => (n - (((n % d) + d) % d)) / d;

/** Each rounds the fraction n/d, whose d is positive, to a whole number. */
const ROUNDINGS = {
  ROUND: (n, d) => (n < 0n ? -1n : 1n) * ((2n * abs(n) + d) / (2n * d)),
  FLOOR: floorDivide,
  CEIL: (n, d) => -floorDivide(-n, d),
  TRUNC: (n, d) => n / d,
  EVEN(n, d) {
    const up = floorDivide(2n * n + d, 2n * d);
    return (2n * n + d) % (2n * d) === 0n && up % 2n !== 0n ? up - 1n : up;
  },
};

/** The fraction as a value of the type, or the SQLSTATE of the failure. */
function settle(n, d, { precision, scale }) {
  if (d === 0n) return DIVISION_BY_ZERO;
  const value = ROUNDINGS.ROUND((d < 0n ? -n : n) * ten(scale), abs(d));
  return abs(value) < ten(Math.min(precision, 38)) ? value : OUT_OF_RANGE;
}

const numberTypes = fc
  .oneof(fc.constantFrom(1, 4, 9, 12, 18, 19, 38), fc.integer({ min: 1, max: 38 }))
  .chain((precision) => {
    const upTo = (max) => fc.integer({ min: 0, max: Math.min(max, precision, 37) });
    return fc.record({ precision: fc.constant(precision), scale: fc.oneof(upTo(0), upTo(4), upTo(37)) });
  });

/** Values of every length, and round ones, which make ties and carries. */
const valuesOf = ({ precision }) =>
  fc
    .integer({ min: 0, max: precision - 1 })
    .chain((digits) =>
      fc.oneof(
        fc.bigInt(0n, ten(digits + 1) - 1n),
        fc.bigInt(0n, 9n).map((digit) => digit * ten(digits)),
        fc.constantFrom(ten(digits + 1) - 1n, ten(digits + 1) / 8n, ten(digits + 1) / 4n),
      ),
    )
    .chain((value) => fc.constantFrom(value, -value));

const tables = (...types) =>
  fc.tuple(...types).chain((columns) =>
    fc.record({
      columns: fc.constant(columns),
      rows: fc.array(fc.tuple(...columns.map(valuesOf)), { minLength: 12, maxLength: 12 }),
    }),
  );

const typeText = ({ precision, scale }) => `NUMBER(${precision},${scale})`;
const numberLiteral = (value, type) => `'${value}e-${type.scale}'::${typeText(type)}`;

async function outcome(statement) {
  try {
    return [...eachRow((await connection.execute(statement)).rows)].map(([value]) => value);
  } catch (error) {
    if (!error.sqlState) throw error;
    // Text for a number that is far too large is not recognised at all.
    return error.sqlState === NOT_RECOGNIZED && statement.includes('::VARCHAR::') ? OUT_OF_RANGE : error.sqlState;
  }
}

/** `rows` hold literals; `expected` has a value or a SQLSTATE for each. */
async function check(expression, rows, expected) {
  const overColumns = (some) =>
    `SELECT ${expression('column1', 'column2')} FROM VALUES ${some.map((row) => `(${row})`)}, (${rows[0].map(() => 'NULL')})`;
  const fails = (i) => expected[i] === OUT_OF_RANGE || expected[i] === DIVISION_BY_ZERO;
  const good = rows.map((_, i) => i).filter((i) => !fails(i));
  for (const [i, row] of rows.entries()) {
    const folded = `SELECT ${expression(...row)}`;
    expect(await outcome(folded), folded).toEqual(fails(i) ? expected[i] : [expected[i]]);
    if (fails(i)) expect(await outcome(overColumns([row])), overColumns([row])).toBe(expected[i]);
  }
  if (good.length === 0) return;
  const statement = overColumns(good.map((i) => rows[i]));
  expect(await outcome(statement), statement).toEqual([...good.map((i) => expected[i]), null]);
}

const checkTable = (expression, { columns, rows }, model) =>
  check(
    expression,
    rows.map((row) => row.map((value, i) => numberLiteral(value, columns[i]))),
    rows.map((row) => model(...row)),
  );

const property = (name, arbitraries, run) =>
  test(name, () => fc.assert(fc.asyncProperty(...arbitraries, run), SETTINGS), 600_000);

/** Both operands are brought to the larger scale first, which fails if either then has more than 38 digits. */
const aligned = (combine) => (a, x, b, y) => {
  const type = { precision: 38, scale: Math.max(x.scale, y.scale) };
  const [left, right] = [settle(a, ten(x.scale), type), settle(b, ten(y.scale), type)];
  if (left === OUT_OF_RANGE || right === OUT_OF_RANGE) return OUT_OF_RANGE;
  const result = combine(left, right);
  return result === undefined ? DIVISION_BY_ZERO : settle(result, ten(type.scale), type);
};

const OPERATORS = {
  '+': aligned((a, b) => a + b),
  '-': aligned((a, b) => a - b),
  '%': aligned((a, b) => (b === 0n ? undefined : a % b)),
  '*': (a, x, b, y) =>
    settle(a * b, ten(x.scale + y.scale), {
      precision: 38,
      scale: Math.min(x.scale + y.scale, Math.max(x.scale, y.scale, 12)),
    }),
  '/': (a, x, b, y) =>
    settle(a * ten(y.scale), b * ten(x.scale), { precision: 38, scale: Math.max(x.scale, Math.min(x.scale + 6, 12)) }),
};

for (const [symbol, model] of Object.entries(OPERATORS)) {
  property(`NUMBER ${symbol} NUMBER`, [tables(numberTypes, numberTypes)], (table) => {
    const [x, y] = table.columns;
    return checkTable(
      (a, b) => `${a} ${symbol} ${b}`,
      table,
      (a, b) => model(a, x, b, y),
    );
  });
}

const COMPARISONS = {
  '=': (a, b) => a === b,
  '<>': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

property('a column compared with a constant', [tables(numberTypes, numberTypes)], async ({ columns: [x, y], rows }) => {
  const values = rows.map(([a]) => `(${numberLiteral(a, x)})`);
  const [[a0, b0]] = rows;
  // The second constant equals a value of the column, where its type allows.
  for (const b of [b0, settle(a0, ten(x.scale), y)].filter((value) => value !== OUT_OF_RANGE)) {
    for (const [symbol, holds] of Object.entries(COMPARISONS)) {
      const statement = `SELECT ${numberLiteral(b, y)} ${symbol} column1 FROM VALUES ${values}, (NULL)`;
      const expected = rows.map(([a]) => holds(b * ten(x.scale), a * ten(y.scale)));
      expect(await outcome(statement), statement).toEqual([...expected, null]);
    }
  }
});

for (const via of ['', '::VARCHAR']) {
  property(`NUMBER${via} to NUMBER`, [tables(numberTypes), numberTypes], (table, type) =>
    checkTable(
      (a) => `${a}${via}::${typeText(type)}`,
      table,
      (a) => settle(a, ten(table.columns[0].scale), type),
    ),
  );
}

property('NUMBER to FLOAT', [tables(numberTypes)], (table) =>
  checkTable(
    (a) => `${a}::FLOAT`,
    table,
    (a) => Number(`${a}e-${table.columns[0].scale}`),
  ),
);

for (const [name, round] of Object.entries(ROUNDINGS)) {
  property(`${name} to a scale`, [tables(numberTypes), fc.integer({ min: 1, max: 6 })], (table, dropped) => {
    const places = table.columns[0].scale - dropped;
    const call = (a) => (name === 'EVEN' ? `ROUND(${a}, ${places}, 'HALF_TO_EVEN')` : `${name}(${a}, ${places})`);
    return checkTable(call, table, (a) =>
      settle(round(a, ten(dropped)) * ten(Math.max(-places, 0)), 1n, { precision: 38, scale: 0 }),
    );
  });
}

const floats = fc.array(
  fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.tuple(fc.integer(), fc.constantFrom(1, 2, 8, 1000, 1024, 1e6, 1e-6)).map(([n, d]) => n / d),
  ),
  { minLength: 12, maxLength: 12 },
);

const floatRows = (values) => values.map((value) => [`'${value + 0}'::FLOAT`]);

/** Reads the fraction from the bits. */
function fractionOf(value) {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer);
  const exponent = bits >> 52n;
  const mantissa = (bits & (2n ** 52n - 1n)) + (exponent > 0n ? 2n ** 52n : 0n);
  return [BigInt(Math.sign(value)) * mantissa * 2n ** (exponent || 1n), 2n ** 1075n];
}

property('FLOAT to NUMBER', [floats, numberTypes], (values, type) =>
  check(
    (a) => `${a}::${typeText(type)}`,
    floatRows(values),
    values.map((value) => settle(...fractionOf(value), type)),
  ),
);

for (const template of ['$::VARCHAR', 'ROUND($, 2)', 'CEIL($, -1)', 'TRUNC($, 5)']) {
  property(`${template} of a FLOAT is the same folded and over a column`, [floats], async (values) => {
    const expression = (a) => template.replace('$', a);
    const rows = floatRows(values);
    const folded = [];
    for (const [literal] of rows) folded.push(...(await outcome(`SELECT ${expression(literal)}`)));
    await check(expression, rows, folded);
  });
}
