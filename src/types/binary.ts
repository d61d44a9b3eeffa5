/** BINARY values as text, in the three formats that Snowflake reads and writes. */

import { isUtf8 } from 'node:buffer';

export type BinaryFormat = 'HEX' | 'BASE64' | 'UTF-8';

const FORMATS: Readonly<Record<string, BinaryFormat>> = {
  HEX: 'HEX',
  BASE64: 'BASE64',
  'UTF-8': 'UTF-8',
  UTF8: 'UTF-8',
};

/** The format that a name stands for, in any letter case. */
export const binaryFormat = (name: string): BinaryFormat | undefined => FORMATS[name.toUpperCase()];

/** The same memory, as a Buffer. */
export const asBuffer = (bytes: ArrayBufferView): Buffer =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

export const encodeHex = (bytes: Uint8Array): string => asBuffer(bytes).toString('hex').toUpperCase();

/** The bytes as text, or undefined if the format is UTF-8 and they are not. */
export function encodeBinary(bytes: Uint8Array, format: BinaryFormat): string | undefined {
  if (format === 'HEX') return encodeHex(bytes);
  const buffer = asBuffer(bytes);
  if (format === 'BASE64') return buffer.toString('base64');
  return isUtf8(buffer) ? buffer.toString('utf8') : undefined;
}

const HEX = /^[\da-f]*$/i;
const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

/** The bytes that the text spells, or undefined if it is not valid in the format. */
export function decodeBinary(text: string, format: BinaryFormat): Uint8Array | undefined {
  if (format === 'UTF-8') return Buffer.from(text, 'utf8');
  if (format === 'HEX') return text.length % 2 === 0 && HEX.test(text) ? Buffer.from(text, 'hex') : undefined;
  const digits = text.replaceAll(/[\r\n]/g, '');
  return digits.length % 4 === 0 && BASE64.test(digits) ? Buffer.from(digits, 'base64') : undefined;
}

export const asView = (bytes: ArrayBufferView): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** A native copy costs more to set up than a short loop takes. The last word overlaps the one before it. */
export function copyBytes(source: DataView, from: number, target: DataView, to: number, size: number): void {
  if (size < 4) for (let i = 0; i < size; i++) target.setUint8(to + i, source.getUint8(from + i));
  else if (size > 128) asBuffer(target).set(new Uint8Array(source.buffer, source.byteOffset + from, size), to);
  else {
    const last = size - 4;
    for (let i = 0; i < last; i += 4) target.setInt32(to + i, source.getInt32(from + i, true), true);
    target.setInt32(to + last, source.getInt32(from + last, true), true);
  }
}
