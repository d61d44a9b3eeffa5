/**
 * Variance, higher moments, correlation and linear regression. Like Snowflake, and unlike DuckDB, these work from
 * plain sums of squares and products, which decides the last digits of a FLOAT.
 */

import { type Sql, sql, stored } from '../../../engine/sql.js';
import { FLOAT, MAX_PRECISION, type NumberType, numberType } from '../../../types/data-type.js';
import { add, divideAs, multiply, quotientType, subtract } from '../../values/arithmetic.js';
import { cast } from '../../values/cast.js';
import { type Typed, typed } from '../../values/typed.js';
import { type AggregateSite, aggregate, type Entry } from '../entry.js';
import { float } from '../params.js';
import { sumOf } from './basic.js';
import { allPresent, COUNT, counted, countOf, isDistinct, summable, unframed } from './shared.js';

/** What is taken off the count of rows before dividing by it. */
const SAMPLE = 1;
const POPULATION = 0;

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
function varianceOf(value: Typed, correction: number, site: AggregateSite): Typed {
  const count = countOf([value], isDistinct(site), site);
  const [total, squares] = [sumOf(value, site), sumOfSquares(value, site)];
  const spread = subtract(multiply(counted(count), squares, site), multiply(total, total, site), site);
  const divisor = sql`nullif(CAST(${count} AS HUGEINT) * (${count} - ${correction}), 0)`;
  // Rounding can leave a FLOAT's spread just below zero.
  if (value.type.kind !== 'number') return typed(sql`(greatest(${spread}, 0) / ${divisor})`, FLOAT);
  const wide = numberType(2 * COUNT.precision);
  const { scale } = quotientType(squares.type as NumberType, wide);
  return divideAs(spread, typed(stored(divisor, wide), wide), numberType(MAX_PRECISION, scale), site);
}

const spreads = (correction: number, variances: readonly string[], deviations: readonly string[]): Entry[] => [
  aggregate({
    names: variances,
    params: [summable],
    modifiers: ['distinct'],
    bind: ([value], site) => varianceOf(value, correction, site),
  }),
  aggregate({
    names: deviations,
    params: [summable],
    modifiers: ['distinct'],
    bind: ([value], site) => typed(sql`sqrt(${cast(varianceOf(value, correction, site), FLOAT, site)})`, FLOAT),
  }),
];

const KURTOSIS = numberType(MAX_PRECISION, 12);

const moments = [
  unframed({
    names: ['SKEW'],
    params: [float],
    bind: ([value], site) => typed(site.run('skewness', [value]), FLOAT),
  }),
  unframed({
    names: ['KURTOSIS'],
    params: [summable],
    bind([value], site) {
      const kurtosis = typed(site.run('kurtosis', [cast(value, FLOAT, site)]), FLOAT);
      return value.type.kind === 'number' ? cast(kurtosis, KURTOSIS, site) : kurtosis;
    },
  }),
];

/** Statistics of the rows in which neither value is NULL. */
class Pairs {
  readonly y: Typed;
  readonly x: Typed;

  constructor(
    y: Typed,
    x: Typed,
    private readonly site: AggregateSite,
  ) {
    const both = allPresent([y, x]);
    this.y = typed(sql`CASE WHEN ${both} THEN ${y} END`, FLOAT);
    this.x = typed(sql`CASE WHEN ${both} THEN ${x} END`, FLOAT);
  }

  get count(): Sql {
    return this.site.run('count', [this.x]);
  }

  mean(of: Typed): Sql {
    return this.site.run('avg', [of]);
  }

  variance(of: Typed): Sql {
    return varianceOf(of, POPULATION, this.site).sql;
  }

  covariance(correction = POPULATION): Sql {
    const { x, y, count, site } = this;
    const [sumX, sumY, products] = [sumOf(x, site), sumOf(y, site), sumOf(multiply(x, y, site), site)];
    return sql`((${products} - ${sumX} * ${sumY} / ${count}) / nullif(${count} - ${correction}, 0))`;
  }

  get correlation(): Sql {
    return sql`(${this.covariance()} / nullif(sqrt(${this.variance(this.x)}) * sqrt(${this.variance(this.y)}), 0))`;
  }

  get slope(): Sql {
    return sql`(${this.covariance()} / nullif(${this.variance(this.x)}, 0))`;
  }
}

const PAIR_STATISTICS: Readonly<Record<string, (pairs: Pairs) => Sql>> = {
  CORR: (pairs) => pairs.correlation,
  COVAR_POP: (pairs) => pairs.covariance(),
  COVAR_SAMP: (pairs) => pairs.covariance(SAMPLE),
  REGR_AVGX: (pairs) => pairs.mean(pairs.x),
  REGR_AVGY: (pairs) => pairs.mean(pairs.y),
  REGR_SLOPE: (pairs) => pairs.slope,
  REGR_INTERCEPT: (pairs) => sql`(${pairs.mean(pairs.y)} - ${pairs.slope} * ${pairs.mean(pairs.x)})`,
  REGR_R2: (pairs) => sql`CASE WHEN ${pairs.variance(pairs.x)} <> 0 THEN coalesce(pow(${pairs.correlation}, 2), 1) END`,
  REGR_SXX: (pairs) => sql`(${pairs.count} * ${pairs.variance(pairs.x)})`,
  REGR_SYY: (pairs) => sql`(${pairs.count} * ${pairs.variance(pairs.y)})`,
  REGR_SXY: (pairs) => sql`(${pairs.count} * ${pairs.covariance()})`,
};

const pairStatistics = Object.entries(PAIR_STATISTICS).map(([name, lower]) =>
  unframed({
    names: [name],
    params: [float, float],
    bind: ([y, x], site) => typed(lower(new Pairs(y, x, site)), FLOAT),
  }),
);

const pairCount = unframed({
  names: ['REGR_COUNT'],
  params: [float, float],
  bind: (pair, site) => counted(countOf(pair, false, site)),
});

export const statisticalAggregates: readonly Entry[] = [
  ...spreads(SAMPLE, ['VARIANCE', 'VARIANCE_SAMP', 'VAR_SAMP'], ['STDDEV', 'STDDEV_SAMP']),
  ...spreads(POPULATION, ['VARIANCE_POP', 'VAR_POP'], ['STDDEV_POP']),
  ...moments,
  ...pairStatistics,
  pairCount,
];
