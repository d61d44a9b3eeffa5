/** Functions that read the query history or act on running queries, sessions and transactions. */

import { DAY, HOUR, MINUTE, nanosFromMillis, SECOND } from '../../common/durations.js';
import { sql } from '../../engine/sql.js';
import { invalidArgument } from '../../errors/session.js';
import { at, fail } from '../../errors/sql-error.js';
import { parseObjectName } from '../../sql/parse.js';
import { TIMESTAMP_KINDS, TIMESTAMP_LTZ, VARCHAR } from '../../types/data-type.js';
import type { Timestamp, Value } from '../../types/value.js';
import type { Activity, QuerySummary } from '../environment.js';
import { instant, type Layout, tabulate, whole } from '../information-schema/layout.js';
import { computed, type Typed } from '../values/typed.js';
import { type CallSite, type Entry, scalar, type TableResult, tableFunction } from './entry.js';
import { boolean, fixed, float, integer, named, optional, type Param, param, text } from './params.js';

const DEFAULT_LIMIT = 100n;
const MAX_LIMIT = 10_000n;

/** PARENT_QUERY_ID is Quinzee's own: Snowflake has it in ACCESS_HISTORY. */
const COLUMNS: Layout<QuerySummary> = {
  QUERY_ID: (query) => query.id,
  QUERY_TEXT: (query) => query.text,
  DATABASE_NAME: (query) => query.database,
  SCHEMA_NAME: (query) => query.schema,
  QUERY_TYPE: (query) => query.type,
  SESSION_ID: whole((query) => query.sessionId),
  USER_NAME: (query) => query.user,
  ROLE_NAME: (query) => query.role,
  WAREHOUSE_NAME: (query) => query.warehouse,
  QUERY_TAG: (query) => query.tag,
  EXECUTION_STATUS: (query) => query.status,
  ERROR_CODE: whole(({ error }) => error && Number(error.code)),
  ERROR_MESSAGE: (query) => query.error?.message,
  START_TIME: instant((query) => query.startedAt),
  END_TIME: instant((query) => query.endedAt ?? 0),
  TOTAL_ELAPSED_TIME: whole(({ startedAt, endedAt }) => endedAt && endedAt - startedAt),
  ROWS_PRODUCED: whole((query) => query.rowsProduced),
  TRANSACTION_ID: whole((query) => query.transactionId ?? 0),
  ROWS_INSERTED: whole((query) => query.changes?.inserted ?? 0),
  PARENT_QUERY_ID: (query) => query.parentId,
};

export const setting = (name: string, base: Param) => optional(named(name, fixed(base)));
export const timestamp = param('TIMESTAMP_LTZ', ['timestamp_ltz'], ['text', 'date', ...TIMESTAMP_KINDS], TIMESTAMP_LTZ);

const RANGE = [
  setting('END_TIME_RANGE_START', timestamp),
  setting('END_TIME_RANGE_END', timestamp),
  setting('RESULT_LIMIT', integer),
  setting('INCLUDE_CLIENT_GENERATED_STATEMENT', boolean),
] as const;

const nanosOf = (bound: Typed | undefined): bigint | undefined =>
  (bound?.constant as Timestamp | null | undefined)?.nanos;

export function resultLimit(argument: Typed | undefined, site: CallSite): number {
  const limit = (argument?.constant ?? DEFAULT_LIMIT) as bigint;
  if (limit < 1n || limit > MAX_LIMIT) throw invalidArgument(site.name, String(limit), site.span);
  return Number(limit);
}

export function listed<T>(layout: Layout<T>, items: readonly T[], { env }: CallSite): TableResult {
  const result = tabulate(layout, items, env);
  return { columns: result.columns, sql: sql`SELECT * FROM ${env.relation(result)}` };
}

