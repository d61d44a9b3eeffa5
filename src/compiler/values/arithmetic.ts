/** The arithmetic operators on NUMBER and FLOAT, with Snowflake's precision, scale and rounding. */

import { raise, raw, type Sql, sql, storageSql, stored } from '../../engine/sql.js';
import { divisionByZero, numberOutOfRange } from '../../errors/conversion.js';
import { fail } from '../../errors/sql-error.js';
import { FLOAT, MAX_PRECISION, type NumberType, numberType } from '../../types/data-type.js';
import {
  divideRounded,
  fitsPrecision,
  formatDecimal,
  leadingDigits,
  powerOfTen,
  rescale,
} from '../../types/decimal.js';
import { cast } from './cast.js';
import { widerNumber } from './common-type.js';
import { accelerated, doubleLiteral, folded, NARROW_PRECISION, narrowOrNull, roundedIfCertain } from './folding.js';
import { computed, constant, isConstant, type Site, type Typed } from './typed.js';

/** Both operands are NUMBER or FLOAT. If either is a FLOAT, so is the result. */
export type Operator = (left: Typed, right: Typed, site: Site) => Typed;

/** Products and quotients keep this many decimals, unless an operand has more. */
const MAX_GROWN_SCALE = 12;

/** The decimals that division adds to its dividend's. */
const QUOTIENT_DECIMALS = 6;

const typeOf = (value: Typed): NumberType => value.type as NumberType;

const isFloating = (left: Typed, right: Typed): boolean => left.type.kind === 'float' || right.type.kind === 'float';

/** The type, widened if it has fewer digits than these before the point. */
const withLeadingDigits = (type: NumberType, digits: number): NumberType =>
  numberType(Math.max(type.precision, type.scale + digits), type.scale);

/** Many functions give a NUMBER at least two digits before the point. A FLOAT stays as it is. */
export const withTwoDigits = (value: Typed, site: Site): Typed =>
  value.type.kind === 'number' ? cast(value, withLeadingDigits(value.type, 2), site) : value;

export const zeroOf = ({ type }: Typed): Typed => constant(type.kind === 'float' ? 0 : 0n, type);

/** The value, unless it has too many digits for its type. */
export const checked = (unscaled: bigint, type: NumberType): bigint =>
  fitsPrecision(unscaled, type.precision)
    ? unscaled
    : fail(numberOutOfRange(formatDecimal(unscaled, type.scale), type));

function floating(
  symbol: string,
  exact: (a: number, b: number) => number,
  operands: readonly [Typed, Typed],
  site: Site,
): Typed {
  const divides = symbol === '/' || symbol === '%';
  return folded(site, [cast(operands[0], FLOAT, site), cast(operands[1], FLOAT, site)], {
    returns: FLOAT,
    exact: (a: number, b: number) => (divides && b === 0 ? fail(divisionByZero()) : exact(a, b)),
    lower([a, b]) {
      const result = sql`(${a} ${raw(symbol)} ${b})`;
      return divides ? guardDivisor(result, a, b) : result;
    },
  });
}

const guardDivisor = (result: Sql, dividend: Typed, divisor: Typed): Sql =>
  isConstant(divisor) && Number(divisor.constant) !== 0
    ? result
    : sql`CASE WHEN ${divisor} = ${zeroOf(divisor)} AND ${dividend} IS NOT NULL
        THEN ${raise(divisionByZero())} ELSE ${result} END`;

function additive(symbol: '+' | '-', left: Typed, right: Typed, site: Site): Typed {
  if (isFloating(left, right)) return floating(symbol, (a, b) => (symbol === '+' ? a + b : a - b), [left, right], site);
  const [first, second] = [typeOf(left), typeOf(right)];
  const { precision, scale } = widerNumber(first, second);
  const natural = numberType(precision + 1, scale);
  const returns = first.scale === second.scale ? natural : withLeadingDigits(natural, 3);
  return folded(site, [left, right], {
    returns,
    exact(a: bigint, b: bigint) {
      const x = checked(rescale(a, first.scale, scale), returns);
      const y = checked(rescale(b, second.scale, scale), returns);
      return checked(symbol === '+' ? x + y : x - y, returns);
    },
    lower([a, b]) {
      const result = sql`(${a} ${raw(symbol)} ${b})`;
      return returns.precision === natural.precision ? result : stored(result, returns);
    },
  });
}

export const add: Operator = (left, right, site) => additive('+', left, right, site);

export const subtract: Operator = (left, right, site) => additive('-', left, right, site);

/** The unrounded product, in 128 bits where 64 might not hold it. */
function fullProduct(a: Typed, b: Typed, site: Site): Sql {
  const [first, second] = [typeOf(a).precision, typeOf(b).precision];
  if (first + second <= NARROW_PRECISION || Math.max(first, second) > NARROW_PRECISION) return sql`${a} * ${b}`;
  const widened = (value: Typed): Typed => cast(value, numberType(NARROW_PRECISION + 1, typeOf(value).scale), site);
  return isConstant(b) ? sql`${a} * ${widened(b)}` : sql`${widened(a)} * ${b}`;
}

