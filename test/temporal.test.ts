import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Connection } from '../src/connection/connection.js';
import { eachRow } from '../src/connection/rows.js';
import { TIMESTAMP_TZ } from '../src/types/data-type.js';
import { DEFAULT_PARAMETERS } from '../src/types/parameters.js';
import { civilFromDays, daysFromCivil } from '../src/types/temporal/calendar.js';
import { formatTemporal, parseTemporal } from '../src/types/temporal/index.js';
import { Instance } from '../src/warehouse/instance.js';

const SEED = 20240229;
const ROWS = 40;

/** Instants at which one of the zones below changes its clocks, and the ends of months and years. */
const EDGES = [
  '2024-03-10T10:00Z',
  '2024-11-03T09:00Z',
  '2024-03-10T02:00Z',
  '2024-11-03T01:00Z',
  '2023-09-30T15:30Z',
  '2024-04-06T15:00Z',
  '2024-04-07T01:45Z',
  '2018-11-04T03:00Z',
  '2018-02-18T00:00Z',
  '1883-11-18T20:00Z',
  '1970-01-01T00:00Z',
  '2024-03-01T00:00Z',
  '2021-01-01T00:00Z',
].map(Date.parse);

const HOUR = 3_600_000;

const millis = fc.oneof(
  fc.integer({ min: Date.parse('0100-01-01'), max: Date.parse('9900-01-01') }),
  fc.tuple(fc.constantFrom(...EDGES), fc.integer({ min: -8, max: 8 })).map(([edge, n]) => edge + (n * HOUR) / 4),
  fc.tuple(fc.constantFrom(...EDGES), fc.integer({ min: -50, max: 50 })).map(([edge, n]) => edge + n * HOUR - 1),
);

const isoText = fc
  .tuple(millis, fc.constantFrom('', '4', '456', '456789', '999999'), fc.constantFrom('T', ' '))
  .map(([ms, digits, separator]) => new Date(ms).toISOString().replace('Z', digits).replace('T', separator));

const offsetText = fc.constantFrom('', '', 'Z', '+05:30', ' -0800', '-03', ' +14:00', '-00:30');
const stamped = fc.tuple(isoText, offsetText).map((parts) => parts.join(''));

const TYPES = ['DATE', 'TIMESTAMP_NTZ', 'TIMESTAMP_NTZ(3)', 'TIMESTAMP_LTZ', 'TIMESTAMP_LTZ(6)', 'TIMESTAMP_TZ'];
const DAY_UNITS = ['year', 'quarter', 'month', 'week', 'day'];
const CLOCK_UNITS = ['hour', 'minute', 'second', 'millisecond', 'microsecond', 'nanosecond'];
const UNITS = [...DAY_UNITS, ...CLOCK_UNITS];

/** In each expression @a and @b stand for two values of the type, @s for text and @n for a small integer. */
function expressionsFor(type: string) {
  const dateParts = ['dow', 'dow_iso', 'doy', 'week_iso', 'yearofweek', 'yearofweekiso', 'epoch', 'epoch_nanosecond'];
  const clockParts = ['hour', 'minute', 'second', 'nanosecond', 'tzh', 'tzm'];
  return [
    ...UNITS.flatMap((u) => [`DATEADD(${u}, @n, @a)`, `DATEDIFF(${u}, @a, @b)`, `DATE_TRUNC(${u}, @a)`]),
    ...[...DAY_UNITS, ...dateParts, ...(type === 'DATE' ? [] : clockParts)].map((part) => `DATE_PART(${part}, @a)`),
    ...['year', 'quarter', 'month', 'week', 'yearofweekiso'].map((part) => `LAST_DAY(@a, ${part})`),
    ...[...TYPES, 'TIMESTAMP_TZ(1)', 'VARCHAR', ...(type === 'DATE' ? [] : ['TIME(4)'])].map((to) => `@a::${to}`),
    ...['month', 'week', 'day'].map((unit) => `TIME_SLICE(@a::TIMESTAMP_NTZ, 5, '${unit}', 'END')`),
    `@s::${type}`,
    'DATE_TRUNC(yearofweekiso, @a)',
    'ADD_MONTHS(@a, @n)',
    'MONTHS_BETWEEN(@a, @b)',
    "NEXT_DAY(@a, 'fri')",
    "PREVIOUS_DAY(@a, 'su')",
    "@a - INTERVAL '1 month, 2 days, 3 hours, 4 ns'",
    "CONVERT_TIMEZONE('Asia/Kathmandu', @a)",
    "CONVERT_TIMEZONE('America/Los_Angeles', 'Europe/London', @a::TIMESTAMP_NTZ)",
    "TO_CHAR(@a, 'YYYY YY Y MMMM MON MM MO DD D DY HH24 H24 HH12 H12 MI ME SS S AM % FF FF0 FF3 FF7 TZH TZH:TZM')",
    "TO_TIMESTAMP_TZ(TO_CHAR(@a, 'DD/MON/YYYY HH24.MI.SS.FF4'), 'DD/MON/YYYY HH24.MI.SS.FF')",
    "TO_TIME(TO_CHAR(@a, 'HH24:MI:SS.FF8'))",
    'TO_TIMESTAMP_TZ(DATE_PART(epoch_nanosecond, @a), 9)',
    'TO_TIMESTAMP_LTZ(DATE_PART(epoch_millisecond, @a) / 7, 3)',
    'TIMESTAMP_LTZ_FROM_PARTS(YEAR(@a), @n, @n, @n, @n, @n, @n * 999)',
    'TIMEADD(nanosecond, @n, TIME_FROM_PARTS(@n, @n, @n))',
  ];
}

