/** AT and BEFORE: the time that they stand for, and the last commit that a table had then. */

import type { Table } from '../../catalog/objects.js';
import { DAY, nanosFromMillis } from '../../common/durations.js';
import { sourceOf } from '../../compiler/binder/sources/changes.js';
import type { Moment } from '../../compiler/environment.js';
import { cast } from '../../compiler/values/cast.js';
import { constant, isConstant, type Site } from '../../compiler/values/typed.js';
import { sql } from '../../engine/sql.js';
import { statementNotFound } from '../../errors/session.js';
import { futureData, notAnAnchor, timeTravelUnavailable } from '../../errors/transactions.js';
import { parseObjectName } from '../../sql/parse.js';
import { type DataType, FLOAT, TIMESTAMP_LTZ, VARCHAR } from '../../types/data-type.js';
import type { Timestamp, Value } from '../../types/value.js';
import type { Services } from '../services.js';

interface Point {
  /** In nanoseconds since 1970. */
  readonly time: bigint;
  /** The last commit that counts, where the time does not decide it. */
  readonly commit?: number;
  /** The tables that have history for it whatever its time. */
  readonly keptFor?: readonly number[];
}

/** Statements that commit no rows themselves, and still mark a moment. */
const ANCHORS = new Set(['SELECT', 'BEGIN_TRANSACTION', 'COMMIT', 'CALL']);

function argumentAs({ value }: Moment, type: DataType, site: Site): Value {
  const converted = cast(constant(value.value, value.type), type, site);
  if (isConstant(converted)) return converted.constant;
  return site.env.prefetch(sql`SELECT ${converted}`, [type])[0]?.[0] ?? null;
}

function statementPoint({ queries, commits }: Services, moment: Moment, site: Site): Point {
  const queryId = String(argumentAs(moment, VARCHAR, site));
  const entry = commits.entryOf(queryId.toLowerCase());
  if (entry) return { time: nanosFromMillis(entry.time), commit: entry.number - Number(moment.before) };
  const record = queries.get(queryId.toLowerCase());
  if (record?.endedAt === undefined) throw statementNotFound(queryId, site.span);
  if (!ANCHORS.has(record.type)) throw notAnAnchor(queryId, site.span);
  return { time: nanosFromMillis(moment.before ? record.startedAt : record.endedAt) };
}

/** A stream's tables keep their history back to its offset, however short their retention time. */
function streamPoint(moment: Moment, site: Site): Point {
  const name = parseObjectName(String(argumentAs(moment, VARCHAR, site)));
  const stream = site.env.resolver.object('stream', name, { action: 'SELECT', span: site.span });
  sourceOf(stream, site, site.span);
  return { time: nanosFromMillis(stream.offset.time), commit: stream.offset.commit, keptFor: stream.tables };
}

export function pointOf(services: Services, table: Pick<Table, 'name'>, moment: Moment, site: Site): Point {
  if (moment.value.value === null) throw timeTravelUnavailable(table.name, site.span);
  if (moment.kind === 'stream') return streamPoint(moment, site);
  if (moment.kind === 'statement') return statementPoint(services, moment, site);
  const time =
    moment.kind === 'timestamp'
      ? (argumentAs(moment, TIMESTAMP_LTZ, site) as Timestamp).nanos
      : site.env.session.now + nanosFromMillis(Math.round((argumentAs(moment, FLOAT, site) as number) * 1000));
  return { time: moment.before ? time - 1n : time };
}

export function commitAt(services: Services, table: Table, moment: Moment, site: Site): number {
  const { time, commit, keptFor } = pointOf(services, table, moment, site);
  if (commit !== undefined && keptFor?.includes(table.id)) return commit;
  const now = services.clock.now();
  const earliest = Math.max(table.createdAt, now - services.catalog.retentionDays(table) * DAY);
  if (time > nanosFromMillis(now)) throw futureData(table.name, site.span);
  // A stream's offset may be far older than its time, which is renewed while the stream is empty.
  const isForgotten = keptFor && (commit ?? 0) < services.commits.numberAt(earliest);
  if (time < nanosFromMillis(earliest) || isForgotten) throw timeTravelUnavailable(table.name, site.span);
  return commit ?? services.commits.numberAt(Number(time / nanosFromMillis(1)));
}
