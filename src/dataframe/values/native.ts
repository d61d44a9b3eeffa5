/** Turns Snowflake's values into the JavaScript ones that a program gets. No digit is lost. */

import { DAY, NANOS_PER_MILLISECOND } from '../../common/durations.js';
import type { DataType } from '../../types/data-type.js';
import { formatDecimal } from '../../types/decimal.js';
import { DEFAULT_PARAMETERS, type SessionParameters } from '../../types/parameters.js';
import { floorDiv, floorMod, NANOS_PER_SECOND } from '../../types/temporal/calendar.js';
import type { Timestamp, Value } from '../../types/value.js';
import { MARK } from '../../types/variant/encoding.js';
import { formatVariant, XML_PREFIX } from '../../types/variant/format.js';
import { parseJson } from '../../types/variant/parse.js';
import type { Variant } from '../../types/variant/tree.js';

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

/** An exact number: a bigint if it is whole and no double holds it, and its digits if it has a fraction besides. */
export type Numeric = number | bigint | string;

export type Row = Record<string, Native>;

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
const EXACT_IN_DOUBLE = 1e15;
const LARGEST_EXACT_POWER = 22;

function nativeNumber(unscaled: bigint, scale: number): Numeric {
  const rounded = Number(unscaled);
  if (scale === 0) return Number.isSafeInteger(rounded) ? rounded : unscaled;
  if (Math.abs(rounded) < EXACT_IN_DOUBLE && scale <= LARGEST_EXACT_POWER) return rounded / 10 ** scale;
  const digits = formatDecimal(unscaled, scale);
  const significant = (text: string): string => text.replace(/e.*|\./g, '').replace(/^[-0]+|0+$/g, '');
  return significant(String(Number(digits))) === significant(digits) ? Number(digits) : digits;
}

function nativeVariant(variant: Variant): Native {
  if (typeof variant === 'bigint') return nativeNumber(variant, 0);
  if (typeof variant !== 'object' || variant === null) return variant ?? null;
  if (Array.isArray(variant)) return variant.map(nativeVariant);
  if (variant instanceof Map) return Object.fromEntries([...variant].map(([key, item]) => [key, nativeVariant(item)]));
  return toNative(variant.value, variant.type);
}

/** A document goes by way of its text, which is all that a remote session sees of it. XML stays text. */
function nativeDocument(stored: string, parameters: SessionParameters): Native {
  if (!stored.includes(MARK) && !stored.startsWith(XML_PREFIX) && !/\d{16}/.test(stored)) return JSON.parse(stored);
  const text = formatVariant(stored, parameters);
  return text.startsWith('<') ? text : nativeVariant(parseJson(text));
}

/** The digits after the point of a time, with the point; nothing for a whole second. */
export const fractionText = (nanos: bigint): string =>
  formatDecimal(floorMod(nanos, NANOS_PER_SECOND), 9).replace(/^0|\.?0+$/g, '');

const timeText = (nanos: bigint): string =>
  new Date(Number(nanos / NANOS_PER_MILLISECOND)).toISOString().slice(11, 19) + fractionText(nanos);

/** The session's `parameters` say how dates inside a document are written. */
export function toNative(value: Value, type: DataType, parameters: SessionParameters = DEFAULT_PARAMETERS): Native {
  if (value === null) return null;
  switch (type.kind) {
    case 'number':
      return nativeNumber(value as bigint, type.scale);
    case 'date':
      return new Date((value as number) * DAY);
    case 'time':
      return timeText(value as bigint);
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz':
      return new PreciseDate((value as Timestamp).nanos, (value as Timestamp).offset);
    case 'binary':
      return new Uint8Array(value as Uint8Array);
    case 'variant':
    case 'array':
    case 'object':
    case 'map':
      return nativeDocument(value as string, parameters);
    default:
      return value as Native;
  }
}
