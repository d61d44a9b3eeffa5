/** Aggregate functions, and the scalar functions that read the states which some of them build. */

import type { Entry } from '../entry.js';
import { basicAggregates } from './basic.js';
import { percentileAggregates } from './percentile.js';
import { statisticalAggregates } from './statistics.js';

export const aggregateFunctions: readonly Entry[] = [
  ...basicAggregates,
  ...percentileAggregates,
  ...statisticalAggregates,
];
