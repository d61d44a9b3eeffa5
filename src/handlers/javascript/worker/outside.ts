/** What a handler's context can do beyond computing: run statements, fetch and log, all by way of the warehouse. */

import { types } from 'node:util';
import { decodeColumn, fixedColumn, NO_BYTES, type RawColumn } from '../../../engine/raw-column.js';
import { at } from '../../../errors/sql-error.js';
import { formatValue } from '../../../types/format.js';
import { DEFAULT_PARAMETERS } from '../../../types/parameters.js';
import type { Value } from '../../../types/value.js';
import type { BoundValue, Executed, Fetched } from '../../messages.js';
import type { Cursor, Moment, Outside } from '../bridge.js';
import { ask } from './channel.js';
import { setTimezone, type Values } from './values.js';

const MAX_LOG_LINES = 1000;
const MULTI_JOINED = 'number of multi-joined rows updated';

/** What has been logged during the current request. */
export const logged: string[] = [];

let parameters = DEFAULT_PARAMETERS;

function boundValue(value: unknown): BoundValue {
  if (typeof value === 'number') return { number: String(value) };
  if (typeof value !== 'object' || value === null) return value as BoundValue;
  const { kind, nanos, offset } = value as Moment;
  return { kind, nanos: String(nanos), offset };
}

function cursorOver(result: Executed, first: readonly RawColumn[], values: Values): Cursor {
  const { queryId, columns, rowCount, changes } = result;
  const shownWith = { ...parameters, JSON_INDENT: 0 };
  const decoded = (batch: readonly RawColumn[]): Value[][] =>
    batch.map((column, i) => decodeColumn(column, at(columns, i).type));
  let batch = decoded(first);
  let [batchIndex, row, remaining] = [0, -1, rowCount];
  const current = (column: number): Value => batch[column]?.[row] ?? null;
  const multiJoined = changes && batch[columns.findIndex(({ name }) => name === MULTI_JOINED)]?.[0];
  return {
    queryId,
    rowCount,
    ...(changes ?? { inserted: 0, updated: 0, deleted: 0 }),
    multiJoined: Number(multiJoined ?? 0),
    columns: columns.map(({ name, type, nullable }) => {
      return { name, nullable, kind: type.kind, scale: type.kind === 'number' ? type.scale : 0 };
    }),
    next() {
      if (remaining === 0) return false;
      remaining--;
      for (row++; row === batch[0]?.length; row = 0)
        batch = decoded(ask({ op: 'batch', queryId, index: ++batchIndex }).columns);
      return true;
    },
    value: (column) => values.cell(current(column), at(columns, column).type),
    text(column) {
      const value = current(column);
      const { type } = at(columns, column);
      if (value === null) return null;
      return type.kind === 'float' ? String(value) : formatValue(value, type, shownWith);
    },
  };
}

export const outsideFor = (values: () => Values): Outside => ({
  execute(text, binds) {
    const { message, columns } = ask({ op: 'execute', text, binds: Array.from(binds, boundValue) });
    if (message.error) return message.error;
    const result = message.value as Executed;
    parameters = result.parameters ?? parameters;
    setTimezone(parameters.TIMEZONE);
    return cursorOver(result, columns, values());
  },
  fetch(url, method, headers, body) {
    const sent = body === undefined || body === null ? [] : [types.isUint8Array(body) ? body : Buffer.from(`${body}`)];
    const { message, columns } = ask(
      { op: 'fetch', url, method, headers },
      sent.map((bytes) => fixedColumn(bytes, 1)),
    );
    const bytes = columns[0]?.data ?? NO_BYTES;
    return message.error ?? { ...(message.value as Fetched), bytes, text: () => new TextDecoder().decode(bytes) };
  },
  log(line) {
    if (logged.length < MAX_LOG_LINES) logged.push(line);
  },
});
