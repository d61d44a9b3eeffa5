/** Converts between Snowflake's values and those of a handler's context. */

import { types } from 'node:util';
import { NANOS_PER_MILLISECOND } from '../../../common/durations.js';
import {
  columnOf,
  decodeColumn,
  encodeColumn,
  isValid,
  type RawColumn,
  stringReader,
  validityBytes,
  view,
} from '../../../engine/raw-column.js';
import { asBuffer } from '../../../types/binary.js';
import { type DataType, isSemiStructured, isTimestamp, TIMESTAMP_LTZ } from '../../../types/data-type.js';
import { formatDecimal } from '../../../types/decimal.js';
import { DEFAULT_PARAMETERS } from '../../../types/parameters.js';
import { truncateNanos } from '../../../types/temporal/calendar.js';
import { floorDiv, formatTemporal, NANOS_PER_DAY, NANOS_PER_MINUTE, zoneNamed } from '../../../types/temporal/index.js';
import type { Zone } from '../../../types/temporal/zone.js';
import type { Timestamp, Value } from '../../../types/value.js';
import { MARK } from '../../../types/variant/encoding.js';
import { decodeVariant, encodeVariant, type Variant } from '../../../types/variant/index.js';
import { MAX_DEPTH } from '../../../types/variant/tree.js';
import type { Realm } from '../bridge.js';

/** A handler returned what its declared type cannot hold. */
export class ContractError extends Error {}

/** From here on, JavaScript writes whole numbers with an exponent, and Snowflake takes them for DOUBLEs. */
const LARGEST_INTEGER = 1e21;

let timezone = 'UTC';

/** A Date's local time is that of the session. */
export function setTimezone(name: string): void {
  if (name !== timezone) process.env.TZ = zoneNamed(name).name;
  timezone = name;
}

const zone = (): Zone => zoneNamed(timezone);

/** A column's value in a row. */
export type Reader = (row: number) => unknown;

/** An array of values would hold each number in an object of its own. */
function floatResults(call: Reader, length: number): RawColumn {
  const floats = new Float64Array(length);
  let validity: Uint8Array | null = null;
  for (let row = 0; row < length; row++) {
    const result = call(row);
    if (result !== null && result !== undefined) floats[row] = typeof result === 'number' ? result : Number(result);
    else {
      validity ??= new Uint8Array(validityBytes(length)).fill(0xff);
      validity[row >> 3] = (validity[row >> 3] as number) & ~(1 << (row & 7));
    }
  }
  return columnOf(length, validity, asBuffer(floats), 8);
}

export class Values {
  constructor(private readonly realm: Realm) {}

  /** SQL NULL is `undefined`, and a BOOLEAN is 1 or 0. */
  argumentsOf(column: RawColumn, type: DataType): Reader {
    const { validity } = column;
    const read = this.presentArguments(column, type);
    return validity ? (row) => (isValid(validity, row) ? read(row) : undefined) : read;
  }

  /** The results of calling a handler for each row, in their storage type. */
  columnOf(call: Reader, length: number, type: DataType): RawColumn {
    if (type.kind === 'float') return floatResults(call, length);
    const results = new Array<Value>(length);
    for (let row = 0; row < length; row++) results[row] = this.stored(call(row), type);
    return encodeColumn(results, type);
  }

  /** A value of a result set. */
  cell(value: Value, type: DataType): unknown {
    if (value === null) return null;
    if (!isTimestamp(type)) return this.native(value, type);
    return this.realm.sfDate(this.millisecondsOf(value, type), { ...type, ...(value as Timestamp) });
  }

  /** By JavaScript's own rules of conversion, where it has any. */
  stored(result: unknown, type: DataType): Value {
    if (typeof result === 'number' ? type.kind === 'float' : typeof result === 'string' && type.kind === 'text')
      return result as Value;
    if (result === undefined) return null;
    if (isSemiStructured(type)) return this.document(result, type);
    if (result === null) return null;
    switch (type.kind) {
      case 'float':
        return Number(result);
      case 'text':
        return String(result);
      case 'boolean':
        return Boolean(result);
      case 'binary':
        if (!types.isUint8Array(result)) throw new ContractError('Return value is not a Uint8Array');
        return Buffer.from(result);
      default:
        return this.temporal(result, type);
    }
  }

