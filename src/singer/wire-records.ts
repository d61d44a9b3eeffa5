/**
 * Writes records straight from the bytes that a server sent, which takes a fraction of the time that making values
 * does. A cell in any but its commonest form goes the way of `values.ts`, with which the result must agree.
 */

import { DAY } from '../common/durations.js';
import { remembering } from '../common/remembering.js';
import type { WireCells } from '../connection/rows.js';
import { wireValue } from '../dataframe/values/wire-values.js';
import { asView, copyBytes } from '../types/binary.js';
import { OFFSET_BIAS } from '../types/value.js';
import { jsonOf } from './datum.js';
import { type Field, leadsOf } from './records.js';
import { dayText, isQuoted, MAX_CACHED_DAYS, zoneText } from './values.js';

const [QUOTE, MINUS, POINT, ZERO, COLON, SPACE] = [0x22, 0x2d, 0x2e, 0x30, 0x3a, 0x20];
const SECONDS_PER_DAY = DAY / 1000;

const encoded = (text: string): DataView => asView(Buffer.from(text));

class Output {
  length = 0;
  bytes = Buffer.allocUnsafeSlow(0);
  private view = asView(this.bytes);

  copy(source: DataView, start = 0, end = source.byteLength): void {
    this.reserve(end - start);
    copyBytes(source, start, this.view, this.length, end - start);
    this.length += end - start;
  }

  text(text: string): void {
    this.reserve(3 * text.length);
    // For a short text, a native call costs more than this loop.
    let at = 0;
    for (; at < text.length && at < 64 && text.charCodeAt(at) < 0x80; at++)
      this.bytes[this.length++] = text.charCodeAt(at);
    if (at < text.length) this.length += this.bytes.write(text.slice(at), this.length);
  }

  /** Two digits, and the character after them. */
  pair(number: number, next: number): void {
    this.reserve(3);
    this.bytes[this.length++] = ZERO + Math.trunc(number / 10);
    this.bytes[this.length++] = ZERO + (number % 10);
    this.bytes[this.length++] = next;
  }

  private reserve(size: number): void {
    if (this.length + size <= this.bytes.length) return;
    this.bytes = Buffer.concat([this.bytes], 2 * (this.length + size));
    this.view = asView(this.bytes);
  }
}

/** Writes the text between `start` and `end`, which are inside its quotes. False leaves it to the general way. */
type Shortcut = (source: DataView, start: number, end: number, output: Output) => boolean;

/** NaN unless they are all digits, and there are some. */
function digitsAt(source: DataView, start: number, end: number): number {
  let number = start < end ? 0 : Number.NaN;
  for (let at = start; at < end; at++) {
    const digit = source.getUint8(at) - ZERO;
    number = digit >= 0 && digit <= 9 ? 10 * number + digit : Number.NaN;
  }
  return number;
}

const copyText: Shortcut = (source, start, end, output) => {
  output.copy(source, start - 1, end + 1);
  return true;
};

const copyNumber =
  (scale: number): Shortcut =>
  (source, start, end, output) => {
    const first = source.getUint8(start) === MINUS ? start + 1 : start;
    const point = scale > 0 ? end - scale - 1 : end;
    const whole = digitsAt(source, first, point);
    const isPlain = source.getUint8(first) === ZERO ? point === start + 1 && first === start : whole > 0;
    if (!isPlain || (scale > 0 && !(source.getUint8(point) === POINT && digitsAt(source, point + 1, end) >= 0)))
      return false;
    output.copy(source, start, end);
    return true;
  };

/** For days and booleans, of which there are few. */
function cachedByNumber(json: (text: string) => string): Shortcut {
  const written = remembering(MAX_CACHED_DAYS, (number: number) => encoded(json(String(number))));
  return (source, start, end, output) => {
    const number = digitsAt(source, start, end);
    if (number >= 0) output.copy(written(number));
    return number >= 0;
  };
}

const dayLead = remembering(MAX_CACHED_DAYS, (days: number) => encoded(`"${dayText(days)}T`));
const zoneEnd = remembering(2 * OFFSET_BIAS, (minutes: number) => encoded(`${zoneText(minutes)}"`));

/** Seconds since 1970 with nine decimals, and then any offset. */
const writeTimestamp: Shortcut = (source, start, end, output) => {
  let point = start;
  while (point < end && source.getUint8(point) !== POINT) point++;
  const last = point + 10;
  if (last > end || (last < end && source.getUint8(last) !== SPACE)) return false;
  const minutes = last < end ? digitsAt(source, last + 1, end) - OFFSET_BIAS : 0;
  const wall = digitsAt(source, start, point) + 60 * minutes;
  const nanos = digitsAt(source, point + 1, last);
  if (!(wall >= 0 && nanos >= 0)) return false;
  const seconds = wall % SECONDS_PER_DAY;
  output.copy(dayLead((wall - seconds) / SECONDS_PER_DAY));
  output.pair(Math.trunc(seconds / 3600), COLON);
  output.pair(Math.trunc(seconds / 60) % 60, COLON);
  output.pair(seconds % 60, POINT);
  output.copy(source, point + 1, nanos % 1000 === 0 ? last - 3 : last);
  output.copy(zoneEnd(minutes));
  return true;
};

function shortcutFor({ type, schema }: Field, json: (text: string) => string): Shortcut | undefined {
  if (type.kind === 'text') return copyText;
  if (type.kind === 'number') return isQuoted(schema) ? undefined : copyNumber(type.scale);
  if (type.kind === 'date' || type.kind === 'boolean') return cachedByNumber(json);
  return type.kind === 'timestamp_ntz' || type.kind === 'timestamp_tz' ? writeTimestamp : undefined;
}

const NULL = encoded('null');

/** The bytes that it returns are overwritten by its next call. */
export function wireRecordWriter(
  fields: readonly Field[],
): (cells: WireCells, before: string, after: string) => Buffer {
  const output = new Output();
  const writers = fields.map((field) => {
    const json = (text: string): string => jsonOf(field.read(wireValue(text, field.type)));
    return { json, shortcut: shortcutFor(field, json) };
  });
  return ({ bytes, bounds, width }, before, after) => {
    const [source, leads, rowEnd] = [asView(bytes), leadsOf(fields, before).map(encoded), encoded(`}${after}`)];
    output.length = 0;
    for (let row = 0; row < bounds.length; row += 2 * width) {
      for (let i = 0; i < writers.length; i++) {
        const { json, shortcut } = writers[i] as (typeof writers)[number];
        const start = (bounds[row + 2 * i] as number) + 1;
        const end = (bounds[row + 2 * i + 1] as number) - 1;
        output.copy(leads[i] as DataView);
        if (bytes[start - 1] !== QUOTE) output.copy(NULL);
        else if (!shortcut?.(source, start, end, output)) {
          const text = bytes.toString('utf8', start, end);
          output.text(json(text.includes('\\') ? JSON.parse(`"${text}"`) : text));
        }
      }
      output.copy(rowEnd);
    }
    return output.bytes.subarray(0, output.length);
  };
}
