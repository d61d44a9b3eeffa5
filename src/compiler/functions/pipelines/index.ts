/** Functions about streams, tasks, dynamic tables and pipes. */

import type { Entry } from '../entry.js';
import { runHistoryFunctions } from './history.js';
import { pipeStatus } from './pipes.js';
import { streamFunctions } from './streams.js';
import { taskFunctions } from './tasks.js';

export const pipelineFunctions: readonly Entry[] = [
  ...streamFunctions,
  ...taskFunctions,
  ...runHistoryFunctions,
  pipeStatus,
];
