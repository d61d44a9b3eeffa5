/** Converts between Snowflake's values and the JavaScript ones that a program gives and gets. No digit is lost. */

import {
  ARRAY,
  BOOLEAN,
  binaryType,
  type DataType,
  FLOAT,
  INTEGER,
  MAX_PRECISION,
  NULL_TYPE,
  OBJECT,
  TIMESTAMP_NTZ,
  textType,
} from '../types/data-type.js';
import { fitsPrecision, formatDecimal } from '../types/decimal.js';
import { DEFAULT_PARAMETERS } from '../types/parameters.js';
import { floorDiv, floorMod, formatTemporal } from '../types/temporal/index.js';
import type { Timestamp, TypedValue, Value } from '../types/value.js';
import { decodeVariant, encodeVariant, parseJson, type Variant, variantOf } from '../types/variant/index.js';

export type Native =
  | null
  | boolean
  | number
  | bigint
  | string
  | Date
  | Uint8Array
  | readonly (Native | undefined)[]
  | { readonly [key: string]: Native | undefined };

const NANOS_PER_MILLISECOND = 1_000_000n;
const MILLISECONDS_PER_DAY = 86_400_000;

/** A Date that keeps what a Date cannot hold. A TIMESTAMP_NTZ's wall clock is read as UTC. */
export class PreciseDate extends Date {
  readonly #timestamp: Timestamp;

  constructor(epochNanoseconds: bigint, offsetMinutes = 0) {
    super(Number(floorDiv(epochNanoseconds, NANOS_PER_MILLISECOND)));
    this.#timestamp = { nanos: epochNanoseconds, offset: offsetMinutes };
  }

  get epochNanoseconds(): bigint {
    return BigInt(this.getTime()) * NANOS_PER_MILLISECOND + floorMod(this.#timestamp.nanos, NANOS_PER_MILLISECOND);
  }

  /** Minutes east of UTC; zero unless the value was a TIMESTAMP_TZ. */
  get offsetMinutes(): number {
    return this.#timestamp.offset;
  }
}

/** Every decimal of up to 15 digits survives a trip through a double. */
const EXACT_IN_DOUBLE = 10n ** 15n;
const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);

function nativeNumber(unscaled: bigint, scale: number): number | bigint | string {
  if (scale === 0) return unscaled <= MAX_SAFE && unscaled >= -MAX_SAFE ? Number(unscaled) : unscaled;
  if (unscaled < EXACT_IN_DOUBLE && unscaled > -EXACT_IN_DOUBLE && scale <= 22) return Number(unscaled) / 10 ** scale;
  const digits = formatDecimal(unscaled, scale);
  return digits.replace(/^[-0.]+|\.|0+$/g, '').length <= 15 ? Number(digits) : digits;
}

function nativeVariant(variant: Variant): Native | undefined {
  if (typeof variant === 'bigint') return nativeNumber(variant, 0);
  if (typeof variant !== 'object' || variant === null) return variant;
  if (Array.isArray(variant)) return variant.map(nativeVariant);
  if (variant instanceof Map) return Object.fromEntries([...variant].map(([key, item]) => [key, nativeVariant(item)]));
  return toNative(variant.value, variant.type);
}

export function toNative(value: Value, type: DataType): Native {
  if (value === null) return null;
  switch (type.kind) {
    case 'number':
      return nativeNumber(value as bigint, type.scale);
    case 'date':
      return new Date((value as number) * MILLISECONDS_PER_DAY);
    case 'time':
      return formatTemporal(value, type, DEFAULT_PARAMETERS, 'HH24:MI:SS.FF9').replace(/\.0+$|0+$/, '');
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz':
      return new PreciseDate((value as Timestamp).nanos, (value as Timestamp).offset);
    case 'variant':
    case 'array':
    case 'object':
    case 'map':
      return nativeVariant(decodeVariant(value as string)) ?? null;
    default:
      return value as Native;
  }
}

function variantFrom(native: Native | undefined): Variant {
  if (native === null || native === undefined) return native;
  // A number is typed as JSON text would type it, so that 0.1 is a DECIMAL.
  if (typeof native === 'number' && Number.isFinite(native)) return parseJson(String(native));
  if (Array.isArray(native)) return native.map(variantFrom);
  if (typeof native === 'object' && !(native instanceof Date || native instanceof Uint8Array)) {
    const members = Object.entries(native).filter(([, item]) => item !== undefined);
    return new Map(members.map(([key, item]) => [key, variantFrom(item)]));
  }
  const { value, type } = fromNative(native);
  return variantOf(value, type);
}

function timestampFrom(date: Date): Timestamp {
  if (Number.isNaN(date.getTime())) throw new RangeError('An invalid Date cannot be sent as a value.');
  const nanos = date instanceof PreciseDate ? date.epochNanoseconds : BigInt(date.getTime()) * NANOS_PER_MILLISECOND;
  return { nanos, offset: 0 };
}

export function fromNative(native: Native | undefined): TypedValue {
  if (native === null || native === undefined) return { type: NULL_TYPE, value: null };
  if (typeof native === 'boolean') return { type: BOOLEAN, value: native };
  if (typeof native === 'string') return { type: textType(Math.max(native.length, 1)), value: native };
  if (typeof native === 'number') {
    return Number.isSafeInteger(native) ? { type: INTEGER, value: BigInt(native) } : { type: FLOAT, value: native };
  }
  if (typeof native === 'bigint') {
    if (!fitsPrecision(native, MAX_PRECISION)) throw new RangeError(`${native} has more than ${MAX_PRECISION} digits.`);
    return { type: INTEGER, value: native };
  }
  if (native instanceof Uint8Array) return { type: binaryType(Math.max(native.length, 1)), value: native };
  if (native instanceof Date) return { type: TIMESTAMP_NTZ, value: timestampFrom(native) };
  if (typeof native !== 'object') throw new TypeError(`A ${typeof native} cannot be sent as a value.`);
  return { type: Array.isArray(native) ? ARRAY : OBJECT, value: encodeVariant(variantFrom(native)) };
}
