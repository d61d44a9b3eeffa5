/** Numeric functions that keep a NUMBER exact. */

import { sql, stored } from '../../../engine/sql.js';
import { factorialOutOfRange, invalidBuckets } from '../../../errors/numeric.js';
import { FLOAT, INTEGER, type NumberType, numberType } from '../../../types/data-type.js';
import { digitCount, divideRounded, magnitude } from '../../../types/decimal.js';
import { subtract, withTwoDigits } from '../../values/arithmetic.js';
import { unify } from '../../values/common-type.js';
import { accelerated, folded } from '../../values/folding.js';
import { computed, type Site, type Typed } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { integer, numeric } from '../params.js';
import { numberOrFloat } from './operands.js';

const MAX_FACTORIAL = 33n;

function factorial(n: bigint): bigint {
  if (n < 0n || n > MAX_FACTORIAL) throw factorialOutOfRange(n);
  return n === 0n ? 1n : n * factorial(n - 1n);
}

function abs(value: Typed, site: Site): Typed {
  const widened = withTwoDigits(value, site);
  return folded(site, [widened], {
    returns: widened.type,
    exact: (number: bigint | number) => (typeof number === 'bigint' ? magnitude(number) : Math.abs(number)),
    lower: ([number]) => sql`abs(${number})`,
  });
}

function sign(value: Typed, site: Site): Typed {
  const returns = value.type.kind === 'number' ? numberType(2) : FLOAT;
  return folded(site, [value], {
    returns,
    exact(number: bigint | number) {
      const result = Number(number > 0) - Number(number < 0);
      return typeof number === 'bigint' ? BigInt(result) : result;
    },
    lower: ([number]) => stored(sql`sign(${number})`, returns),
  });
}

/** The three share a type. The bounds may come in either order. */
function bucketOf<N extends bigint | number>(value: N, low: N, high: N, count: bigint): bigint {
  if (count <= 0n || low === high) throw invalidBuckets(count, low, high);
  const ascending = low < high;
  if (ascending ? value < low : value > low) return 0n;
  if (!(ascending ? value < high : value > high)) return count + 1n;
  if (typeof value === 'number') {
    return BigInt(Math.floor(((value - Number(low)) / (Number(high) - Number(low))) * Number(count)) || 0) + 1n;
  }
  return divideRounded((BigInt(value) - BigInt(low)) * count, BigInt(high) - BigInt(low), 'floor') + 1n;
}

function widthBucket(bounded: readonly Typed[], count: Typed, site: Site): Typed {
  const returns: NumberType =
    typeof count.constant === 'bigint' ? numberType(Math.max(2, digitCount(count.constant + 1n))) : INTEGER;
  const [subject, from, to] = unify(bounded, site) as [Typed, Typed, Typed];
  return accelerated(site, [subject, from, to, count], {
    returns,
    exact: bucketOf,
    lower([value, low, high, buckets]) {
      const above = (bound: Typed) => stored(subtract(bound, low, site), FLOAT);
      const position = sql`${above(value)} / ${above(high)} * ${stored(buckets, FLOAT)}`;
      // A value on the edge of a bucket is left to exact arithmetic.
      const bucket = sql`least(greatest(floor(x) + 1, 0), ${stored(buckets, FLOAT)} + 1)`;
      const clear = sql`${buckets} > 0 AND isfinite(x) AND abs(x - round(x)) > abs(x) * 1e-14`;
      return sql`invoke(lambda x: CASE WHEN ${clear} THEN ${stored(bucket, returns)} END, ${position})`;
    },
  });
}

export const exactFunctions: readonly Entry[] = [
  scalar({ names: ['ABS'], params: [numberOrFloat], bind: ([value], site) => abs(value, site) }),
  scalar({ names: ['SIGN'], params: [numberOrFloat], bind: ([value], site) => sign(value, site) }),
  scalar({
    names: ['FACTORIAL'],
    params: [integer],
    bind: ([n], site) => computed(site, [n], numberType(37), factorial),
  }),
  scalar({
    names: ['WIDTH_BUCKET'],
    params: [numeric, numeric, numeric, integer],
    bind: ([value, low, high, count], site) => widthBucket([value, low, high], count, site),
  }),
];
