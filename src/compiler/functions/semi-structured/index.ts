/** Functions over semi-structured, structured and vector values. */

import type { Entry } from '../entry.js';

export const semiStructuredFunctions: readonly Entry[] = [];
