/** String and binary functions. */

import type { Entry } from '../entry.js';
import { addressFunctions } from './addresses.js';
import { buildFunctions } from './build.js';
import { collationFunctions } from './collate.js';
import { compressionFunctions } from './compression.js';
import { digestFunctions } from './digest.js';
import { encodingFunctions } from './encoding.js';
import { encryptionFunctions } from './encryption.js';
import { findFunctions } from './find.js';
import { likeFunctions } from './like.js';
import { regexpFunctions } from './regexp.js';
import { searchFunctions } from './search.js';
import { similarityFunctions } from './similarity.js';
import { sliceFunctions } from './slice.js';
import { splittingTableFunctions } from './split-to-table.js';
import { transformFunctions } from './transform.js';

export const stringFunctions: readonly Entry[] = [
  ...addressFunctions,
  ...buildFunctions,
  ...collationFunctions,
  ...compressionFunctions,
  ...digestFunctions,
  ...encodingFunctions,
  ...encryptionFunctions,
  ...findFunctions,
  ...likeFunctions,
  ...regexpFunctions,
  ...searchFunctions,
  ...similarityFunctions,
  ...sliceFunctions,
  ...splittingTableFunctions,
  ...transformFunctions,
];
