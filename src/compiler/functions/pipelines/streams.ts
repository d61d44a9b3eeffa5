/** Functions about streams and the changes to tables. */

import type { Stream } from '../../../catalog/pipelines.js';
import { nanosFromMillis } from '../../../common/durations.js';
import { sql } from '../../../engine/sql.js';
import { invalidStreamName } from '../../../errors/pipelines.js';
import { fail } from '../../../errors/sql-error.js';
import { BOOLEAN, INTEGER, VARCHAR } from '../../../types/data-type.js';
import { Compilation } from '../../binder/compilation.js';
import { Scope } from '../../binder/scope.js';
import { bindStream } from '../../binder/sources/changes.js';
import { bindTable } from '../../binder/sources/tables.js';
import { tablesRead } from '../../binder/sources/tracking.js';
import { constant, type Typed } from '../../values/typed.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { fixed, text } from '../params.js';
import { partsIn } from './shared.js';

function streamIn(name: Typed, site: CallSite): Stream {
  const { resolver } = site.env;
  const stream =
    resolver.find('stream', partsIn(name, site), { action: 'SELECT', span: site.span }) ??
    fail(invalidStreamName(String(name.constant), site.span));
  resolver.rights.require(stream, 'SELECT', site.span);
  return stream;
}

const scopeFor = ({ env }: CallSite): Scope => Scope.root(new Compilation(env));

const hasData = scalar({
  names: ['SYSTEM$STREAM_HAS_DATA'],
  params: [fixed(text)],
  bind([name], site) {
    const stream = streamIn(name, site);
    const { from } = bindStream(stream, false, scopeFor(site), site.span);
    const { pipelines, prepare } = site.env;
    const found = prepare(async (bench) => {
      if (pipelines.isUntouched(stream)) return false;
      return (await bench.query(sql`SELECT true FROM ${from} LIMIT 1`, [BOOLEAN])).count > 0;
    });
    if (!found) pipelines.renew(stream);
    return constant(found, BOOLEAN);
  },
});

const tableTimestamp = scalar({
  names: ['SYSTEM$STREAM_GET_TABLE_TIMESTAMP'],
  params: [fixed(text)],
  bind: ([name], site) => constant(String(nanosFromMillis(streamIn(name, site).offset.time)), VARCHAR),
});

/** Snowflake promises only a number that rises with each change. This one is near the time in nanoseconds, as its is. */
const lastChange = scalar({
  names: ['SYSTEM$LAST_CHANGE_COMMIT_TIME'],
  params: [fixed(text)],
  bind([name], site) {
    const { resolver, pipelines } = site.env;
    const { span } = site;
    const parts = partsIn(name, site);
    const object = resolver.relation(parts, span);
    const reference = { kind: 'table', name: { kind: 'name', parts, span }, span } as const;
    const { tables } = tablesRead(site.env, (env) => bindTable(reference, Scope.root(new Compilation(env))));
    const times = tables.map((table) => pipelines.changedAt(table));
    return constant(nanosFromMillis(Math.max(object.createdAt, ...times)), INTEGER);
  },
});

export const streamFunctions: readonly Entry[] = [hasData, tableTimestamp, lastChange];
