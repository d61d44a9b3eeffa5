/**
 * Has the driver hand over each chunk of our statements unparsed, as one row. It still downloads, retries
 * and renews them. Where its insides or a chunk are not as expected, rows arrive one by one, as it documents.
 */

import type { WireCells } from '../../connection/rows.js';
import { findCells } from './wire-cells.js';

export class WholeChunk {
  constructor(
    readonly cells: WireCells,
    readonly length: number,
  ) {}
}

interface DriverChunk {
  readonly _statement?: object;
  readonly _columns?: readonly unknown[];
  readonly _rowsetAsString?: unknown;
  /** The rows that came with the reply. */
  readonly _rowset?: unknown;
  getStartIndex(): number;
  getEndIndex(): number;
  getRows(): unknown[];
}

const statements = new WeakSet<object>();

export const keepChunksWhole = (statement: object): void => void statements.add(statement);

/** `prototype` is that of the driver's class of chunks. */
export function interceptChunks(prototype: DriverChunk): void {
  const { getRows } = prototype;
  prototype.getRows = function (this: DriverChunk) {
    const { _statement: statement, _columns: columns, _rowset: rows } = this;
    if (!statement || !statements.has(statement) || !columns) return getRows.call(this);
    const text = Array.isArray(rows) ? JSON.stringify(rows).slice(1, -1) : this._rowsetAsString;
    const length = this.getEndIndex() - this.getStartIndex() + 1;
    const cells = typeof text === 'string' && findCells(text, length, columns.length);
    if (!cells) return getRows.call(this);
    const whole = new WholeChunk(cells, length);
    return [{ getColumnValue: () => whole, getColumnValueAsString: () => whole }];
  };
}
