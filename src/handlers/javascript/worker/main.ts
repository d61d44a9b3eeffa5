/** The JavaScript worker's loop: reads a request, runs it, and replies with its results and whatever was logged. */

import { fail } from '../../../errors/sql-error.js';
import type { Frame } from '../../frames.js';
import type { Reply, Request } from '../../messages.js';
import { callProcedure, callScalar, callTable } from './calls.js';
import { nextRequest, write } from './channel.js';
import { logged } from './outside.js';
import { LoadedRoutine } from './routine.js';
import { setTimezone } from './values.js';

const routines = new Map<string, LoadedRoutine>();

async function answer({ message, columns }: Frame<Request>): Promise<Frame<Reply>> {
  if (message.op === 'load') {
    routines.set(message.key, new LoadedRoutine(message));
    return { message: {}, columns: [] };
  }
  const routine = routines.get(message.key) ?? fail(new Error('A routine was called before it was loaded'));
  const { shape } = routine.definition;
  setTimezone(message.timezone);
  try {
    if (shape === 'procedure') return await callProcedure(routine, columns);
    return (shape === 'table' ? callTable : callScalar)(routine, { message, columns });
  } catch (thrown) {
    return { message: { error: routine.failure(thrown) }, columns: [] };
  }
}

async function serve(): Promise<never> {
  for (;;) {
    const request = nextRequest();
    const { message, columns } = await answer(request);
    write({ message: { ...message, log: logged.splice(0) }, columns }, request.slot);
    // Each call of a procedure starts with fresh globals, made here while no one waits.
    const { key, op } = request.message;
    const definition = routines.get(key)?.definition;
    if (op === 'call' && definition?.shape === 'procedure') routines.set(key, new LoadedRoutine(definition));
  }
}

// A promise that a handler leaves rejected is no failure on Snowflake.
process.on('unhandledRejection', () => {});
serve().catch((error) => {
  console.error(error);
  process.exit(1);
});
