/** ROUND, FLOOR, CEIL and TRUNC, to any scale. */

import { raw, type Sql, sql, stored } from '../../../engine/sql.js';
import { fail } from '../../../errors/sql-error.js';
import { invalidArgumentValue } from '../../../errors/string.js';
import { FLOAT, MAX_PRECISION, type NumberType, numberType } from '../../../types/data-type.js';
import { leadingDigits, type Rounding, rescale } from '../../../types/decimal.js';
import { checked, zeroOf } from '../../values/arithmetic.js';
import { doubleLiteral, folded } from '../../values/folding.js';
import { computed, constant, integerConstant, type Site, type Typed } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { fixed, integer, named, numeric, text } from '../params.js';
import { numberOrFloat } from './operands.js';

type FloatRounding = Exclude<Rounding, 'halfEven'>;

const SQL_NAMES: Readonly<Record<Rounding, Sql>> = {
  halfAway: raw('round'),
  halfEven: raw('round_even'),
  floor: raw('floor'),
  ceil: raw('ceil'),
  trunc: raw('trunc'),
};

const TO_WHOLE: Readonly<Record<FloatRounding, (value: number) => number>> = {
  halfAway: (value) => Math.sign(value) * Math.round(Math.abs(value)),
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: (value) => Math.trunc(value) + 0,
};

/** From here on a DOUBLE has no fraction. */
const WHOLE_FLOATS = 2 ** 52;

const scaleFactor = (scale: bigint): number => Math.min(Number(`1e${scale < 0n ? -scale : scale}`), 1e308);

/** As on Snowflake, the value is scaled as a FLOAT, so 1.005 rounds down to two decimals and 10.005 up. */
function roundFloat(value: Typed, scale: Typed, rounding: FloatRounding, site: Site): Typed {
  const exact = (float: number, digits: bigint): number => {
    const factor = scaleFactor(digits);
    if (digits < 0n) return TO_WHOLE[rounding](float / factor) * factor;
    return Math.abs(float * factor) < WHOLE_FLOATS ? TO_WHOLE[rounding](float * factor) / factor : float;
  };
  const digits = scale.constant;
  if (typeof digits !== 'bigint') return computed(site, [value, scale], FLOAT, exact);
  // Adding zero turns the -0 that DuckDB's trunc keeps into 0.
  const whole = (of: Sql): Sql =>
    rounding === 'trunc' ? sql`(trunc(${of}) + 0e0)` : sql`${SQL_NAMES[rounding]}(${of})`;
  const factor = doubleLiteral(scaleFactor(digits));
  return folded(site, [value, scale], {
    returns: FLOAT,
    exact,
    lower([float]) {
      if (digits === 0n) return whole(float.sql);
      if (digits < 0n) return sql`(${whole(sql`${float} / ${factor}`)} * ${factor})`;
      const scaled = sql`${float} * ${factor}`;
      return sql`CASE WHEN abs(${scaled}) < ${doubleLiteral(WHOLE_FLOATS)} THEN ${whole(scaled)} / ${factor} ELSE ${float} END`;
    },
  });
}

/** One more digit for the carry, and more where a negative scale reaches past the digits that there are. */
const roundedType = (type: NumberType, scale: number): NumberType =>
  numberType(type.precision + 1 + Math.max(0, -scale - leadingDigits(type)), Math.max(scale, 0));

function lowerNumber(number: Typed, scale: number, rounding: Rounding, returns: NumberType): Sql {
  if (rounding !== 'floor' && rounding !== 'ceil') return sql`${SQL_NAMES[rounding]}(${number}, ${scale})`;
  if (scale === 0) return sql`${SQL_NAMES[rounding]}(${number})`;
  // DuckDB's floor and ceil take no scale.
  const truncated = sql`trunc(${number}, ${scale})`;
  const step = constant(rescale(rounding === 'ceil' ? 1n : -1n, scale, returns.scale), returns);
  const passed = rounding === 'ceil' ? sql`${number} > ${truncated}` : sql`${number} < ${truncated}`;
  return sql`${truncated} + CASE WHEN ${passed} THEN ${step} ELSE ${zeroOf(step)} END`;
}

function roundNumber(value: Typed, scale: Typed, rounding: Rounding, site: Site): Typed {
  const type = value.type as NumberType;
  const checkedScale = (digits: bigint): number =>
    BigInt(type.scale) - digits > MAX_PRECISION
      ? fail(invalidArgumentValue(digits, 'Scale too large'))
      : Math.min(Number(digits), type.scale);
  const exactAs =
    (returns: NumberType) =>
    (unscaled: bigint, digits: bigint): bigint => {
      const target = checkedScale(digits);
      return checked(rescale(rescale(unscaled, type.scale, target, rounding), target, returns.scale), returns);
    };
  if (typeof scale.constant !== 'bigint') {
    const returns = numberType(Math.max(18, type.precision + 1), type.scale);
    return computed(site, [value, scale], returns, exactAs(returns));
  }
  const target = checkedScale(scale.constant);
  if (target === type.scale) return value;
  const returns = roundedType(type, target);
  const exact = exactAs(returns);
  if (-target >= leadingDigits(type) && target < 0) return computed(site, [value, scale], returns, exact);
  return folded(site, [value, scale], {
    returns,
    exact,
    lower: ([number]) => stored(lowerNumber(number, target, rounding, returns), returns),
  });
}

const round = (value: Typed, scale: Typed, rounding: FloatRounding, site: Site): Typed =>
  (value.type.kind === 'float' ? roundFloat : roundNumber)(value, scale, rounding, site);

const rounder = (names: readonly string[], rounding: FloatRounding): Entry[] => [
  scalar({
    names,
    params: [named('EXPR', numberOrFloat)],
    bind: ([value], site) => round(value, integerConstant(0), rounding, site),
  }),
  scalar({
    names,
    params: [named('EXPR', numeric), named('SCALE', integer)],
    bind: ([value, scale], site) => round(value, scale, rounding, site),
  }),
];

const MODES: Readonly<Record<string, Rounding>> = { HALF_AWAY_FROM_ZERO: 'halfAway', HALF_TO_EVEN: 'halfEven' };

export const roundingFunctions: readonly Entry[] = [
  ...rounder(['ROUND'], 'halfAway'),
  ...rounder(['FLOOR'], 'floor'),
  ...rounder(['CEIL'], 'ceil'),
  ...rounder(['TRUNC', 'TRUNCATE'], 'trunc'),
  scalar({
    names: ['ROUND'],
    params: [
      named('EXPR', { ...numeric, exact: ['number'], coerces: ['text'] }),
      named('SCALE', integer),
      named('ROUNDING_MODE', fixed(text)),
    ],
    bind([value, scale, { constant: mode }], site) {
      if (typeof mode !== 'string') return constant(null, value.type);
      const rounding = MODES[mode.toUpperCase()] ?? fail(invalidArgumentValue(mode, 'Unknown rounding mode'));
      return roundNumber(value, scale, rounding, site);
    },
  }),
];
