/** Lets a script compute and run statements in the frame of its block or procedure. */

import { setImmediate } from 'node:timers/promises';
import type { Routine } from '../../catalog/objects.js';
import { resolveType } from '../../compiler/values/type-names.js';
import type { Binds } from '../../connection/connection.js';
import { invalidParameterValue } from '../../errors/session.js';
import { at } from '../../errors/sql-error.js';
import type { ScriptHost } from '../../scripting/host.js';
import { LOG_LEVELS } from '../../types/parameters.js';
import { addToLog } from '../history/query-log.js';
import type { Nested } from '../run.js';

/** How long a loop may keep other sessions waiting, in milliseconds. */
const TIME_SLICE = 2;

/** A message is kept if the session's LOG_LEVEL, or the one that the procedure inherits, reaches it. */
function isLogged(level: string, { frame: { session } }: Nested, routine: Routine | undefined): boolean {
  const rank = LOG_LEVELS.indexOf(level);
  if (rank < 0) throw invalidParameterValue('level', level);
  const thresholds = [
    session.parameters.LOG_LEVEL,
    routine && session.services.catalog.inherited(routine, 'LOG_LEVEL'),
  ];
  return LOG_LEVELS.slice(0, rank + 1).some((reached) => thresholds.includes(reached));
}

export function hostIn(nested: Nested, binds: Binds, routine?: Routine): ScriptHost {
  const { signal } = nested;
  let resumedAt = performance.now();
  return {
    signal,
    binds,
    resolveType: (name) => resolveType(name, nested.env),
    evaluate: async (expr, variables, type) => at(await nested.evaluate([expr], variables, [type]), 0),
    execute: ({ statement, text }, lookups, ownSignal) =>
      nested.executeParsed(statement, text, { lookups, signal: ownSignal }),
    log(level, message) {
      if (!isLogged(level, nested, routine)) return;
      const line = `${level}: ${message}`;
      addToLog(nested.record, routine ?? { name: 'anonymous block', owner: nested.resolver.role }, line);
      nested.frame.session.services.notice(line);
    },
    async pause() {
      if (performance.now() - resumedAt > TIME_SLICE) {
        await setImmediate();
        resumedAt = performance.now();
      }
      signal.throwIfAborted();
    },
  };
}
