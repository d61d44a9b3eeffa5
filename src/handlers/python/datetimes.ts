/**
 * TIMESTAMP_NTZ as the ten bytes in which Python pickles a datetime: the year in two, the month, day, hour, minute and
 * second, and the microseconds in three, all big-endian. Python converts these several times faster than a count.
 */

import { remembering } from '../../common/remembering.js';
import { columnOf, fixedColumn, isValid, NO_BYTES, type RawColumn, view } from '../../engine/raw-column.js';
import { asView } from '../../types/binary.js';
import type { DataType } from '../../types/data-type.js';
import { isStructTimestamp } from '../../types/storage.js';
import { civilFromDays, daysFromCivil } from '../../types/temporal/calendar.js';

const WIDTH = 10;
const MILLION = 1_000_000;
const WORD = 2 ** 32;
const WORD_SECONDS = Math.floor(WORD / MILLION);
const WORD_MICROS = WORD % MILLION;
const SECONDS_PER_DAY = 86_400;
const MAX_CACHED_DAYS = 100_000;

/** The first four bytes, or 0 for a year that Python lacks. */
const packedDate = remembering(MAX_CACHED_DAYS, (days: number) => {
  const { year, month, day } = civilFromDays(days);
  return year < 1 || year > 9999 ? 0 : (year << 16) | (month << 8) | day;
});
const unpackedDate = remembering(MAX_CACHED_DAYS, (date: number) =>
  daysFromCivil(date >>> 16, (date >> 8) & 0xff, date & 0xff),
);

/** The counts stay, as children, for pandas. A column with a year that Python lacks is left as it is. */
export function withDatetimes(column: RawColumn): RawColumn {
  const { length, validity, children = [column] } = column;
  const words = view(Int32Array, children[0]?.data ?? NO_BYTES);
  const data = Buffer.alloc(length * WIDTH);
  const bytes = asView(data);
  for (let row = 0, at = 0; row < length; row++, at += WIDTH) {
    if (!isValid(validity, row)) continue;
    // A double cannot hold the whole count, so the high word's whole seconds are taken out first.
    const high = words[2 * row + 1] as number;
    const rest = high * WORD_MICROS + ((words[2 * row] as number) >>> 0);
    const carried = Math.floor(rest / MILLION);
    const seconds = high * WORD_SECONDS + carried;
    const days = Math.floor(seconds / SECONDS_PER_DAY) | 0;
    const time = (seconds - days * SECONDS_PER_DAY) | 0;
    const minutes = (time / 60) | 0;
    const date = packedDate(days);
    if (date === 0) return column;
    bytes.setInt32(at, date);
    bytes.setInt16(at + 4, ((minutes / 60) << 8) | (minutes % 60));
    bytes.setInt32(at + 6, ((time - 60 * minutes) << 24) | (rest - carried * MILLION));
  }
  return columnOf(length, validity, data, WIDTH, undefined, children);
}

/** Datetimes in the type's storage. Any other column is left as it is. */
export function fromDatetimes(column: RawColumn, type: DataType & { readonly scale: number }): RawColumn {
  const { length, validity, width, data } = column;
  if (width !== WIDTH || data.length !== length * WIDTH) return column;
  const bytes = asView(data);
  const unit = 10 ** Math.max(6 - type.scale, 0);
  const words = new Int32Array(2 * length);
  for (let row = 0, at = 0; row < length; row++, at += WIDTH) {
    const time = bytes.getUint8(at + 4) * 3600 + bytes.getUint8(at + 5) * 60 + bytes.getUint8(at + 6);
    const seconds = unpackedDate(bytes.getInt32(at)) * SECONDS_PER_DAY + time;
    const fraction = bytes.getInt32(at + 6) & 0xffffff;
    const micros = unit === 1 ? fraction : fraction - (fraction % unit);
    // The low word is exact, and the high one needs only an estimate of the count.
    const low = (Math.imul(seconds, MILLION) + micros) >>> 0;
    words[2 * row] = low;
    words[2 * row + 1] = Math.floor((seconds * MILLION + micros - low) / WORD + 0.5);
  }
  const counts = fixedColumn(words, 8);
  if (!isStructTimestamp(type)) return columnOf(length, validity, counts.data, 8);
  return columnOf(length, validity, NO_BYTES, 0, undefined, [counts, fixedColumn(new Int16Array(length), 2)]);
}
