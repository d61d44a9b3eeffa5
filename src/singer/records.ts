/** Writes a batch's rows as JSON objects, each between `before` and `after`. */

import type { Batch } from '../connection/rows.js';
import type { DataType } from '../types/data-type.js';
import { quoteJson } from '../types/variant/encoding.js';
import type { Schema } from './catalog.js';
import { jsonOf } from './datum.js';
import type { Output } from './maps/output.js';
import type { Reader } from './values.js';

/** A property, whose place among the fields is that of its column. */
export interface Field {
  readonly name: string;
  readonly type: DataType;
  readonly schema: Schema;
  readonly read: Reader;
}

/** What comes before each field's value. */
export const leadsOf = (fields: readonly Field[], before: string): string[] =>
  fields.map(({ name }, i) => `${i === 0 ? `${before}{` : ','}${quoteJson(name)}:`);

export function plainRecords(batch: Batch, fields: readonly Field[], before: string, after: string): string {
  const leads = leadsOf(fields, before);
  const columns = fields.map(({ read }, i) => ({ read, lead: leads[i], cells: batch.column(i) }));
  const end = `}${after}`;
  let text = '';
  for (let row = 0; row < batch.length; row++) {
    for (const { lead, cells, read } of columns) {
      const cell = cells[row] ?? null;
      text += lead + jsonOf(cell === null ? null : read(cell));
    }
    text += end;
  }
  return text;
}

export function mappedRecords(
  batch: Batch,
  fields: readonly Field[],
  transform: NonNullable<Output['transform']>,
  before: string,
  after: string,
): string {
  const columns = fields.map(({ read }, i) => batch.column(i).map((cell) => (cell === null ? null : read(cell))));
  let text = '';
  for (let row = 0; row < batch.length; row++) {
    const mapped = transform(new Map(fields.map(({ name }, i) => [name, columns[i]?.[row] ?? null])));
    if (mapped) text += before + jsonOf(mapped) + after;
  }
  return text;
}
