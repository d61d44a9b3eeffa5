/** Writes what a statement answered as lines of a test file, and compares them with the lines expected. */

import type { Connection, Result } from '../connection/connection.js';
import { givesStatus } from '../connection/connection.js';
import { eachRow } from '../connection/rows.js';
import { at, SqlError } from '../errors/sql-error.js';
import { type DataType, DEFAULT_TEXT_LENGTH, MAX_TEXT_LENGTH, typeName } from '../types/data-type.js';
import { formatValue } from '../types/format.js';
import type { Value } from '../types/value.js';

export interface Answer {
  /** What the statement answered, written as briefly as the expectation was. */
  readonly lines: readonly string[];
  readonly matches: boolean;
}

const EXACT_FORMATS = {
  JSON_INDENT: 0,
  TIME_OUTPUT_FORMAT: 'HH24:MI:SS.FF9',
  TIMESTAMP_NTZ_OUTPUT_FORMAT: 'YYYY-MM-DD HH24:MI:SS.FF9',
  TIMESTAMP_LTZ_OUTPUT_FORMAT: 'YYYY-MM-DD HH24:MI:SS.FF9 TZHTZM',
  TIMESTAMP_TZ_OUTPUT_FORMAT: 'YYYY-MM-DD HH24:MI:SS.FF9 TZHTZM',
};

const shortName = (type: DataType): string =>
  type.kind === 'text' && [DEFAULT_TEXT_LENGTH, MAX_TEXT_LENGTH].includes(type.length) ? 'VARCHAR' : typeName(type);

/** Keeps text on one line that cannot be mistaken for input or for NULL, or lose its outer spaces. */
function cell(text: string): string {
  const line = text.replaceAll('\n', '\\n').replaceAll('\r', '\\r').replaceAll('\0', '\\0');
  return /^$|^[\s>#@]|\s$|^NULL$/.test(line) ? `'${line}'` : line;
}

/** A header may leave out the types, and a count of changed rows may be left out altogether. */
function success({ statementType, columns, rows, parameters, changes }: Result, expected: readonly string[]): Answer {
  if (givesStatus(statementType)) return { lines: [], matches: expected.length === 0 };
  const formats = { ...parameters, ...EXACT_FORMATS };
  const show = (value: Value, index: number): string => {
    if (value === null) return 'NULL';
    const { type } = at(columns, index);
    const text = formatValue(value, type, formats);
    return cell(type.kind.startsWith('time') ? text.replace(/\.?0*( [+-]\d{4}| Z|)$/, '$1') : text);
  };
  const body = Array.from(eachRow(rows), (row) => row.map(show).join(' | '));
  const names = columns.map(({ name }) => cell(name)).join(' | ');
  const header =
    expected[0] === names ? names : columns.map(({ name, type }) => `${cell(name)} ${shortName(type)}`).join(' | ');
  const lines = [header, ...body];
  return { lines, matches: expected.length ? expected.join('\n') === lines.join('\n') : changes !== undefined };
}

/** An error may be expected whole, by its code, or by a part of its message. */
function failure({ code, sqlState, span, message }: SqlError, [expected = '', more]: readonly string[]): Answer {
  const place = span ? ` at ${span.line}:${span.column}` : '';
  const detail = cell(message.replace(/^SQL compilation error:( error line \d+ at position \d+)?\s/, ''));
  const line = `error ${code} (${sqlState})${place}: ${detail}`;
  const [isShort, expectedCode = code, part = ''] = /^error(?: (-?\d+))?(?:: (.+))?$/.exec(expected) ?? [];
  const matches = more === undefined && (isShort ? expectedCode === code && detail.includes(part) : expected === line);
  return { lines: [matches ? expected : line], matches };
}

export async function answerTo(
  statement: string,
  expected: readonly string[],
  connection: Connection,
): Promise<Answer> {
  try {
    return success(await connection.execute(statement), expected);
  } catch (error) {
    if (error instanceof SqlError) return failure(error, expected);
    throw error;
  }
}
