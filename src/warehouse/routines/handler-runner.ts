/** Checks and runs the routines whose handlers live in worker processes. */

import type { Routine } from '../../catalog/objects.js';
import { Crew, type Language } from '../../handlers/crew.js';
import { handlerCall } from '../../handlers/function-call.js';
import type { Evaluator } from '../run.js';
import type { Runner } from './runners.js';

const MAX_LOG_LINES = 1000;

function crewFor(routine: Routine, language: Language, evaluator: Evaluator): Crew {
  const { frame, record, env } = evaluator;
  const crew = new Crew(routine, language, {
    pool: frame.session.services.workers,
    parameters: env.parameters,
    log(line) {
      record.log ??= [];
      if (record.log.length < MAX_LOG_LINES) record.log.push(line);
    },
  });
  evaluator.onRelease(() => crew.release());
  return crew;
}

const aborted = (signal: AbortSignal): Promise<never> =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason), { once: true }));

export const handlerRunner = (language: Language): Runner => ({
  check: (routine, run) => Promise.race([crewFor(routine, language, run).load(), aborted(run.signal)]),
  functionCall: (routine, args, _, evaluator) =>
    evaluator.attached().deferred(handlerCall(crewFor(routine, language, evaluator), args)),
});
