/** Variance, higher moments, correlation and linear regression. */

import { type Sql, sql, stored } from '../../../engine/sql.js';
import { FLOAT, MAX_PRECISION, type NumberType, numberType } from '../../../types/data-type.js';
import { add, divideAs, multiply, quotientType, subtract } from '../../values/arithmetic.js';
import { cast } from '../../values/cast.js';
import { type Typed, typed } from '../../values/typed.js';
import { type AggregateSite, aggregate, type Entry } from '../entry.js';
import { float } from '../params.js';
import { sumOf } from './basic.js';
import { allPresent, COUNT, counted, countOf, isDistinct, summable, unframed } from './shared.js';

type Population = 'samp' | 'pop';

function sumOfSquares(value: Typed, site: AggregateSite): Typed {
  const square = multiply(value, value, site);
  if (!site.distinct) return sumOf(square, site);
  // A value and its negative are distinct, though their squares are not.
  const side = (filter: Sql): Typed => {
    const total = sumOf(square, site, { distinct: true, filter });
    return typed(sql`coalesce(${total}, 0)`, total.type);
  };
  return add(side(sql`${value} < 0`), side(sql`${value} > 0`), site);
}

/** For a NUMBER the variance is exact up to its scale, and the standard deviation is the root of that. */
function varianceOf(value: Typed, of: Population, site: AggregateSite): Typed {
  const distinct = isDistinct(site);
  if (value.type.kind !== 'number') return floatVariance(value, of, site);
  const count = countOf([value], distinct, site);
  const [total, squares] = [sumOf(value, site), sumOfSquares(value, site)];
  const spread = subtract(multiply(counted(count), squares, site), multiply(total, total, site), site);
  const divisor = sql`nullif(CAST(${count} AS HUGEINT) * (${count} - ${of === 'samp' ? 1 : 0}), 0)`;
  const wide = numberType(2 * COUNT.precision);
  const { scale } = quotientType(squares.type as NumberType, wide);
  return divideAs(spread, typed(stored(divisor, wide), wide), numberType(MAX_PRECISION, scale), site);
}

/** DuckDB fails on a value that is not finite, where Snowflake gives NaN. */
function floatVariance(value: Typed, of: Population, site: AggregateSite): Typed {
  const finite = site.run(`var_${of}`, [sql`if(isinf(${value}) OR isnan(${value}), 0, ${value})`], {
    distinct: site.distinct,
  });
  const allFinite = site.run('bool_and', [sql`isfinite(${value})`]);
  return typed(sql`(${finite} + if(${allFinite}, 0, 'nan'::DOUBLE))`, FLOAT);
}

const spreads = (of: Population, variances: readonly string[], deviations: readonly string[]): Entry[] => [
  aggregate({
    names: variances,
    params: [summable],
    modifiers: ['distinct'],
    bind: ([value], site) => varianceOf(value, of, site),
  }),
  aggregate({
    names: deviations,
    params: [summable],
    modifiers: ['distinct'],
    bind: ([value], site) => typed(sql`sqrt(${cast(varianceOf(value, of, site), FLOAT, site)})`, FLOAT),
  }),
];

/** DuckDB's NaN, from dividing by a variance of zero, is NULL in Snowflake. */
const defined = (value: Sql): Typed => typed(sql`nullif(${value}, 'nan'::DOUBLE)`, FLOAT);

const KURTOSIS = numberType(MAX_PRECISION, 12);

const moments = [
  unframed({
    names: ['SKEW'],
    params: [float],
    bind: ([value], site) => defined(site.run('skewness', [value])),
  }),
  unframed({
    names: ['KURTOSIS'],
    params: [summable],
    bind([value], site) {
      const kurtosis = defined(site.run('kurtosis', [cast(value, FLOAT, site)]));
      return value.type.kind === 'number' ? cast(kurtosis, KURTOSIS, site) : kurtosis;
    },
  }),
];

const PAIR_STATISTICS = [
  'CORR',
  'COVAR_POP',
  'COVAR_SAMP',
  'REGR_AVGX',
  'REGR_AVGY',
  'REGR_INTERCEPT',
  'REGR_R2',
  'REGR_SLOPE',
  'REGR_SXX',
  'REGR_SXY',
  'REGR_SYY',
];

const pairStatistics = PAIR_STATISTICS.map((name) =>
  unframed({
    names: [name],
    params: [float, float],
    modifiers: ['distinct'],
    bind: ([y, x], site) => defined(site.run(name, [y, x], { distinct: site.distinct })),
  }),
);

const pairCount = unframed({
  names: ['REGR_COUNT'],
  params: [float, float],
  bind: (pair, site) => counted(site.run('count', [], { filter: allPresent(pair) })),
});

export const statisticalAggregates: readonly Entry[] = [
  ...spreads('samp', ['VARIANCE', 'VARIANCE_SAMP', 'VAR_SAMP'], ['STDDEV', 'STDDEV_SAMP']),
  ...spreads('pop', ['VARIANCE_POP', 'VAR_POP'], ['STDDEV_POP']),
  ...moments,
  ...pairStatistics,
  pairCount,
];
