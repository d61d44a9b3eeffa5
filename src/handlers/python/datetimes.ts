/**
 * TIMESTAMP_NTZ as the ten bytes in which Python pickles a datetime: the year in two, the month, day, hour, minute and
 * second, and the microseconds in three, all big-endian. Python converts these several times faster than a count.
 */

import { fixedColumn, isValid, NO_BYTES, type RawColumn, view } from '../../engine/raw-column.js';
import { asView } from '../../types/binary.js';
import type { DataType } from '../../types/data-type.js';
import { isStructTimestamp } from '../../types/storage.js';
import { civilFromDays, daysFromCivil } from '../../types/temporal/calendar.js';

const WIDTH = 10;
const MILLION = 1_000_000;
const WORD = 2 ** 32;
const SECONDS_PER_DAY = 86_400;

/** The counts stay, as children, for pandas. A column with a year that Python lacks is left as it is. */
export function withDatetimes(column: RawColumn): RawColumn {
  const { length, validity, children = [column] } = column;
  const words = view(Int32Array, children[0]?.data ?? NO_BYTES);
  const data = new Uint8Array(length * WIDTH);
  for (let row = 0, at = 0; row < length; row++, at += WIDTH) {
    if (!isValid(validity, row)) continue;
    // A double cannot hold the whole count, so the high word's whole seconds are taken out first.
    const high = words[2 * row + 1] as number;
    const rest = high * (WORD % MILLION) + ((words[2 * row] as number) >>> 0);
    const carried = Math.floor(rest / MILLION);
    const seconds = high * Math.floor(WORD / MILLION) + carried;
    const days = Math.floor(seconds / SECONDS_PER_DAY);
    const [micros, time] = [rest - carried * MILLION, (seconds - days * SECONDS_PER_DAY) | 0];
    const { year, month, day } = civilFromDays(days);
    if (year < 1 || year > 9999) return column;
    data[at] = year >> 8;
    data[at + 1] = year;
    data[at + 2] = month;
    data[at + 3] = day;
    data[at + 4] = time / 3600;
    data[at + 5] = ((time / 60) | 0) % 60;
    data[at + 6] = time % 60;
    data[at + 7] = micros >> 16;
    data[at + 8] = micros >> 8;
    data[at + 9] = micros;
  }
  return { length, validity, width: WIDTH, data, children };
}

/** Datetimes in the type's storage. Any other column is left as it is. */
export function fromDatetimes(column: RawColumn, type: DataType & { readonly scale: number }): RawColumn {
  const { length, validity, width, data } = column;
  if (width !== WIDTH || data.length !== length * WIDTH) return column;
  const bytes = asView(data);
  const unit = 10 ** Math.max(6 - type.scale, 0);
  const words = new Int32Array(2 * length);
  for (let row = 0, at = 0; row < length; row++, at += WIDTH) {
    const days = daysFromCivil(bytes.getUint16(at), bytes.getUint8(at + 2), bytes.getUint8(at + 3));
    const time = bytes.getUint8(at + 4) * 3600 + bytes.getUint8(at + 5) * 60 + bytes.getUint8(at + 6);
    const seconds = days * SECONDS_PER_DAY + time;
    const fraction = bytes.getInt32(at + 6) & 0xffffff;
    const micros = fraction - (fraction % unit);
    // The low word is exact, and the high one needs only an estimate of the count.
    const low = (Math.imul(seconds, MILLION) + micros) >>> 0;
    words[2 * row] = low;
    words[2 * row + 1] = Math.round((seconds * MILLION + micros - low) / WORD);
  }
  const counts = fixedColumn(words, 8);
  if (!isStructTimestamp(type)) return { ...counts, validity };
  return { length, validity, width: 0, data: NO_BYTES, children: [counts, fixedColumn(new Int16Array(length), 2)] };
}
