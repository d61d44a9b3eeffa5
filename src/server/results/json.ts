/** Writes rows as Snowflake's JSON result format does: each value a string, and times as seconds since 1970. */

import type { Result } from '../../connection/connection.js';
import type { Batch } from '../../connection/rows.js';
import { rawColumn } from '../../engine/raw-batch.js';
import { encodeHex } from '../../types/binary.js';
import type { DataType, TypeKind } from '../../types/data-type.js';
import { formatDecimal } from '../../types/decimal.js';
import type { SessionParameters } from '../../types/parameters.js';
import { OFFSET_BIAS, type Timestamp, type Value } from '../../types/value.js';
import { formatVariant } from '../../types/variant/index.js';

type Writer = (value: never) => string;

function secondsWriter(scale: number): (nanos: bigint) => string {
  const unit = 10n ** BigInt(9 - scale);
  return (nanos) => formatDecimal(nanos / unit, scale);
}

function writerFor(type: DataType, parameters: SessionParameters): Writer {
  switch (type.kind) {
    case 'number':
      return (value: bigint) => formatDecimal(value, type.scale);
    case 'float':
      return (value: number) => (Object.is(value, -0) ? '-0' : String(value));
    case 'boolean':
      return (value: boolean) => (value ? '1' : '0');
    case 'binary':
      return encodeHex;
    case 'time':
      return secondsWriter(type.scale);
    case 'timestamp_ntz':
    case 'timestamp_ltz': {
      const seconds = secondsWriter(type.scale);
      return ({ nanos }: Timestamp) => seconds(nanos);
    }
    case 'timestamp_tz': {
      const seconds = secondsWriter(type.scale);
      return ({ nanos, offset }: Timestamp) => `${seconds(nanos)} ${offset + OFFSET_BIAS}`;
    }
    case 'variant':
    case 'array':
    case 'object':
    case 'map':
      return (value: string) => formatVariant(value, parameters);
    case 'vector':
      return (value: readonly number[]) => JSON.stringify(value);
    case 'text':
    case 'date':
    case 'interval':
    case 'null':
      return String;
  }
}

export function wireTexts(values: readonly Value[], type: DataType, parameters: SessionParameters): (string | null)[] {
  const write = writerFor(type, parameters);
  return values.map((value) => (value === null ? null : write(value as never)));
}

export function jsonRows({ columns, parameters }: Result, batch: Batch): (string | null)[][] {
  const texts = columns.map(({ type }, i) => wireTexts(batch.column(i), type, parameters));
  return Array.from({ length: batch.length }, (_, row) => texts.map((column) => column[row] ?? null));
}

/** The longest text of each type that has one. */
const MAX_LENGTHS: Partial<Record<TypeKind, number>> = {
  number: 41,
  float: 25,
  boolean: 1,
  date: 11,
  time: 15,
  timestamp_ntz: 25,
  timestamp_ltz: 25,
  timestamp_tz: 30,
};
/** For a value's quotes and comma or the word `null`, and for a row's brackets. */
export const PUNCTUATION_BYTES = 5;

/** No less than a batch's JSON takes once its escapes are read. Only documents have to be written to know that. */
export function mostTextBytes({ columns, parameters }: Result, batch: Batch): number {
  const sizes = columns.map(({ type }, i) => {
    const longest = MAX_LENGTHS[type.kind];
    if (longest) return longest * batch.length;
    if (type.kind === 'text') return rawColumn(batch, i, type).data.length;
    return wireTexts(batch.column(i), type, parameters).reduce((sum, text) => sum + Buffer.byteLength(text ?? ''), 0);
  });
  return sizes.reduce((sum, size) => sum + size, (columns.length + 1) * batch.length * PUNCTUATION_BYTES);
}
