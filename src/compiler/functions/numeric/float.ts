/**
 * Functions on FLOAT. Few fold in JavaScript, whose results differ in the last digit from those of the C library
 * that both Snowflake and DuckDB call.
 */

import { raise, raw, SLOT, type Sql, sql } from '../../../engine/sql.js';
import { invalidFloatOperation } from '../../../errors/numeric.js';
import { FLOAT } from '../../../types/data-type.js';
import { divide, multiply } from '../../values/arithmetic.js';
import { constant, type Typed, typed } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { float } from '../params.js';

const call = (name: string, ...args: readonly Typed[]): Sql => sql`${raw(name.toLowerCase())}(${args})`;

/** `result`, or the error where `outside` holds. The error has a SLOT for each of `args`. */
function checkDomain(result: Sql, outside: Sql, name: string, shown: string, args: readonly Typed[]): Sql {
  const failure = raise(invalidFloatOperation(name, shown), ...args.map((arg) => sql`printf('%g', ${arg})`));
  return sql`CASE WHEN ${outside} THEN ${failure} ELSE ${result} END`;
}

const total = (name: string): Entry =>
  scalar({ names: [name], params: [float], returns: FLOAT, lower: ([x]) => call(name, x) });

const partial = (name: string, outside: (x: Typed) => Sql): Entry =>
  scalar({
    names: [name],
    params: [float],
    returns: FLOAT,
    lower: ([x]) => checkDomain(call(name, x), outside(x), name.toLowerCase(), SLOT, [x]),
  });

/** DuckDB counts NaN as greater than one. */
const beyondOne = (x: Typed): Sql => sql`abs(${x}) > 1 AND NOT isnan(${x})`;

/** A whole power of a whole number, where a DOUBLE holds it exactly. */
function wholePower({ constant: base }: Typed, { constant: exponent }: Typed): Typed | undefined {
  if (typeof base !== 'number' || typeof exponent !== 'number') return undefined;
  if (base === 0 || !Number.isInteger(base) || !Number.isInteger(exponent) || exponent < 0 || exponent > 64)
    return undefined;
  const result = Number(BigInt(base) ** BigInt(exponent));
  return Number.isSafeInteger(result) ? constant(result, FLOAT) : undefined;
}

function power(x: Typed, y: Typed): Typed {
  const outside = sql`${x} < 0 AND ${y} <> trunc(${y})`;
  const result = checkDomain(call('pow', x, y), outside, 'pow', `${SLOT}, ${SLOT}`, [x, y]);
  return wholePower(x, y) ?? typed(result, FLOAT, x.nullable || y.nullable);
}

const EARTH_RADIUS_KM = 6371;

export const floatFunctions: readonly Entry[] = [
  ...['SIN', 'COS', 'TAN', 'COT', 'ATAN', 'SINH', 'COSH', 'TANH', 'ASINH', 'EXP', 'CBRT'].map(total),
  partial('SQRT', (x) => sql`${x} < 0`),
  partial('ACOSH', (x) => sql`${x} < 1`),
  partial('ACOS', beyondOne),
  partial('ASIN', beyondOne),
  partial('ATANH', beyondOne),
  scalar({
    names: ['RADIANS'],
    params: [float],
    bind: ([x], site) => divide(multiply(x, constant(Math.PI, FLOAT), site), constant(180, FLOAT), site),
  }),
  scalar({
    names: ['DEGREES'],
    params: [float],
    bind: ([x], site) => multiply(x, constant(180 / Math.PI, FLOAT), site),
  }),
  scalar({
    names: ['HAVERSINE'],
    params: [float, float, float, float],
    returns: FLOAT,
    lower: ([lat1, lon1, lat2, lon2]) => {
      const haversine = (from: Typed, to: Typed): Sql => sql`pow(sin(radians(${to} - ${from}) / 2), 2)`;
      const whole = sql`${haversine(lat1, lat2)} + cos(radians(${lat1})) * cos(radians(${lat2})) * ${haversine(lon1, lon2)}`;
      return sql`invoke(lambda h: ${2 * EARTH_RADIUS_KM} * asin(sqrt(CASE WHEN h > 1 THEN 1 ELSE abs(h) END)), ${whole})`;
    },
  }),
  scalar({ names: ['PI'], params: [], bind: () => constant(Math.PI, FLOAT) }),
  scalar({ names: ['SQUARE'], params: [float], bind: ([x], site) => multiply(x, x, site) }),
  scalar({ names: ['POW', 'POWER'], params: [float, float], bind: ([x, y]) => power(x, y) }),
  scalar({ names: ['ATAN2'], params: [float, float], returns: FLOAT, lower: ([y, x]) => call('atan2', y, x) }),
  scalar({
    names: ['LN'],
    params: [float],
    returns: FLOAT,
    lower: ([x]) => checkDomain(call('ln', x), sql`${x} <= 0`, 'log', `e,${SLOT}`, [x]),
  }),
  scalar({
    names: ['LOG'],
    params: [float, float],
    returns: FLOAT,
    lower([base, x]) {
      const outside = sql`(${base} <= 0 OR ${base} = 1 OR ${x} <= 0) AND ${base} + ${x} IS NOT NULL`;
      return checkDomain(sql`ln(${x}) / ln(${base})`, outside, 'log', `${SLOT},${SLOT}`, [base, x]);
    },
  }),
];
