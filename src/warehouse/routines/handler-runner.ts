/** Checks and runs the routines whose handlers live in worker processes. */

import type { Routine } from '../../catalog/objects.js';
import { unlessAborted } from '../../common/abort.js';
import { inPlace } from '../../engine/call-queue.js';
import { Crew, type Language, shapeOf } from '../../handlers/crew.js';
import { groupCall } from '../../handlers/group-call.js';
import { callProcedure } from '../../handlers/procedure-call.js';
import { RowQueue } from '../../handlers/row-queue.js';
import { storedResult } from '../history/activity.js';
import type { Evaluator } from '../run.js';
import { StatementHost } from './handler-host.js';
import type { Runner } from './runners.js';

function newCrew(routine: Routine, language: Language, evaluator: Evaluator): Crew {
  const crew = new Crew(routine, language, new StatementHost(routine, evaluator));
  evaluator.onRelease(() => crew.release());
  return crew;
}

/** All of a statement's calls of one routine share its workers. */
const crews = new WeakMap<Evaluator, Map<Routine, Crew>>();

function crewFor(routine: Routine, language: Language, evaluator: Evaluator): Crew {
  const known = crews.get(evaluator)?.get(routine);
  if (known) return known;
  const crew = newCrew(routine, language, evaluator);
  crews.set(evaluator, (crews.get(evaluator) ?? new Map<Routine, Crew>()).set(routine, crew));
  evaluator.onRelease(() => crews.delete(evaluator));
  return crew;
}

function startUnlessAborted<T>(start: () => Promise<T>, signal: AbortSignal): Promise<T> {
  signal.throwIfAborted();
  return unlessAborted(start(), signal);
}

export const handlerRunner = (language: Language): Runner => ({
  async check(routine, run) {
    language.check(routine);
    const crew = newCrew(routine, language, run);
    if (language.loadsAtCreation) await startUnlessAborted(() => crew.load(), run.signal);
    // The call of an anonymous procedure follows in the same statement, and can use the same worker.
    crew.release();
  },
  functionCall(routine, args, _, evaluator, constants) {
    const crew = crewFor(routine, language, evaluator);
    const call =
      shapeOf(routine) === 'scalar' ? inPlace(new RowQueue(crew, false), args) : groupCall(crew, args, constants);
    return evaluator.attached().deferred(call);
  },
  functionQueue: (routine, evaluator) =>
    evaluator.attached().queue(new RowQueue(crewFor(routine, language, evaluator), true)),
  async runProcedure(routine, args, nested) {
    const host = new StatementHost(routine, nested, nested);
    const crew = new Crew(routine, language, host);
    try {
      const value = await startUnlessAborted(() => callProcedure(crew, args), nested.signal);
      return {
        returned: typeof value === 'string' ? { table: storedResult(nested.frame, value) } : value && { value },
      };
    } finally {
      crew.release();
      await host.close();
    }
  },
});
