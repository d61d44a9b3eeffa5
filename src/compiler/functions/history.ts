/** Functions that read the query history or act on running queries, sessions and transactions. */

import type { Entry } from './entry.js';

export const historyFunctions: readonly Entry[] = [];
