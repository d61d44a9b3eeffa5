/** The one type that several values take: the branches of a conditional, the rows of VALUES, the sides of a UNION. */

import { cannotConvert } from '../../errors/conversion.js';
import { fail } from '../../errors/sql-error.js';
import {
  binaryType,
  type DataType,
  isTimestamp,
  NULL_TYPE,
  type NumberType,
  numberType,
  sameType,
  textType,
  timestampType,
  typeName,
} from '../../types/data-type.js';
import { leadingDigits } from '../../types/decimal.js';
import { canCoerce, cast, textAsNumber } from './cast.js';
import { commonCollation } from './collation.js';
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

/** The type that holds both, or undefined if there is none. */
function wider(a: DataType, b: DataType, site: Site): DataType | undefined {
  if (sameType(a, b)) return a;
  if (a.kind === 'number' && b.kind === 'number') return widerNumber(a, b);
  if (a.kind === 'text' && b.kind === 'text') {
    return textType(
      Math.max(a.length, b.length),
      a.collation || b.collation ? commonCollation([a, b], site) : undefined,
    );
  }
  if (a.kind === 'binary' && b.kind === 'binary') return binaryType(Math.max(a.length, b.length));
  if (a.kind === 'time' && b.kind === 'time') return a.scale > b.scale ? a : b;
  if (a.kind === 'null' || b.kind === 'null') return a.kind === 'null' ? b : a;
  if (a.kind === 'binary' || b.kind === 'binary') return undefined;
  const [low, high] = PRECEDENCE.indexOf(a.kind) < PRECEDENCE.indexOf(b.kind) ? [a, b] : [b, a];
  if (isTimestamp(low) && isTimestamp(high)) return timestampType(high.kind, Math.max(low.scale, high.scale));
  if (canCoerce(low, high)) return high;
  // Text and dates do not become VARIANT by themselves, so the VARIANT gives way.
  if (high.kind === 'variant' && canCoerce(high, low))
    return low.kind === 'text' ? textType(Infinity, low.collation) : low;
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
  const type = commonType(values, site);
  return values.map((value) => cast(value, type, site));
}
