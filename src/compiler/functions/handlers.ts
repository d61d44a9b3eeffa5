/** Functions that tell about handlers: what they logged, and where their packages come from. */

import { PYPI_REPOSITORY } from '../../catalog/bootstrap.js';
import { ACCOUNT } from '../../catalog/objects.js';
import { sql } from '../../engine/sql.js';
import { parseObjectName } from '../../sql/parse.js';
import { VARCHAR } from '../../types/data-type.js';
import type { LogLine } from '../environment.js';
import { type Layout, tabulate, whole } from '../information-schema/layout.js';
import { constant } from '../values/typed.js';
import { type Entry, scalar, tableFunction } from './entry.js';
import { fixed, named, optional, text } from './params.js';

const LINE: Layout<LogLine & { readonly queryId: string; readonly line: number }> = {
  QUERY_ID: (item) => item.queryId,
  LINE: whole((item) => item.line),
  SOURCE: (item) => item.source,
  MESSAGE: (item) => item.message,
};

/** Quinzee's own, in place of an event table. A routine's lines are shown only to the roles that own it. */
const queryLog = tableFunction({
  names: ['QUERY_LOG'],
  params: [optional(named('QUERY_ID', fixed(text)))],
  bind([id], { env }) {
    const lines = env.activity
      .queries()
      .filter((query) => !id || query.id === id.constant)
      .flatMap(({ id: queryId, log = [] }) => log.map((item, i) => ({ ...item, queryId, line: i + 1 })))
      .filter(({ owner }) => env.resolver.rights.roles.has(owner));
    const result = tabulate(LINE, lines, env);
    return { columns: result.columns, sql: sql`SELECT * FROM ${env.relation(result)}` };
  },
});

/** Snowpark asks before it registers a handler. The answer PyPI spares it the search of INFORMATION_SCHEMA.PACKAGES. */
const defaultRepository = scalar({
  names: ['SYSTEM$GET_DEFAULT_PYTHON_ARTIFACT_REPOSITORY'],
  params: [fixed(text), optional(fixed(text)), optional(fixed(text))],
  bind([, level, name], { env: { resolver }, span }) {
    const kind = String(level?.constant).toLowerCase();
    const container =
      kind === 'schema' || kind === 'database'
        ? resolver.object(kind, parseObjectName(String(name?.constant)), { action: 'SELECT', span })
        : resolver.catalog.existing(ACCOUNT);
    const repository = resolver.catalog.inherited(container, 'DEFAULT_PYTHON_ARTIFACT_REPOSITORY') ?? PYPI_REPOSITORY;
    return constant(String(repository).toLowerCase(), VARCHAR);
  },
});

export const handlerFunctions: readonly Entry[] = [queryLog, defaultRepository];
