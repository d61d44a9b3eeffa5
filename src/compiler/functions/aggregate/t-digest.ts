/** Approximate percentiles, from a t-digest: weighted points that stand for runs of neighbouring values. */

import { sql } from '../../../engine/sql.js';
import { at } from '../../../errors/sql-error.js';
import { FLOAT, OBJECT } from '../../../types/data-type.js';
import { decodeVariant, type Variant } from '../../../types/variant/index.js';
import { computed, typed } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { fixed, float, numeric, object } from '../params.js';
import { allItems } from './gather.js';
import { constantBetween, unframed } from './shared.js';
import { arrayIn, fieldOf, gatheredStates, numberIn, writeState } from './states.js';

interface Centroid {
  readonly mean: number;
  readonly weight: number;
}

const KIND = 't-digest';

/** Up to this many values are kept as they are. */
const MOST_CENTROIDS = 1000;

const totalWeight = (centroids: readonly Centroid[]): number => centroids.reduce((sum, { weight }) => sum + weight, 0);

const byMean = (centroids: readonly Centroid[]): Centroid[] => centroids.toSorted((a, b) => a.mean - b.mean);

/** Merges neighbours, least readily near the ends, where percentiles need the most detail. */
function compress(sorted: readonly Centroid[]): readonly Centroid[] {
  if (sorted.length <= MOST_CENTROIDS) return sorted;
  const total = totalWeight(sorted);
  const merged = new Map<number, Centroid>();
  let before = 0;
  for (const { mean, weight } of sorted) {
    const slot = Math.floor((MOST_CENTROIDS * Math.acos(1 - (2 * before) / total)) / Math.PI);
    const known = merged.get(slot) ?? { mean, weight: 0 };
    const joint = known.weight + weight;
    merged.set(slot, { mean: known.mean + ((mean - known.mean) * weight) / joint, weight: joint });
    before += weight;
  }
  return [...merged.values()];
}

function writeDigest(centroids: readonly Centroid[]): string | null {
  const state = compress(byMean(centroids)).flatMap(({ mean, weight }) => [mean, weight]);
  return writeState({ state, type: 'tdigest', version: 1n });
}

function readDigest(digest: Variant): Centroid[] {
  const numbers = arrayIn(fieldOf(digest, 'state'), KIND).map((member) => numberIn(member, KIND));
  return numbers.flatMap((mean, i) => (i % 2 === 0 ? [{ mean, weight: numbers[i + 1] ?? 1 }] : []));
}

/** Interpolates between the centroids on either side of the rank. It is exact if none has been merged. */
function estimate(centroids: readonly Centroid[], fraction: number): number | null {
  if (centroids.length < 2) return centroids[0]?.mean ?? null;
  const total = totalWeight(centroids);
  const rank = centroids.every(({ weight }) => weight === 1) ? fraction * (total - 1) + 0.5 : fraction * total;
  let before = 0;
  const points = byMean(centroids).map(({ mean, weight }) => {
    before += weight;
    return { mean, rank: before - weight / 2 };
  });
  const next = points.findIndex((point, i) => i > 0 && (point.rank >= rank || i === points.length - 1));
  const [low, high] = [at(points, next - 1), at(points, next)];
  return low.mean + ((rank - low.rank) / (high.rank - low.rank)) * (high.mean - low.mean);
}

export const tDigestFunctions: readonly Entry[] = [
  unframed({
    names: ['APPROX_PERCENTILE'],
    params: [float, fixed(numeric)],
    bind([value, percentile], site) {
      const fraction = constantBetween(percentile, 'percentile', 0, 1, site);
      return typed(site.run('quantile_cont', [value, sql`CAST(${fraction} AS DOUBLE)`]), FLOAT);
    },
  }),
  unframed({
    names: ['APPROX_PERCENTILE_ACCUMULATE'],
    params: [float],
    bind: ([value], site) =>
      computed(site, [allItems(value.sql, site, { filter: sql`isfinite(${value})` })], OBJECT, (items: string) =>
        writeDigest((JSON.parse(items) as number[]).map((mean) => ({ mean, weight: 1 }))),
      ),
  }),
  unframed({
    names: ['APPROX_PERCENTILE_COMBINE'],
    params: [object],
    bind: ([digest], site) =>
      computed(site, [allItems(digest.sql, site)], OBJECT, (items: string) =>
        writeDigest(gatheredStates(items).flatMap(readDigest)),
      ),
  }),
  scalar({
    names: ['APPROX_PERCENTILE_ESTIMATE'],
    params: [object, fixed(numeric)],
    bind([digest, percentile], site) {
      const fraction = constantBetween(percentile, 'percentile', 0, 1, site);
      return computed(site, [digest], FLOAT, (state: string) => estimate(readDigest(decodeVariant(state)), fraction));
    },
  }),
];
