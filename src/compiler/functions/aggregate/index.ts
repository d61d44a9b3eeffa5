/** Aggregate functions, and the scalar functions that read the states which some of them build. */

import type { Entry } from '../entry.js';
import { basicAggregates } from './basic.js';
import { bitmapFunctions } from './bitmap.js';
import { cardinalityFunctions } from './cardinality.js';
import { percentileAggregates } from './percentile.js';
import { statisticalAggregates } from './statistics.js';
import { tDigestFunctions } from './t-digest.js';
import { topKFunctions } from './top-k.js';

export const aggregateFunctions: readonly Entry[] = [
  ...basicAggregates,
  ...bitmapFunctions,
  ...cardinalityFunctions,
  ...percentileAggregates,
  ...statisticalAggregates,
  ...tDigestFunctions,
  ...topKFunctions,
];