/** The latest queries first. One that is running ends after any time. */
function history(
  range: readonly (Typed | undefined)[],
  site: CallSite,
  keep: (query: QuerySummary) => boolean,
): TableResult {
  const [start, end] = [nanosOf(range[0]), nanosOf(range[1])];
  const isInRange = ({ endedAt }: QuerySummary): boolean => {
    if (endedAt === undefined) return end === undefined;
    const nanos = nanosFromMillis(endedAt);
    return nanos >= (start ?? nanos) && nanos <= (end ?? nanos);
  };
  const queries = site.env.activity.queries().filter((query) => keep(query) && isInRange(query));
  return listed(COLUMNS, queries.slice(-resultLimit(range[2], site)).reverse(), site);
}

const nameIn = (argument: Typed | undefined): string | undefined =>
  typeof argument?.constant === 'string' ? at(parseObjectName(argument.constant), -1) : undefined;

/** A function that acts when its row is computed, not when it is compiled. */
const control = <Id extends Value>(name: string, id: Param, act: (activity: Activity, id: Id) => string): Entry =>
  scalar({
    names: [name],
    params: [id],
    bind: ([value], site) =>
      computed(site, [value], VARCHAR, (given: Id) => act(site.env.activity, given), { volatile: true }),
  });

const MILLISECONDS_IN: Readonly<Record<string, number>> = {
  DAYS: DAY,
  HOURS: HOUR,
  MINUTES: MINUTE,
  SECONDS: SECOND,
  MILLISECONDS: 1,
  MICROSECONDS: 1e-3,
  NANOSECONDS: 1e-6,
};

const wait = scalar({
  names: ['SYSTEM$WAIT'],
  params: [float, optional(text)],
  bind(args, site) {
    const run = (amount: number, unit = 'SECONDS'): string => {
      const factor = MILLISECONDS_IN[unit.toUpperCase()] ?? fail(invalidArgument(site.name, unit, site.span));
      site.env.activity.delay(amount * factor);
      return `waited ${amount} ${unit.toLowerCase()}`;
    };
    const given = args.filter((arg) => arg !== undefined);
    return computed(site, given, VARCHAR, run, { volatile: true });
  },
});

export const historyFunctions: readonly Entry[] = [
  tableFunction({ names: ['QUERY_HISTORY'], params: RANGE, bind: (range, site) => history(range, site, () => true) }),
  tableFunction({
    names: ['QUERY_HISTORY_BY_SESSION'],
    params: [setting('SESSION_ID', integer), ...RANGE],
    bind: ([id, ...range], site) =>
      history(range, site, (query) => query.sessionId === Number(id?.constant ?? site.env.session.id)),
  }),
  tableFunction({
    names: ['QUERY_HISTORY_BY_USER'],
    params: [setting('USER_NAME', text), ...RANGE],
    bind([name, ...range], site) {
      const user = nameIn(name) ?? site.env.session.user;
      return history(range, site, (query) => query.user === user);
    },
  }),
  tableFunction({
    names: ['QUERY_HISTORY_BY_WAREHOUSE'],
    params: [setting('WAREHOUSE_NAME', text), ...RANGE],
    bind([name, ...range], site) {
      const warehouse = nameIn(name) ?? site.env.session.warehouse;
      return history(range, site, (query) => query.warehouse === warehouse);
    },
  }),
  control('SYSTEM$CANCEL_QUERY', text, (activity, id: string) =>
    activity.cancelQuery(id) ? `query [${id}] terminated.` : 'Identified SQL statement is not currently executing.',
  ),
  control('SYSTEM$CANCEL_ALL_QUERIES', integer, (activity, id: bigint) => {
    const count = activity.cancelSession(Number(id));
    return count > 0 ? `${count} cancelled.` : 'No active running queries.';
  }),
  control('SYSTEM$ABORT_SESSION', integer, (activity, id: bigint) =>
    activity.abortSession(Number(id)) ? `session [${id}] terminated.` : `session [${id}] not found.`,
  ),
  control('SYSTEM$ABORT_TRANSACTION', integer, (activity, id: bigint) =>
    activity.abortTransaction(id) ? `Aborted transaction id: ${id}` : `Could not abort txn: ${id}`,
  ),
  wait,
];
