/** A Connection over the `snowflake` object of a JavaScript procedure. */

import { DAY } from '../../../common/durations.js';
import type { Connection, ExecuteOptions, Result, ResultColumn } from '../../../connection/connection.js';
import { type Batch, rowsOf } from '../../../connection/rows.js';
import { SqlError } from '../../../errors/sql-error.js';
import { type DataType, isTimestamp } from '../../../types/data-type.js';
import { DEFAULT_PARAMETERS } from '../../../types/parameters.js';
import { NANOS_PER_SECOND } from '../../../types/temporal/calendar.js';
import type { Value } from '../../../types/value.js';
import { DataFrameError } from '../../errors.js';
import { statementTypeOf } from '../../statement-kinds.js';
import { unterminated } from '../../values/binds.js';
import { plainBinds, scaled, wireType, wireValue } from '../../values/wire-values.js';
import { utcMidnight } from './values.js';

interface SfDate {
  getEpochSeconds(): number;
  getNanoSeconds(): number;
  getTimezone(): number;
}

interface ResultSet {
  next(): boolean;
  getColumnValue(position: number): unknown;
  getColumnValueAsString(position: number): string;
}

interface Statement {
  execute(): ResultSet;
  getQueryId(): string;
  getColumnCount(): number;
  getColumnName(position: number): string;
  getColumnSqlType(position: number): string;
  getColumnScale(position: number): number;
  isColumnNullable(position: number): boolean;
}

declare const snowflake: { createStatement(command: { sqlText: string; binds: unknown[] }): Statement };

const BATCH_ROWS = 2048;

function timeOfDay(text: string): bigint {
  const [hours, minutes, seconds = ''] = text.split(':');
  return BigInt(Number(hours) * 3600 + Number(minutes) * 60) * NANOS_PER_SECOND + scaled(seconds, 9);
}

/** Numbers and documents are read as text, since JavaScript's own values would round them. */
function cell(rows: ResultSet, position: number, type: DataType): Value {
  const value = rows.getColumnValue(position);
  if (value === null || value === undefined) return null;
  if (isTimestamp(type)) {
    const moment = value as SfDate;
    const nanos = BigInt(moment.getEpochSeconds()) * NANOS_PER_SECOND + BigInt(moment.getNanoSeconds());
    return { nanos, offset: type.kind === 'timestamp_tz' ? moment.getTimezone() : 0 };
  }
  switch (type.kind) {
    case 'text':
    case 'float':
    case 'binary':
      return value as Value;
    case 'boolean':
      return Boolean(value);
    case 'date':
      return utcMidnight(value as Date).getTime() / DAY;
    case 'time':
      return timeOfDay(rows.getColumnValueAsString(position));
    default:
      return wireValue(rows.getColumnValueAsString(position), type);
  }
}

function readRows(cursor: ResultSet, columns: readonly ResultColumn[], most: number): Result['rows'] {
  const rows: Value[][] = [];
  while (rows.length < most && cursor.next()) rows.push(columns.map(({ type }, i) => cell(cursor, i + 1, type)));
  return rowsOf(rows, columns.length);
}

async function* readOn(cursor: ResultSet, columns: readonly ResultColumn[]): AsyncGenerator<Batch> {
  for (let count = BATCH_ROWS; count === BATCH_ROWS; ) {
    const rows = readRows(cursor, columns, BATCH_ROWS);
    yield* rows.batches;
    count = rows.count;
  }
}

function run(sqlText: string, binds: unknown[]): { statement: Statement; cursor: ResultSet } {
  try {
    const statement = snowflake.createStatement({ sqlText, binds });
    return { statement, cursor: statement.execute() };
  } catch (cause) {
    const { code, state, message } = cause as { code?: number; state?: string; message: string };
    if (!state) throw cause;
    throw new SqlError({ code: String(code).padStart(6, '0'), sqlState: state, message }, { cause });
  }
}

/** The API gives a TIME only in the session's format, which drops its fraction, so such a result is read again as text. */
function withExactTimes(cursor: ResultSet, columns: readonly ResultColumn[], queryId: string): ResultSet {
  if (!columns.some(({ type }) => type.kind === 'time')) return cursor;
  const items = columns.map(({ type }, i) =>
    type.kind === 'time' ? `TO_VARCHAR($${i + 1}, 'HH24:MI:SS.FF9')` : `$${i + 1}`,
  );
  return run(`SELECT ${items.join(', ')} FROM TABLE(RESULT_SCAN(?))`, [queryId]).cursor;
}

export class ProcedureConnection implements Connection {
  async execute(text: string, { binds, describeOnly, stream }: ExecuteOptions = {}): Promise<Result> {
    const statementType = statementTypeOf(text);
    if (describeOnly && statementType !== 'select') throw new DataFrameError('A procedure can describe only queries.');
    const sqlText = describeOnly ? `SELECT * FROM (${unterminated(text)}) LIMIT 0` : text;
    const { statement, cursor: given } = run(sqlText, plainBinds(binds));
    const columns = Array.from({ length: statement.getColumnCount() }, (_, i) => ({
      name: statement.getColumnName(i + 1),
      type: wireType(statement.getColumnSqlType(i + 1), statement.getColumnScale(i + 1)),
      nullable: statement.isColumnNullable(i + 1),
    }));
    const cursor = describeOnly ? given : withExactTimes(given, columns, statement.getQueryId());
    const rows = readRows(cursor, columns, stream ? BATCH_ROWS : Number.POSITIVE_INFINITY);
    const more = stream && rows.count === BATCH_ROWS ? readOn(cursor, columns) : undefined;
    return { queryId: statement.getQueryId(), statementType, columns, rows, more, parameters: DEFAULT_PARAMETERS };
  }

  /** The session is the caller's. */
  async close(): Promise<void> {}
}
