/** Errors of semi-structured, structured and vector values. */

import { notEnoughArguments } from './binding.js';
import { compilationError, compilationErrorAt, runtimeError, type Span, SqlError } from './sql-error.js';

/** Text that is no document. CHECK_JSON and CHECK_XML return the `fault` alone. */
export class DocumentError extends SqlError {
  constructor(
    format: 'JSON' | 'XML',
    readonly fault: string,
  ) {
    const [code, sqlState] = format === 'JSON' ? ['100069', '22P02'] : ['100100', '2200M'];
    super({ code, sqlState, message: `Error parsing ${format}: ${fault}` });
  }
}

/** A fault with its place, which counts bytes from 1 and names the line only past the first. */
export function faultAt(fault: string, text: string, index: number, offset = 1): string {
  const lines = text.slice(0, index).split('\n');
  const line = lines.length > 1 ? `line ${lines.length}, ` : '';
  return `${fault}, ${line}pos ${Buffer.byteLength(lines.at(-1) ?? '') + offset}`;
}

export const variantCastFailed = (json: string, target: string): SqlError =>
  runtimeError('100071', `Failed to cast variant value ${json} to ${target}`);

export const duplicateKey = (key: string): SqlError => runtimeError('100103', `Duplicate field key '${key}'`);

export const jsonNullInArray = (): SqlError =>
  runtimeError('100071', 'Failed to cast variant value from array to string');

export const operandNotAnArray = (side: 'Left' | 'Right'): SqlError =>
  runtimeError('100098', `${side} argument of ARRAY_CAT is not an array`);

export const notAnArray = (detail: string): SqlError => runtimeError('100107', `Not an array: '${detail}'`);

export const invalidIndex = (index: bigint): SqlError =>
  runtimeError('100072', `Invalid extraction path '${index}': expecting a non-negative array index`);

export const invalidPath = (path: string, name: string): SqlError =>
  runtimeError('100073', `Bad compound object's field path name '${path}' in ${name}`);

export const arrayTooLarge = (name: string): SqlError =>
  runtimeError('100082', `Max LOB size (134217728) exceeded by the result of ${name}`);

export const zeroStep = (): SqlError => runtimeError('100412', 'Step parameter of ARRAY_GENERATE_RANGE cannot be 0');

export const keyNotText = (): SqlError =>
  runtimeError('215002', 'Key supplied for ARRAYS_TO_OBJECT does not have string type');

export const unequalArrays = (): SqlError =>
  runtimeError('215001', 'Key array and value array had unequal lengths in ARRAYS_TO_OBJECT');

export const schemaMismatch = (): SqlError => runtimeError('220000', 'Typed object schema mismatch in conversion');

export const notAVector = (): SqlError =>
  runtimeError('100330', 'Array-like value being cast to a vector has incorrect dimension or element type');

export const unpairedArguments = (name: string, count: number, span: Span): SqlError =>
  name === 'MAP_CONSTRUCT'
    ? notEnoughArguments(name, count + 1, count, span)
    : compilationErrorAt(
        '000937',
        '22023',
        `invalid number of arguments for [${name}], expected ${count + 1}, got ${count}`,
        span,
      );

export const invalidKeyType = (name: string, type: string, span: Span): SqlError =>
  compilationError('002270', '22000', `Function ${name} does not support ${type} argument type for keys`, span);

export const structuredArgument = (name: string, type: string, span: Span): SqlError =>
  compilationError('002016', '22000', `Function ${name} does not support ${type} argument type`, span);

export const unknownField = (name: string, field: string, span: Span): SqlError =>
  compilationError(
    '093201',
    '23001',
    `Function ${name}: expected structured object to contain field ${field} but it did not.`,
    span,
  );

export const existingField = (name: string, field: string, span: Span): SqlError =>
  compilationError(
    '093202',
    '23001',
    `Function ${name}: expected structured object to not contain field ${field} but it did.`,
    span,
  );

export const lambdaArity = (name: string, expected: number, got: number, span: Span): SqlError =>
  compilationError(
    '001044',
    '42P13',
    `The lambda of ${name} takes ${expected} argument(s), but ${got} were declared`,
    span,
  );

export const invalidParameterType = (type: string, parameter: string, span: Span): SqlError =>
  compilationError('001007', '22023', `invalid type [${type}] for parameter '${parameter}'`, span);

export const invalidOption = (value: string, option: string, span: Span): SqlError =>
  compilationError('001008', '22023', `invalid value '${value}' for parameter '${option}'`, span);
