/** Functions over semi-structured, structured and vector values. */

import type { Entry } from '../entry.js';
import { accessFunctions } from './access.js';
import { documentAggregates } from './aggregates.js';
import { arrayBuildingFunctions } from './array-building.js';
import { arrayContentFunctions } from './array-contents.js';
import { flatten } from './flatten.js';
import { higherOrderFunctions } from './higher-order.js';
import { kindFunctions } from './kinds.js';
import { mapFunctions } from './maps.js';
import { objectFunctions } from './objects.js';
import { parsingFunctions } from './parsing.js';
import { vectorFunctions } from './vectors.js';

export const semiStructuredFunctions: readonly Entry[] = [
  ...accessFunctions,
  ...arrayBuildingFunctions,
  ...arrayContentFunctions,
  ...documentAggregates,
  flatten,
  ...higherOrderFunctions,
  ...kindFunctions,
  ...mapFunctions,
  ...objectFunctions,
  ...parsingFunctions,
  ...vectorFunctions,
];
