/** String and binary functions. */

import type { Entry } from '../entry.js';
import { buildFunctions } from './build.js';
import { collationFunctions } from './collate.js';
import { findFunctions } from './find.js';
import { likeFunctions } from './like.js';
import { sliceFunctions } from './slice.js';
import { transformFunctions } from './transform.js';

export const stringFunctions: readonly Entry[] = [
  ...buildFunctions,
  ...collationFunctions,
  ...findFunctions,
  ...likeFunctions,
  ...sliceFunctions,
  ...transformFunctions,
];
