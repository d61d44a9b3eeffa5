/** AT and BEFORE: a table as an earlier commit left it, from its rows and its history. */

import type { Table } from '../../catalog/objects.js';
import { historyName, ROW_ID, tableName } from '../../catalog/physical.js';
import type { Moment } from '../../compiler/environment.js';
import { cast } from '../../compiler/values/cast.js';
import { constant, isConstant, type Site } from '../../compiler/values/typed.js';
import { type Sql, sql } from '../../engine/sql.js';
import { statementNotFound } from '../../errors/session.js';
import { futureData, notAnAnchor, timeTravelUnavailable } from '../../errors/transactions.js';
import { type DataType, FLOAT, TIMESTAMP_LTZ, VARCHAR } from '../../types/data-type.js';
import type { Timestamp, Value } from '../../types/value.js';
import { nanosOf } from '../clock.js';
import type { Services } from '../services.js';
import { DAY } from './commit-log.js';
import { firstRowId } from './row-writes.js';

interface Point {
  /** In nanoseconds since 1970. */
  readonly time: bigint;
  /** The last commit that counts, where the time does not decide it. */
  readonly commit?: number;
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
  if (entry) return { time: nanosOf(entry.time), commit: entry.number - Number(moment.before) };
  const record = queries.get(queryId.toLowerCase());
  if (record?.endedAt === undefined) throw statementNotFound(queryId, site.span);
  if (!ANCHORS.has(record.type)) throw notAnAnchor(queryId, site.span);
  return { time: nanosOf(moment.before ? record.startedAt : record.endedAt) };
}

export function pointOf(services: Services, table: Pick<Table, 'name'>, moment: Moment, site: Site): Point {
  if (moment.value.value === null) throw timeTravelUnavailable(table.name, site.span);
  if (moment.kind === 'statement') return statementPoint(services, moment, site);
  const time =
    moment.kind === 'timestamp'
      ? (argumentAs(moment, TIMESTAMP_LTZ, site) as Timestamp).nanos
      : site.env.session.now + nanosOf(Math.round((argumentAs(moment, FLOAT, site) as number) * 1000));
  return { time: moment.before ? time - 1n : time };
}

/** A FROM item for the rows that a table had just after a commit. */
export function rowsAfter({ commits }: Services, table: Table, commit: number): Sql {
  const existed = sql`${ROW_ID} < ${firstRowId(commit + 1)}`;
  if (!commits.hasHistory(table)) return sql`(SELECT * FROM ${tableName(table)} WHERE ${existed})`;
  const replaced = sql`FROM ${historyName(table)} WHERE died > ${commit} AND ${existed}`;
  return sql`(SELECT * FROM ${tableName(table)} WHERE ${existed} AND ${ROW_ID} NOT IN (SELECT ${ROW_ID} ${replaced})
    UNION ALL SELECT * EXCLUDE (died) ${replaced} QUALIFY died = min(died) OVER (PARTITION BY ${ROW_ID}))`;
}

export function scanAt(services: Services, table: Table, moment: Moment, site: Site): Sql {
  const { time, commit } = pointOf(services, table, moment, site);
  const now = services.clock.now();
  const earliest = Math.max(table.createdAt, now - services.catalog.retentionDays(table) * DAY);
  if (time > nanosOf(now)) throw futureData(table.name, site.span);
  if (time < nanosOf(earliest)) throw timeTravelUnavailable(table.name, site.span);
  return rowsAfter(services, table, commit ?? services.commits.numberAt(Number(time / nanosOf(1))));
}
