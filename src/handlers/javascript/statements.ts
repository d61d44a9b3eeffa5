/** Runs the statements of a JavaScript procedure, and hands it their rows a batch at a time. */

import type { Connection, Result } from '../../connection/connection.js';
import { encodeColumn, type RawColumn } from '../../engine/raw-column.js';
import {
  BOOLEAN,
  FLOAT,
  INTEGER,
  NULL_TYPE,
  TIMESTAMP_LTZ,
  TIMESTAMP_NTZ,
  TIMESTAMP_TZ,
  textType,
} from '../../types/data-type.js';
import type { SessionParameters } from '../../types/parameters.js';
import type { TypedValue } from '../../types/value.js';
import type { Frame } from '../frames.js';
import type { BoundValue, Response } from '../messages.js';

function bindValue(bound: BoundValue): TypedValue {
  if (bound === null) return { type: NULL_TYPE, value: null };
  if (typeof bound === 'boolean') return { type: BOOLEAN, value: bound };
  if (typeof bound === 'string') return { type: textType(Math.max(bound.length, 1)), value: bound };
  if ('number' in bound) {
    const value = Number(bound.number);
    return Number.isSafeInteger(value) ? { type: INTEGER, value: BigInt(value) } : { type: FLOAT, value };
  }
  const type = [TIMESTAMP_NTZ, TIMESTAMP_TZ].find(({ kind }) => kind === bound.kind) ?? TIMESTAMP_LTZ;
  return { type, value: { nanos: BigInt(bound.nanos), offset: type === TIMESTAMP_TZ ? bound.offset | 0 : 0 } };
}

export class Statements {
  /** The results that have batches still to send. */
  private readonly unread = new Map<string, Result>();
  private parameters: SessionParameters | undefined;

  constructor(private readonly connection: Connection) {}

  async execute(text: string, values: readonly BoundValue[]): Promise<Frame<Response>> {
    const binds = Object.fromEntries(values.map((value, i) => [i + 1, bindValue(value)]));
    const result = await this.connection.execute(String(text), { binds });
    const { queryId, columns, rows, changes } = result;
    const parameters = result.parameters === this.parameters ? undefined : result.parameters;
    this.parameters = result.parameters;
    this.unread.set(queryId, result);
    const value = { queryId, columns, rowCount: rows.count, changes, parameters };
    return { message: { op: 'response', value }, columns: this.columnsOf(queryId, 0) };
  }

  batch(queryId: string, index: number): Frame<Response> {
    return { message: { op: 'response' }, columns: this.columnsOf(queryId, index) };
  }

  private columnsOf(queryId: string, index: number): RawColumn[] {
    const result = this.unread.get(queryId);
    const batch = result?.rows.batches[index];
    if (!result?.rows.batches[index + 1]) this.unread.delete(queryId);
    return result && batch ? result.columns.map(({ type }, i) => encodeColumn(batch.column(i), type)) : [];
  }
}
