/** Writes rows as an Arrow stream in Snowflake's own encodings, which drivers tell apart by each field's metadata. */

import * as arrow from '@uwdata/flechette';
import type { Result } from '../../connection/connection.js';
import type { Batch } from '../../connection/rows.js';
import { numberWidth, rawColumn } from '../../engine/raw-batch.js';
import { encodeColumn, isValid, NO_BYTES, type RawColumn, view } from '../../engine/raw-column.js';
import { resized } from '../../engine/raw-integers.js';
import { joinData, joinOffsets, joinValidity, packBooleans, totalLength } from '../../engine/raw-joins.js';
import {
  type DataType,
  isSemiStructured,
  isTimestamp,
  MAX_PRECISION,
  type TimestampType,
} from '../../types/data-type.js';
import { isStructTimestamp } from '../../types/storage.js';
import { OFFSET_BIAS } from '../../types/value.js';
import { dropDigits, fieldOf, joinVectors, splitSeconds } from './arrow-buffers.js';
import { wireTexts } from './json.js';
import { wireType } from './row-type.js';

interface Buffers {
  readonly type: arrow.DataType;
  readonly values?: ArrayBufferView;
  readonly offsets?: Int32Array;
  readonly children?: arrow.Batch<unknown>[];
}

const batchOf = (buffers: Buffers, length: number, validity = NO_BYTES as Uint8Array, nullCount = 0) =>
  new arrow.Batch<unknown>({ ...buffers, values: buffers.values as Uint8Array, length, validity, nullCount });

const scaledTimestamps = (micros: readonly RawColumn[], { scale }: TimestampType): Buffers => ({
  type: arrow.int64(),
  values: dropDigits(micros, 6 - scale),
});

/** Snowflake sends seconds and their fraction apart only above a precision, and drivers misread any other choice. */
const hasFraction = (type: DataType): boolean =>
  isTimestamp(type) && type.scale > (type.kind === 'timestamp_tz' ? 3 : 6);

function instantMembers(parts: readonly RawColumn[], type: TimestampType): [string, Buffers][] {
  if (!hasFraction(type)) return [['epoch', scaledTimestamps(fieldOf(parts, 0), type)]];
  const { epoch, fraction } = splitSeconds(parts);
  return [
    ['epoch', { type: arrow.int64(), values: epoch }],
    ['fraction', { type: arrow.int32(), values: fraction }],
  ];
}

function timestampBuffers(parts: readonly RawColumn[], type: TimestampType): Buffers {
  if (!isStructTimestamp(type)) return scaledTimestamps(parts, type);
  const members = instantMembers(parts, type);
  if (type.kind === 'timestamp_tz') {
    const zones = new Int32Array(view(Int16Array, joinData(fieldOf(parts, 2)))).map((offset) => offset + OFFSET_BIAS);
    members.push(['timezone', { type: arrow.int32(), values: zones }]);
  }
  return {
    type: arrow.struct(members.map(([name, member]) => arrow.field(name, member.type))),
    children: members.map(([, member]) => batchOf(member, totalLength(parts))),
  };
}

function buffersOf(parts: readonly RawColumn[], type: DataType, width: number): Buffers {
  switch (type.kind) {
    case 'number':
      return {
        type: width === 16 ? arrow.decimal128(MAX_PRECISION, type.scale) : arrow.int((width * 8) as arrow.IntBitWidth),
        values: joinData(parts.map((part) => resized(part, width))),
      };
    case 'float':
      return { type: arrow.float64(), values: joinData(parts) };
    case 'boolean':
      return { type: arrow.bool(), values: packBooleans(parts) };
    case 'date':
      return { type: arrow.dateDay(), values: joinData(parts) };
    case 'time':
      return { type: arrow.int64(), values: dropDigits(parts, 9 - type.scale) };
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz':
      return timestampBuffers(parts, type);
    case 'vector': {
      const values = joinVectors(parts, type.dimension);
      const element = type.element === 'int' ? arrow.int32() : arrow.float32();
      return {
        type: arrow.fixedSizeList(arrow.field('item', element), type.dimension),
        children: [batchOf({ type: element, values }, values.length)],
      };
    }
    default:
      return {
        type: type.kind === 'binary' ? arrow.binary() : arrow.utf8(),
        values: joinData(parts),
        offsets: joinOffsets(parts),
      };
  }
}

function metadataOf(type: DataType): Map<string, string> {
  const wire = wireType(type);
  return new Map([
    ['logicalType', wire.type.toUpperCase()],
    ['precision', String(wire.precision ?? 0)],
    ['scale', String(wire.scale ?? 0)],
    ['charLength', String(wire.length ?? 0)],
    ['byteLength', String(wire.byteLength ?? (hasFraction(type) ? 16 : 8))],
  ]);
}

function joinedBatch(parts: readonly RawColumn[], buffers: Buffers): arrow.Batch<unknown> {
  const [length, validity] = [totalLength(parts), joinValidity(parts)];
  if (!validity) return batchOf(buffers, length);
  let nulls = 0;
  for (let row = 0; row < length; row++) if (!isValid(validity, row)) nulls++;
  return batchOf(buffers, length, validity, nulls);
}

/**
 * The bytes for each NUMBER column. Like Snowflake, this picks the fewest that fit; it picks them for the whole
 * result, since some clients join chunks without reconciling their types.
 */
export const numberWidths = ({ columns, rows }: Result): number[] =>
  columns.map(({ type }, i) =>
    type.kind === 'number' ? rows.batches.reduce((width, batch) => Math.max(width, numberWidth(batch, i, type)), 1) : 0,
  );

/** The stream, in pieces that are never copied into one. They share no memory with the result. */
export function arrowChunk(result: Result, batches: readonly Batch[], widths: readonly number[]): Uint8Array[] {
  const encoded = result.columns.map(({ name, type }, i) => {
    const parts = batches.map((batch) =>
      isSemiStructured(type)
        ? encodeColumn(wireTexts(batch.column(i), type, result.parameters), type)
        : rawColumn(batch, i, type),
    );
    const buffers = buffersOf(parts, type, widths[i] ?? 0);
    return {
      field: arrow.field(name, buffers.type, true, metadataOf(type)),
      column: new arrow.Column([joinedBatch(parts, buffers)]),
    };
  });
  const table = new arrow.Table(
    { fields: encoded.map(({ field }) => field) },
    encoded.map(({ column }) => column),
  );
  const pieces: Uint8Array[] = [];
  const sink = {
    write: (bytes: Uint8Array) => pieces.push(bytes),
    pad: (size: number) => pieces.push(new Uint8Array(size)),
    finish: () => null,
  };
  arrow.tableToIPC(table, { format: 'stream', sink });
  return pieces;
}
