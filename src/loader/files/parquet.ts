/** Reads Parquet a row group at a time, with the types that the file declares and every digit of its values. */

import { hex } from '@scure/base';
import {
  asyncBufferFromFile,
  type ParquetParsers,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaElement,
  type SchemaTree,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { DAY } from '../../common/durations.js';
import { fractionText, PreciseDate } from '../../dataframe/values/native.js';
import { formatDecimal } from '../../types/decimal.js';
import { faultIn } from '../errors.js';
import type { ColumnHint } from '../hints.js';
import { type Fields, parseJson } from '../records/json.js';
import { Page } from '../resource.js';
import { hintsOf, type Shape } from '../shape.js';

/** A part of the schema: its shape, and how to finish the values that the library gives for it. */
interface Part {
  readonly shape: Shape;
  readonly finish?: ((value: never) => unknown) | undefined;
}

const NANOS = { MILLIS: 1_000_000n, MICROS: 1000n, NANOS: 1n };

const parsers: Partial<ParquetParsers> = {
  timestampFromMicroseconds: (micros) => new PreciseDate(micros * NANOS.MICROS),
  timestampFromNanoseconds: (nanos) => new PreciseDate(nanos),
  dateFromDays: (days) => new Date(days * DAY).toISOString().slice(0, 10),
  jsonFromBytes: (bytes) => bytes && parseJson(new TextDecoder().decode(bytes)),
};

const PHYSICAL_TYPES: Readonly<Record<string, ColumnHint['type']>> = {
  BOOLEAN: 'bool',
  INT32: 'bigint',
  INT64: 'bigint',
  INT96: 'timestamp',
  FLOAT: 'double',
  DOUBLE: 'double',
};

function decimalPart(element: SchemaElement): Part {
  const { precision, scale = 0 } = element;
  // Without its annotation the library leaves the digits alone, where it would round them to a double.
  delete element.converted_type;
  delete element.logical_type;
  const unscaled = (raw: number | bigint | Uint8Array): bigint =>
    raw instanceof Uint8Array ? BigInt.asIntN(raw.length * 8, BigInt(`0x0${hex.encode(raw)}`)) : BigInt(raw);
  return { shape: { type: 'decimal', precision, scale }, finish: (raw) => formatDecimal(unscaled(raw), scale) };
}

function timePart(unit: keyof typeof NANOS): Part {
  const finish = (count: number | bigint): string => {
    const nanos = BigInt(count) * NANOS[unit];
    return new Date(Number(nanos / NANOS.MILLIS)).toISOString().slice(11, 19) + fractionText(nanos);
  };
  return { shape: { type: 'time' }, finish };
}

function leafPart(element: SchemaElement): Part {
  const { type = '', logical_type: logical, converted_type: converted } = element;
  const [kind, unit] = (logical?.type ?? converted ?? '').split('_');
  if (kind === 'DECIMAL') return decimalPart(element);
  if (kind === 'TIME') return timePart(logical?.type === 'TIME' ? logical.unit : (unit as keyof typeof NANOS));
  if (kind === 'DATE') return { shape: { type: 'date' } };
  if (kind === 'TIMESTAMP')
    return { shape: { type: 'timestamp', timezone: logical?.type !== 'TIMESTAMP' || logical.isAdjustedToUTC } };
  if (converted === 'UINT_64') return { shape: { type: 'decimal', precision: 20, scale: 0 } };
  if (kind === 'STRING' || kind === 'UTF8' || kind === 'UUID') return { shape: { type: 'text' } };
  if (kind === 'ENUM')
    return {
      shape: { type: 'text' },
      finish: (raw) => (typeof raw === 'string' ? raw : new TextDecoder().decode(raw)),
    };
  const physical = PHYSICAL_TYPES[type];
  return { shape: physical && { type: physical } };
}

const finished = ({ finish }: Part, value: unknown): unknown =>
  finish && value !== null && value !== undefined ? finish(value as never) : value;

function listPart(element: Part): Part {
  return {
    shape: { element: element.shape },
    finish: element.finish && ((list: unknown[]) => list.map((item) => finished(element, item))),
  };
}

function structPart(children: readonly SchemaTree[]): Part & { shape: { fields: [string, Shape][] } } {
  const parts = children.map((child): [string, Part] => [child.element.name, partOf(child)]);
  const unfinished = parts.filter(([, { finish }]) => finish);
  const finish = (struct: Fields): Fields => {
    for (const [name, part] of unfinished) struct[name] = finished(part, struct[name]);
    return struct;
  };
  return {
    shape: { fields: parts.map(([name, { shape }]) => [name, shape]) },
    finish: unfinished.length > 0 ? finish : undefined,
  };
}

function partOf({ element, children }: SchemaTree): Part {
  const kind = element.logical_type?.type ?? element.converted_type;
  const [first, second] = children[0]?.children ?? [];
  if (kind === 'LIST' && first && !second) return listPart(partOf(first));
  if (kind === 'VARIANT') return { shape: { type: 'json' } };
  if (kind === 'MAP' && second) {
    const member = partOf(second);
    const finish = (map: Fields): Fields =>
      Object.fromEntries(Object.entries(map).map(([key, value]) => [key, finished(member, value)]));
    return { shape: undefined, finish };
  }
  const part = children.length > 0 ? structPart(children) : leafPart(element);
  return element.repetition_type === 'REPEATED' ? listPart(part) : part;
}

export async function* readParquet(path: string): AsyncGenerator<Page> {
  try {
    const file = await asyncBufferFromFile(path);
    const metadata = await parquetMetadataAsync(file);
    const row = structPart(parquetSchema(metadata).children);
    const hints = hintsOf(row.shape.fields);
    let rowEnd = 0;
    for (const { num_rows } of metadata.row_groups) {
      const rowStart = rowEnd;
      rowEnd += Number(num_rows);
      const rows = await parquetReadObjects({ file, metadata, rowStart, rowEnd, compressors, parsers, utf8: false });
      yield new Page(
        rows.map((record) => finished(row, record)),
        { hints, place: (index) => `${path}, row ${rowStart + index + 1}` },
      );
    }
  } catch (error) {
    throw faultIn(path, error);
  }
}
