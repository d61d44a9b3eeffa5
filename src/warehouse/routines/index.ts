/** The statements that define and run routines and blocks. */

import { ddl, type Handlers } from '../run.js';
import { anonymousBlock, executeImmediate } from './blocks.js';
import { callProcedure } from './call.js';
import { createRoutine } from './create.js';

export const routineHandlers = {
  createRoutine: ddl(createRoutine),
  callProcedure,
  block: anonymousBlock,
  executeImmediate,
} satisfies Handlers;
