/** Sets up a handler's context with the globals that Snowflake gives it. */

import type { CreateRealm, Outside } from '../bridge.js';
import { ApiError } from './errors.js';
import { fetchThrough } from './fetch.js';
import { SfDate } from './sf-date.js';
import { type Command, execute, Statement } from './statements.js';

const LEVELS = ['OFF', 'TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL'];

const shown = (value: unknown): string => (typeof value === 'object' ? JSON.stringify(value) : String(value));

function telemetry({ log }: Outside): object {
  const record = (label: string, ...parts: unknown[]): void => {
    const given = parts.filter((part) => part !== undefined);
    log(`${label}: ${given.map(shown).join(' ')}`);
  };
  const named = (label: string) => (name: unknown, value: unknown) => {
    if (typeof name !== 'string') throw new TypeError('The first argument must be a string.');
    record(label, name, value);
  };
  return {
    addEvent: named('EVENT'),
    setSpanAttribute: named('ATTRIBUTE'),
    log(level: unknown, message: unknown, attributes: unknown) {
      const name = String(level).toUpperCase();
      if (!LEVELS.includes(name)) throw new TypeError(`Invalid log level '${level}'.`);
      if (name !== 'OFF') record(name, message, attributes);
    },
  };
}

export const createRealm: CreateRealm = (outside, { statements, network }) => {
  const snowflake = {
    ...telemetry(outside),
    ...(statements && {
      execute: (command?: Command) => execute(outside, command),
      createStatement: (command?: Command) => new Statement(outside, command),
    }),
  };
  const print = (...parts: unknown[]): void => outside.log(parts.map(shown).join(' '));
  Object.assign(console, { log: print, info: print, warn: print, error: print, debug: print });
  Object.assign(globalThis, {
    snowflake,
    eval() {
      throw new EvalError('eval() is not allowed in a handler.');
    },
    ...(network && { fetch: fetchThrough(outside) }),
  });
  return {
    Date,
    Uint8Array,
    Array,
    Object,
    parseJson: JSON.parse,
    sfDate: (milliseconds, moment) => new SfDate(milliseconds, moment),
    momentOf: SfDate.momentOf,
    isApiError: (thrown) => thrown instanceof ApiError,
    rowWriter: (write) => ({ writeRow: (row: unknown) => write(row) }),
  };
};
