/** The one type that several values take: the branches of a conditional, the rows of VALUES, the sides of a UNION. */

import { cannotConvert, incompatibleTypes } from '../../errors/conversion.js';
import { fail } from '../../errors/sql-error.js';
import {
  ARRAY,
  binaryType,
  type DataType,
  isTimestamp,
  MAX_TEXT_LENGTH,
  NULL_TYPE,
  type NumberType,
  numberType,
  OBJECT,
  sameType,
  type TextType,
  timestampType,
  typeName,
} from '../../types/data-type.js';
import { leadingDigits } from '../../types/decimal.js';
import { intervalType } from '../../types/interval.js';
import { canCoerce, cast, textAsNumber } from './cast.js';
import { collatedText } from './collation.js';
import type { Site, Typed } from './typed.js';

/** Of two kinds, the later one wins, provided that the other coerces to it. */
const PRECEDENCE: readonly DataType['kind'][] = [
  'null',
  'text',
  'number',
  'float',
  'boolean',
  'date',
  'time',
  'interval',
  'timestamp_ntz',
  'timestamp_ltz',
  'timestamp_tz',
  'array',
  'object',
  'variant',
];

export function widerNumber(a: NumberType, b: NumberType): NumberType {
  const scale = Math.max(a.scale, b.scale);
  return numberType(Math.max(leadingDigits(a), leadingDigits(b)) + scale, scale);
}

const unbounded = (type: TextType): TextType => ({ ...type, length: MAX_TEXT_LENGTH });

/** The type that holds both, or undefined if there is none. */
function wider(a: DataType, b: DataType, site: Site): DataType | undefined {
  if (a.kind === 'text' && b.kind === 'text') return collatedText(Math.max(a.length, b.length), [a, b], site);
  if (a.kind === 'number' && b.kind === 'number') return widerNumber(a, b);
  if (sameType(a, b)) return a;
  if (a.kind === 'binary' && b.kind === 'binary') return binaryType(Math.max(a.length, b.length));
  if (a.kind === 'time' && b.kind === 'time') return a.scale > b.scale ? a : b;
  if (a.kind === 'interval' && b.kind === 'interval' && canCoerce(b, a))
    return intervalType(a.leading, a.trailing, Math.max(a.precision, b.precision), Math.max(a.scale, b.scale));
  if (a.kind === 'null' || b.kind === 'null') return a.kind === 'null' ? b : a;
  if (a.kind === 'binary' || b.kind === 'binary') return undefined;
  if (a.kind === 'text' && b.kind === 'boolean') return unbounded(a);
  const [low, high] = PRECEDENCE.indexOf(a.kind) < PRECEDENCE.indexOf(b.kind) ? [a, b] : [b, a];
  if (isTimestamp(low) && isTimestamp(high)) return timestampType(high.kind, Math.max(low.scale, high.scale));
  if (low.kind === 'time' && isTimestamp(high)) throw incompatibleTypes(typeName(low), typeName(high), site.span);
  if (canCoerce(low, high)) return high;
  // Text and dates do not become VARIANT by themselves, so the VARIANT gives way.
  if (high.kind === 'variant' && canCoerce(high, low)) return low.kind === 'text' ? unbounded(low) : low;
  return undefined;
}

export function commonType(values: readonly Typed[], site: Site): DataType {
  let common = NULL_TYPE;
  let hasText = false;
  for (const { type } of values) {
    hasText ||= type.kind === 'text';
    common = wider(common, type, site) ?? fail(cannotConvert(typeName(type), typeName(common), site.span));
  }
  if (common.kind !== 'number' || !hasText) return common;
  return commonType(
    values.map((value) => (value.type.kind === 'text' ? textAsNumber(value, site) : value)),
    site,
  );
}

export function unify(values: readonly Typed[], site: Site): Typed[] {
  const common = commonType(values, site);
  const first = values.find((value) => value.type.kind !== 'null')?.type ?? common;
  // Each converts to the other, so an ARRAY or OBJECT that comes before a VARIANT keeps its type.
  const type = common.kind === 'variant' && (sameType(first, ARRAY) || sameType(first, OBJECT)) ? first : common;
  return values.map((value) => cast(value, type, site));
}
