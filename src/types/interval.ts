/** Values of the INTERVAL types, which are counts of months or of nanoseconds, and their text. */

import { type IntervalField, type IntervalType, isYearMonth } from './data-type.js';

/** The months or nanoseconds in one of each field, from the largest down. */
export const FIELD_SIZES: Readonly<Record<IntervalField, bigint>> = {
  YEAR: 12n,
  MONTH: 1n,
  DAY: 86_400_000_000_000n,
  HOUR: 3_600_000_000_000n,
  MINUTE: 60_000_000_000n,
  SECOND: 1_000_000_000n,
};

export const FIELDS = Object.keys(FIELD_SIZES) as readonly IntervalField[];

/** What comes before a field that is not the first. */
const SEPARATORS = { YEAR: '', MONTH: '-', DAY: '', HOUR: ' ', MINUTE: ':', SECOND: ':' };

export const MAX_DIGITS = 9;

export const intervalType = (
  leading: IntervalField,
  trailing: IntervalField,
  precision = MAX_DIGITS,
  scale = MAX_DIGITS,
): IntervalType => ({
  kind: 'interval',
  leading,
  trailing,
  precision: Math.min(precision, MAX_DIGITS),
  scale: trailing === 'SECOND' ? scale : 0,
});

export const DAY_TO_SECOND = intervalType('DAY', 'SECOND');

export const widestLike = (type: IntervalType): IntervalType =>
  isYearMonth(type) ? intervalType('YEAR', 'MONTH') : DAY_TO_SECOND;

export const fieldsOf = ({ leading, trailing }: IntervalType): IntervalField[] =>
  FIELDS.slice(FIELDS.indexOf(leading), FIELDS.indexOf(trailing) + 1);

/** The smallest difference that the type's fields show. */
export const stepOf = ({ trailing, scale }: IntervalType): bigint => FIELD_SIZES[trailing] / 10n ** BigInt(scale);

/** The least value that is too large for the type. */
export const limitOf = ({ leading, precision }: IntervalType): bigint =>
  FIELD_SIZES[leading] * 10n ** BigInt(precision);

export function formatInterval(value: bigint, type: IntervalType): string {
  let rest = value < 0n ? -value : value;
  const fields = fieldsOf(type).map((field, i) => {
    const count = String(rest / FIELD_SIZES[field]);
    rest %= FIELD_SIZES[field];
    return i ? SEPARATORS[field] + count.padStart(2, '0') : count;
  });
  const fraction = type.scale ? `.${String(rest).padStart(MAX_DIGITS, '0').slice(0, type.scale)}` : '';
  return `${value < 0n ? '-' : '+'}${fields.join('')}${fraction}`;
}

/** Reads text that has exactly the type's fields, each within its range. Any other gives undefined. */
export function intervalReader(type: IntervalType): (text: string) => bigint | undefined {
  const fields = fieldsOf(type);
  const counts = fields.map((field, i) => (i ? `${SEPARATORS[field]}(\\d{1,2})` : `(\\d{1,${type.precision}})`));
  const pattern = new RegExp(`^ *([+-]?)${counts.join('')}${type.scale ? `(?:\\.(\\d{1,${type.scale}}))?` : ''} *$`);
  return (text) => {
    const [, sign, ...digits] = pattern.exec(text) ?? [];
    if (sign === undefined) return undefined;
    let total = BigInt((digits[fields.length] ?? '').padEnd(MAX_DIGITS, '0'));
    let limit = limitOf(type);
    for (const [i, field] of fields.entries()) {
      const part = BigInt(digits[i] ?? 0) * FIELD_SIZES[field];
      if (part >= limit) return undefined;
      total += part;
      limit = FIELD_SIZES[field];
    }
    return sign === '-' ? -total : total;
  };
}
