/** Functions that make data: sequences, random values, UUIDs and HASH. */

import type { Entry } from './entry.js';
import { hashFunctions } from './generation/hash.js';
import { randomFunctions } from './generation/random.js';
import { sequenceFunctions } from './generation/sequences.js';

export const generationFunctions: readonly Entry[] = [...sequenceFunctions, ...randomFunctions, ...hashFunctions];