export const multiply: Operator = (left, right, site) => {
  if (isFloating(left, right)) return floating('*', (a, b) => a * b, [left, right], site);
  const [first, second] = [typeOf(left), typeOf(right)];
  const fullScale = first.scale + second.scale;
  const scale = Math.min(fullScale, Math.max(first.scale, second.scale, MAX_GROWN_SCALE));
  const returns = numberType(leadingDigits(first) + leadingDigits(second) + scale, scale);
  const exact = (a: bigint, b: bigint): bigint => checked(rescale(a * b, fullScale, scale), returns);
  if (fullScale >= MAX_PRECISION) return computed(site, [left, right], returns, exact);
  const lower = ([a, b]: readonly [Typed, Typed]): Sql => stored(fullProduct(a, b, site), returns);
  if (scale === fullScale || first.precision + second.precision <= MAX_PRECISION) {
    return folded(site, [left, right], { returns, exact, lower });
  }
  // The unrounded product may need more than 38 digits though the rounded one does not.
  const limit = doubleLiteral(0.99 * 10 ** (MAX_PRECISION - fullScale));
  return accelerated(site, [left, right], {
    returns,
    exact,
    lower: ([a, b]) =>
      sql`CASE WHEN abs(${stored(a, FLOAT)} * ${stored(b, FLOAT)}) < ${limit} THEN ${lower([a, b])} END`,
  });
};

export function quotientType(dividend: NumberType, divisor: NumberType): NumberType {
  const scale = Math.max(dividend.scale, Math.min(dividend.scale + QUOTIENT_DECIMALS, MAX_GROWN_SCALE));
  return numberType(leadingDigits(dividend) + divisor.scale + scale, scale);
}

/**
 * The quotient by DuckDB's decimal division, or NULL for a zero divisor or a dividend too large for it. That division
 * rounds ties to even, so the dividend first moves away from zero by too little to affect anything but a tie.
 */
function decimalQuotient(a: Typed, b: Typed, returns: NumberType): Sql {
  const scale = Math.max(returns.scale + typeOf(b).scale, typeOf(a).scale) + 1;
  if (scale >= MAX_PRECISION) return raw('NULL');
  const wide = numberType(leadingDigits(typeOf(a)) + scale, scale);
  const nudge = sql`CASE WHEN ${a} < ${zeroOf(a)} THEN ${constant(-1n, wide)} ELSE ${constant(1n, wide)} END`;
  const dividend = stored(sql`TRY_CAST(${a} AS ${storageSql(wide)}) + ${nudge}`, wide);
  const quotient = sql`decimal_division(${dividend}, nullif(${b}, ${zeroOf(b)}), ${returns.scale})`;
  return sql`TRY_CAST(${quotient} AS ${storageSql(returns)})`;
}

/** Divides two NUMBERs, rounding once to the given type. */
export function divideAs(left: Typed, right: Typed, returns: NumberType, site: Site): Typed {
  const shift = returns.scale + typeOf(right).scale - typeOf(left).scale;
  return accelerated(site, [left, right], {
    returns,
    exact(a: bigint, b: bigint) {
      if (b === 0n) throw divisionByZero();
      return checked(divideRounded(a * powerOfTen(Math.max(shift, 0)), b * powerOfTen(Math.max(-shift, 0))), returns);
    },
    lower([a, b]) {
      const estimate = roundedIfCertain(sql`${stored(a, FLOAT)} / ${stored(b, FLOAT)}`, returns);
      return sql`coalesce(${estimate}, ${decimalQuotient(a, b, returns)})`;
    },
  });
}

export const divide: Operator = (left, right, site) =>
  isFloating(left, right)
    ? floating('/', (a, b) => a / b, [left, right], site)
    : divideAs(left, right, quotientType(typeOf(left), typeOf(right)), site);

/** The remainder has the sign of the dividend. */
export const modulo: Operator = (left, right, site) => {
  if (isFloating(left, right)) return floating('%', (a, b) => a % b, [left, right], site);
  const returns = withLeadingDigits(widerNumber(typeOf(left), typeOf(right)), 2);
  return folded(site, [cast(left, returns, site), cast(right, returns, site)], {
    returns,
    exact: (a: bigint, b: bigint) => (b === 0n ? fail(divisionByZero()) : a % b),
    lower([a, b]) {
      const remainder = stored(sql`${a} % ${b}`, returns);
      if (returns.precision <= NARROW_PRECISION || returns.scale >= NARROW_PRECISION)
        return guardDivisor(remainder, a, b);
      const narrow = stored(sql`${narrowOrNull(a)} % ${narrowOrNull(b)}`, returns);
      return guardDivisor(sql`coalesce(${narrow}, ${remainder})`, a, b);
    },
  });
};

export const negate = (value: Typed, site: Site): Typed =>
  folded(site, [value], {
    returns: value.type,
    exact: (number: bigint | number) => -number,
    lower: ([number]) => sql`(- ${number})`,
  });