  private presentArguments(column: RawColumn, type: DataType): Reader {
    if (type.kind === 'float') {
      const floats = view(Float64Array, column.data);
      return (row) => floats[row];
    }
    // A NUL ends each value.
    if (type.kind === 'text') return stringReader(column, 1);
    const values = decodeColumn(column, type);
    return (row) => (type.kind === 'boolean' ? Number(values[row]) : this.native(values[row] as Value, type));
  }

  private native(value: Value, type: DataType): unknown {
    if (type.kind === 'date' || isTimestamp(type)) return new this.realm.Date(this.millisecondsOf(value, type));
    if (isSemiStructured(type)) {
      const stored = value as string;
      return stored.includes(MARK) ? this.member(decodeVariant(stored)) : this.realm.parseJson(stored);
    }
    switch (type.kind) {
      case 'number':
        return Number(type.scale ? formatDecimal(value as bigint, type.scale) : value);
      case 'time':
        return formatTemporal(value, type, DEFAULT_PARAMETERS);
      case 'binary':
        return new this.realm.Uint8Array(value as Uint8Array);
      case 'vector':
        return this.realm.Array.from(value as number[]);
      default:
        return value;
    }
  }

  private member(variant: Variant): unknown {
    if (typeof variant === 'bigint') return Number(variant);
    if (typeof variant !== 'object' || variant === null) return variant;
    if (Array.isArray(variant)) return this.realm.Array.from(variant, (item) => this.member(item));
    if (!(variant instanceof Map)) return this.native(variant.value, variant.type);
    return this.realm.Object.fromEntries([...variant].map(([key, item]) => [key, this.member(item)]));
  }

  /** A DATE or a TIMESTAMP_NTZ is read on the session's clock. */
  private millisecondsOf(value: Value, type: DataType): number {
    const nanos = type.kind === 'date' ? BigInt(value as number) * NANOS_PER_DAY : (value as Timestamp).nanos;
    const isWall = type.kind === 'date' || type.kind === 'timestamp_ntz';
    return Number(floorDiv(isWall ? zone().instantOf(nanos) : nanos, NANOS_PER_MILLISECOND));
  }

  /** As a cast from TIMESTAMP_LTZ(3). */
  private temporal(result: unknown, type: DataType): Value {
    const milliseconds = types.isDate(result) ? result.getTime() : result;
    if (typeof milliseconds !== 'number' || Number.isNaN(new Date(milliseconds).getTime()))
      throw new ContractError('Incorrect Timestamp returned');
    const instant = BigInt(Math.trunc(milliseconds)) * NANOS_PER_MILLISECOND;
    const offset = zone().offsetAt(instant);
    if (!isTimestamp(type)) return Number(floorDiv(instant + offset, NANOS_PER_DAY));
    return {
      nanos: truncateNanos(type.kind === 'timestamp_ntz' ? instant + offset : instant, type.scale),
      offset: type.kind === 'timestamp_tz' ? Number(offset / NANOS_PER_MINUTE) : 0,
    };
  }

  private document(result: unknown, { kind }: DataType): Value {
    const variant = this.variant(result, 0);
    if (kind === 'array' && !Array.isArray(variant)) throw new ContractError('Return value is not an ARRAY');
    if (kind !== 'array' && kind !== 'variant' && !(variant instanceof Map))
      throw new ContractError('Return value is not an OBJECT');
    return encodeVariant(variant);
  }

  private variant(value: unknown, depth: number): Variant {
    if (typeof value === 'number')
      return Number.isInteger(value) && Math.abs(value) < LARGEST_INTEGER ? BigInt(value) : value;
    if (value === null || value === undefined || typeof value === 'string' || typeof value === 'boolean') return value;
    if (typeof value === 'bigint' || typeof value === 'symbol')
      throw new ContractError(`A ${typeof value} cannot be part of a VARIANT`);
    if (depth >= MAX_DEPTH) throw new ContractError('Return value is nested too deeply or refers to itself');
    if (Array.isArray(value)) {
      const length = value.findLastIndex((item) => item !== undefined) + 1;
      return Array.from({ length }, (_, i) => this.variant(value[i], depth + 1));
    }
    if (types.isDate(value)) return { type: TIMESTAMP_LTZ, value: this.temporal(value, TIMESTAMP_LTZ) };
    if (types.isUint8Array(value)) return { type: { kind: 'binary', length: value.length }, value };
    const members = new Map<string, Variant>();
    for (const [key, item] of Object.entries(value))
      if (item !== undefined) members.set(key, this.variant(item, depth + 1));
    return members;
  }
}
