/** A Connection over snowflake-sdk. Values are read from the text that the server sent, so none is rounded. */

import type * as sdk from 'snowflake-sdk';
import type { Connection, ExecuteOptions, Result, ResultColumn } from '../../connection/connection.js';
import { type Batch, eachRow } from '../../connection/rows.js';
import { SqlError, unsupported } from '../../errors/sql-error.js';
import { DEFAULT_PARAMETERS, type SessionParameters } from '../../types/parameters.js';
import { changesOf } from '../output/results.js';
import { statementTypeOf } from '../statement-kinds.js';
import { plainBinds, wireType } from '../values/wire-values.js';
import { keepChunksWhole, WholeChunk } from './whole-chunks.js';
import { type TextRow, textBatch, wireBatch } from './wire-cells.js';

const BATCH_ROWS = 4096;

/** The parameters that say how values are shown. */
const SHOWING = /^TIMEZONE$|_OUTPUT_FORMAT$/;

export function translated(error: sdk.SnowflakeError): Error {
  const { code, sqlState, message } = error;
  if (!sqlState) return new Error(message, { cause: error });
  const failure = new SqlError({ code: String(code).padStart(6, '0'), sqlState, message });
  failure.queryId = (error.data as { queryId?: string } | undefined)?.queryId;
  return failure;
}

/** The driver has no public way to skip its conversions, which round numbers and times and evaluate JSON as code. */
function leaveAsText(column: sdk.Column): void {
  if (!('_getRowValue' in column))
    throw new Error('This version of snowflake-sdk is not supported. Install version 3.');
  const index = column.getIndex();
  column._getRowValue = ({ values }: { values: TextRow }) => values[index];
}

async function* readBatches(statement: sdk.RowStatement, columns: readonly ResultColumn[]): AsyncGenerator<Batch> {
  let rows: TextRow[] = [];
  function* flush(): Generator<Batch> {
    const taken = rows;
    rows = [];
    if (taken.length > 0) yield textBatch(taken.length, columns, () => taken);
  }
  keepChunksWhole(statement);
  for await (const row of statement.streamRows()) {
    const chunk = row[0] instanceof WholeChunk ? row[0] : undefined;
    if (chunk || rows.push(row) === BATCH_ROWS) yield* flush();
    for (let start = 0; chunk && start < chunk.length; start += BATCH_ROWS)
      yield wireBatch(chunk.cells, columns, start, Math.min(BATCH_ROWS, chunk.length - start));
  }
  yield* flush();
}

export class DriverConnection implements Connection {
  private parameters: SessionParameters = DEFAULT_PARAMETERS;

  constructor(private readonly driver: sdk.Connection) {}

  async execute(text: string, options: ExecuteOptions = {}): Promise<Result> {
    if (options.batch || options.piped?.length) throw unsupported('batches of rows on a remote connection');
    const statement = await this.submit(text, options);
    const columns = (statement.getColumns() ?? []).map((column): ResultColumn => {
      leaveAsText(column);
      const type = wireType(column.getType(), column.getScale(), column.getPrecision());
      return { name: column.getName(), type, nullable: column.isNullable() };
    });
    const statementType = statementTypeOf(text);
    const more = options.stream && statementType === 'select' ? readBatches(statement, columns) : undefined;
    const batches: Batch[] = [];
    if (!more && !options.describeOnly) for await (const batch of readBatches(statement, columns)) batches.push(batch);
    const rows = { count: batches.reduce((sum, { length }) => sum + length, 0), width: columns.length, batches };
    if (statementType === 'session' && /^alter/im.test(text.trim())) await this.readParameters();
    const isChange = ['insert', 'update', 'delete', 'merge'].includes(statementType);
    const changes = isChange ? { changes: changesOf({ columns, rows }) } : {};
    const { parameters } = this;
    return { queryId: statement.getQueryId(), statementType, columns, rows, more, parameters, ...changes };
  }

  async readParameters(): Promise<void> {
    const settings = [...eachRow((await this.execute('SHOW PARAMETERS')).rows)];
    const shown = settings.filter(([name]) => SHOWING.test(String(name))).map(([name, value]) => [name, value ?? '']);
    this.parameters = { ...DEFAULT_PARAMETERS, ...Object.fromEntries(shown) };
  }

  async close(): Promise<void> {
    if (!this.driver.isUp()) return;
    await new Promise<void>((resolve, reject) => {
      this.driver.destroy((error) => (error ? reject(translated(error)) : resolve()));
    });
  }

  private submit(sqlText: string, { binds, describeOnly = false, signal }: ExecuteOptions): Promise<sdk.RowStatement> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const cancel = (): void => running.cancel(() => undefined);
      const running = this.driver.execute({
        sqlText,
        binds: plainBinds(binds),
        describeOnly,
        streamResult: true,
        rowMode: 'array',
        complete(error, statement) {
          signal?.removeEventListener('abort', cancel);
          if (error) reject(translated(error));
          else resolve(statement as sdk.RowStatement);
        },
      });
      signal?.addEventListener('abort', cancel);
    });
  }
}
