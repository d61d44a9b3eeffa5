/** Writes rows as Snowflake's JSON result format does: each value a string, and times as seconds since 1970. */

import type { Result } from '../../connection/connection.js';
import type { Batch } from '../../connection/rows.js';
import { encodeHex } from '../../types/binary.js';
import type { DataType } from '../../types/data-type.js';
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

/** Drivers add the outer brackets themselves. */
export const jsonChunk = (result: Result, batches: readonly Batch[]): string =>
  batches.map((batch) => JSON.stringify(jsonRows(result, batch)).slice(1, -1)).join(',');
