/** Errors of types, casts and arithmetic. */

import { compilationError, type Span, SqlError } from './sql-error.js';

export const valueError = (code: string, sqlState: string, message: string): SqlError =>
  new SqlError({ code, sqlState, message });

export const numberNotRecognized = (text: string): SqlError =>
  valueError('100038', '22018', `Numeric value '${text.trim()}' is not recognized`);

/** Text that spells a number too large for the type. */
export const numericTextOutOfRange = (text: string): SqlError =>
  valueError('100039', '22003', `Numeric value '${text}' is out of range`);

/** The bytes in which Snowflake holds a NUMBER of this precision. */
export function storageBytes(precision: number): number {
  const size = [2, 4, 9, 18].findIndex((digits) => precision <= digits);
  return size < 0 ? 16 : 2 ** size;
}

/** A number too large for the type that it is cast to or computed in. */
export const numberOutOfRange = (value: string, type = { precision: 38, scale: 0 }, nullable = true): SqlError =>
  valueError(
    '100046',
    '22003',
    `Number out of representable range: type FIXED[SB${storageBytes(type.precision)}](${type.precision},${type.scale})` +
      `{${nullable ? 'nullable' : 'not null'}}, value ${value}`,
  );

export const divisionByZero = (): SqlError => valueError('100051', '22012', 'Division by zero');

export const booleanNotRecognized = (text: string): SqlError =>
  valueError('100037', '22018', `Boolean value '${text}' is not recognized`);

export const stringTooLong = (text: string): SqlError =>
  valueError('100078', '22000', `String '${text}' is too long and would be truncated`);

export const binaryTooLong = (hex: string): SqlError =>
  valueError('100078', '22000', `Binary value '${hex}' is too long and would be truncated`);

export const illegalEncoding = (text: string, format: string): SqlError =>
  format === 'HEX'
    ? valueError('100115', '22000', `The following string is not a legal hex-encoded value: '${text}'`)
    : valueError('100114', '22000', `The following string is not a legal base64-encoded value: '${text}'`);

export const invalidUtf8 = (hex: string): SqlError =>
  valueError('100144', '22000', `Invalid UTF8 detected while decoding '${hex}'`);

export const unknownBinaryFormat = (name: string): SqlError =>
  valueError('100113', '22023', `Invalid binary format string '${name}': Must be 'HEX', 'BASE64', or 'UTF-8'`);

export const unparsableNumber = (text: string, format: string): SqlError =>
  valueError('100140', '22007', `Can't parse '${text}' as number with format '${format}'`);

/** What a format model is used for, and on which kind of number. */
export interface FormatUse {
  readonly direction: 'input' | 'output';
  readonly target: 'FIXED' | 'REAL';
}

export const badNumberFormat = ({ direction, target }: FormatUse, format: string, reason: string): SqlError =>
  valueError('100141', '22007', `Bad ${direction} format model '${format}' for ${target}: ${reason}`);

export const invalidIntermediateType = (scale: number, span: Span): SqlError =>
  compilationError('001019', '42601', `Invalid intermediate datatype: NUMBER(${scale + 1},${scale}).`, span);

export const formatNotText = (span: Span): SqlError =>
  compilationError('001007', '22023', 'Format argument needs to be a string', span);

export const invalidCast = (from: string, to: string, conversion: string, span: Span): SqlError =>
  compilationError('001007', '22023', `invalid type [CAST(${from} AS ${to})] for parameter '${conversion}'`, span);

export const invalidTryCast = (from: string, to: string, span: Span): SqlError =>
  compilationError(
    '001065',
    '22023',
    `Function TRY_CAST cannot be used with arguments of types ${from} and ${to}`,
    span,
  );

export const cannotConvert = (from: string, to: string, span: Span): SqlError =>
  compilationError('001038', '22023', `Can not convert parameter of type [${from}] into expected type [${to}]`, span);

export const incompatibleTypes = (first: string, second: string, span: Span): SqlError =>
  compilationError('001039', '42804', `incompatible types: [${first}] and [${second}]`, span);

export const columnTypeMismatch = (expected: string, found: string, column: string | undefined, span: Span): SqlError =>
  compilationError(
    '002023',
    '22000',
    `Expression type does not match column data type, expecting ${expected} but got ${found}` +
      (column === undefined ? '' : ` for column ${column}`),
    span,
  );

export const unknownType = (name: string, span: Span): SqlError =>
  compilationError('002040', '42601', `Unsupported data type '${name}'.`, span);

/** `what` is such as `number precision` or `character length`. */
export const invalidTypeSize = (what: string, size: number, low: number, high: number, span: Span): SqlError =>
  compilationError('001019', '42601', `Invalid ${what}: ${size}. Must be between ${low} and ${high}.`, span);

export const integerLiteralOutOfRange = (digits: string, span: Span): SqlError =>
  compilationError('001003', '42000', `Integer literal is out of representable range: ${digits}`, span);

export const invalidBinaryLiteral = (digits: string, span: Span): SqlError =>
  compilationError('001003', '42000', `Invalid binary literal X'${digits}'; must contain pairs of hex digits.`, span);
