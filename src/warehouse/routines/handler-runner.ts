/** Checks and runs the routines whose handlers live in worker processes. */

import type { Routine } from '../../catalog/objects.js';
import type { Connection } from '../../connection/connection.js';
import { unsupported } from '../../errors/sql-error.js';
import { Crew, type Language } from '../../handlers/crew.js';
import { handlerCall } from '../../handlers/function-call.js';
import { Statements } from '../../handlers/javascript/statements.js';
import { callProcedure } from '../../handlers/procedure-call.js';
import type { Evaluator } from '../run.js';
import type { Runner } from './runners.js';

const MAX_LOG_LINES = 1000;

function crewFor(routine: Routine, language: Language, evaluator: Evaluator, connection?: Connection): Crew {
  const { frame, record, env } = evaluator;
  const statements = connection && new Statements(connection);
  const crew = new Crew(routine, language, {
    pool: frame.session.services.workers,
    parameters: env.parameters,
    log(line) {
      record.log ??= [];
      if (record.log.length < MAX_LOG_LINES) record.log.push(line);
    },
    async respond(ask) {
      if (statements && ask.op === 'execute') return statements.execute(ask.text, ask.binds);
      if (statements && ask.op === 'batch') return statements.batch(ask.queryId, ask.index);
      throw unsupported(`${ask.op} in a function`);
    },
  });
  evaluator.onRelease(() => crew.release());
  return crew;
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason), { once: true });
    work.then(resolve, reject);
  });
}

export const handlerRunner = (language: Language): Runner => ({
  async check(routine, run) {
    language.check(routine);
    if (language.loadsAtCreation) await unlessAborted(crewFor(routine, language, run).load(), run.signal);
  },
  functionCall: (routine, args, _, evaluator) =>
    evaluator.attached().deferred(handlerCall(crewFor(routine, language, evaluator), args)),
  async runProcedure(routine, args, nested) {
    const value = await unlessAborted(callProcedure(crewFor(routine, language, nested, nested), args), nested.signal);
    return { returned: typeof value === 'object' ? { value } : undefined };
  },
});