let instance: Instance;

beforeAll(async () => {
  instance = await Instance.open();
});

afterAll(() => instance.close());

const rowsOf = async (connection: Connection, query: string) => [...eachRow((await connection.execute(query)).rows)];

const SESSIONS = [
  "TIMEZONE = 'America/Los_Angeles'",
  "TIMEZONE = 'Australia/Lord_Howe', WEEK_START = 3",
  "TIMEZONE = 'America/Sao_Paulo', WEEK_START = 7, WEEK_OF_YEAR_POLICY = 1",
  "TIMEZONE = 'UTC', TIMESTAMP_DAY_IS_ALWAYS_24H = TRUE",
];

test.each(SESSIONS.flatMap((settings, i) => TYPES.map((type, j) => [type, settings, i * TYPES.length + j] as const)))(
  'constants and columns of %s agree with %s',
  async (type, settings, index) => {
    const connection = instance.connect();
    await connection.execute(`ALTER SESSION SET ${settings}`);
    const sampled = fc.sample(fc.tuple(stamped, stamped, fc.integer({ min: -40, max: 40 })), {
      seed: SEED + index,
      numRuns: ROWS,
    });
    const inputs = [
      ...sampled.map(([a, b, n]) => ({ a: `'${a}'::${type}`, b: `'${b}'::${type}`, s: `'${a}'`, n: `(${n})` })),
      { a: `NULL::${type}`, b: `NULL::${type}`, s: 'NULL::VARCHAR', n: 'NULL::INT' },
    ];
    const values = inputs.map(({ a, b, s, n }, id) => `SELECT ${id} id, ${a} a, ${b} b, ${s} s, ${n} n`);
    await connection.execute(`CREATE TEMPORARY TABLE inputs AS ${values.join(' UNION ALL ')}`);

    const expressions = expressionsFor(type);
    const list = expressions.join(', ');
    const fromColumns = await rowsOf(connection, `SELECT ${list.replaceAll('@', '')} FROM inputs ORDER BY id`);
    const labelled = (row) => Object.fromEntries(expressions.map((expression, i) => [expression, row[i]]));
    for (const [id, input] of inputs.entries()) {
      const [folded] = await rowsOf(connection, `SELECT ${list.replace(/@(\w)/g, (_, name) => input[name])}`);
      expect(labelled(fromColumns[id]), JSON.stringify(input)).toEqual(labelled(folded));
    }
  },
  30_000,
);

test('text agrees with Date about the instant, and survives a round trip', () => {
  const model = 'DY, DD MMMM YYYY HH12:MI:SS.FF9 AM TZH:TZM';
  fc.assert(
    fc.property(millis, fc.integer({ min: -840, max: 840 }), (ms, offset) => {
      const value = { nanos: BigInt(ms) * 1_000_000n, offset };
      const write = (format: string) => formatTemporal(value, TIMESTAMP_TZ, DEFAULT_PARAMETERS, format);
      expect(Date.parse(write('YYYY-MM-DD"T"HH24:MI:SS.FF3TZH:TZM'))).toBe(ms);
      expect(parseTemporal(write(model), TIMESTAMP_TZ, DEFAULT_PARAMETERS, model)).toEqual(value);
    }),
    { seed: SEED, numRuns: 500 },
  );
});

test('the calendar agrees with Date on every day of a cycle, and far from it', () => {
  const wrong = [];
  for (let i = -80_000; i < 80_000; i++) {
    for (const days of [i, i * 997]) {
      const date = new Date(days * 86_400_000);
      const { year, month, day } = civilFromDays(days);
      const isRight = year === date.getUTCFullYear() && month === date.getUTCMonth() + 1 && day === date.getUTCDate();
      if (!isRight || daysFromCivil(year + 1, month - 12, day) !== days) wrong.push(days);
    }
  }
  expect(wrong).toEqual([]);
});
