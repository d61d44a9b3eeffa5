/** Turns a program's rows into a query: by handing them over where the connection can, or else as JSON text. */

import type { Result } from '../../connection/connection.js';
import type { Expr } from '../../sql/ast/expression.js';
import { printExpr } from '../../sql/print.js';
import { BOOLEAN, type DataType, FLOAT, INTEGER, TIMESTAMP_NTZ, VARCHAR } from '../../types/data-type.js';
import type { Value } from '../../types/value.js';
import { callNode, castNode, columnNode, span } from '../syntax.js';
import { epochNanoseconds, type Input, literal, numberNode, offsetOf, toJson, valueText } from './literals.js';

export type InputRows = readonly (readonly Input[])[];

type Table = Pick<Result, 'columns' | 'rows'>;

const isDocumentType = (type: string): boolean => /^(VARIANT|OBJECT|ARRAY|MAP|VECTOR)\b/i.test(type);

/** A document is parsed, where a cast would make it a string. */
export function converted(text: Expr, type: string): string {
  if (type === 'VARCHAR') return printExpr(text);
  return printExpr(castNode(isDocumentType(type) ? callNode('PARSE_JSON', text) : text, type));
}

const cellText = (value: NonNullable<Input>, isDocument: boolean): string =>
  isDocument ? toJson(value) : valueText(value);

/** A type that carries some values with no detour through text, and casts to the column's type just as their text would. */
interface Carrier {
  readonly columnType: RegExp;
  readonly type: DataType;
  read(value: NonNullable<Input>): Value | undefined;
}

const CARRIERS: readonly Carrier[] = [
  // Sixteen digits hold every safe integer, and a double is far cheaper to hand over than a bigint.
  {
    columnType: /^NUMBER(?:\((?:1[6-9]|[23]\d), ?0\))?$/i,
    type: FLOAT,
    read: (value) => (Number.isSafeInteger(value) ? (value as number) : undefined),
  },
  {
    columnType: /^NUMBER\b/i,
    type: INTEGER,
    read: (value) => (Number.isSafeInteger(value) ? BigInt(value as number) : undefined),
  },
  { columnType: /^FLOAT$/i, type: FLOAT, read: (value) => (typeof value === 'number' ? value : undefined) },
  { columnType: /^BOOLEAN$/i, type: BOOLEAN, read: (value) => (typeof value === 'boolean' ? value : undefined) },
  {
    columnType: /^TIMESTAMP_NTZ\b/i,
    type: TIMESTAMP_NTZ,
    read: (value) =>
      value instanceof Date && offsetOf(value) === 0 ? { nanos: epochNanoseconds(value), offset: 0 } : undefined,
  },
];

function readColumn(column: readonly Input[], read: Carrier['read']): Value[] | undefined {
  const values = new Array<Value>(column.length);
  for (let row = 0; row < column.length; row++) {
    const given = column[row];
    const value = given === null || given === undefined ? null : read(given);
    if (value === undefined) return undefined;
    values[row] = value;
  }
  return values;
}

export function carry(column: readonly Input[], columnType: string): { type: DataType; values: Value[] } {
  const carrier = CARRIERS.find((candidate) => candidate.columnType.test(columnType));
  const values = carrier && readColumn(column, carrier.read);
  if (carrier && values) return { type: carrier.type, values };
  const isDocument = isDocumentType(columnType);
  return { type: VARCHAR, values: readColumn(column, (value) => cellText(value, isDocument)) ?? [] };
}

export function checkWidths(rows: InputRows, width: number): void {
  const odd = rows.findIndex((row) => row.length !== width);
  if (odd >= 0) throw new RangeError(`Row ${odd + 1} has ${rows[odd]?.length} values for ${width} columns.`);
}

/** The rows as a table for a connection that takes them, with the query that reads it as its `position`th. */
export function pipedRows(
  rows: InputRows,
  types: readonly string[],
  position: number,
): { query: string; table: Table } {
  const columns = types.map((type, i) =>
    carry(
      rows.map((row) => row[i]),
      type,
    ),
  );
  const batch = { length: rows.length, column: (index: number) => columns[index]?.values ?? [] };
  return {
    query: `SELECT ${types.map((type, i) => converted(columnNode(`C${i}`), type)).join(', ')} FROM $${position}`,
    table: {
      columns: columns.map(({ type }, i) => ({ name: `C${i}`, type, nullable: true })),
      rows: { count: rows.length, width: types.length, batches: rows.length > 0 ? [batch] : [] },
    },
  };
}

function textRows(rows: InputRows, types: readonly string[]): (string | null)[][] {
  const documents = types.map(isDocumentType);
  const cell = (value: Input, i: number): string | null =>
    value === null || value === undefined ? null : cellText(value, documents[i] ?? false);
  return rows.map((row) => Array.from(row, cell));
}

/** Each row as a JSON array of texts. */
export const jsonRows = (rows: InputRows, types: readonly string[]): string[] =>
  textRows(rows, types).map((row) => JSON.stringify(row));

/** The query that reads an array of such rows from `json`, which is a literal or a placeholder. */
export function jsonRowsQuery(json: string, types: readonly string[]): string {
  const cell = (i: number): Expr =>
    castNode({ kind: 'path', operand: columnNode('VALUE'), key: numberNode(String(i)), span }, 'VARCHAR');
  const items = types.map((type, i) => converted(cell(i), type)).join(', ');
  return `SELECT ${items} FROM TABLE(FLATTEN(PARSE_JSON(${json})))`;
}

/** The rows as a VALUES clause of texts, cast to their types. */
export function valuesQuery(rows: InputRows, types: readonly string[]): string {
  const written = textRows(rows, types).map((row) => `(${row.map((text) => printExpr(literal(text))).join(', ')})`);
  const items = types.map((type, i) => converted(castNode(columnNode(`COLUMN${i + 1}`), 'VARCHAR'), type));
  return `SELECT ${items.join(', ')} FROM VALUES ${written.join(', ')}`;
}

function typeOfValue(value: NonNullable<Input>): string {
  if (typeof value === 'string') return 'VARCHAR';
  if (typeof value === 'boolean') return 'BOOLEAN';
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) return 'NUMBER';
  if (typeof value === 'number') return 'FLOAT';
  if (value instanceof Date) return offsetOf(value) ? 'TIMESTAMP_TZ' : 'TIMESTAMP_NTZ';
  if (value instanceof Uint8Array) return 'BINARY';
  return Array.isArray(value) ? 'ARRAY' : 'OBJECT';
}

/** The one type that holds all of a column's values. Values of unlike kinds make a VARIANT. */
export function inferType(rows: InputRows, index: number): string {
  const seen = new Set<string>();
  let hasBigint = false;
  for (const { [index]: value } of rows) {
    if (value !== null && value !== undefined) seen.add(typeOfValue(value));
    hasBigint ||= typeof value === 'bigint';
  }
  if (seen.has('FLOAT') && !hasBigint) seen.delete('NUMBER');
  if (seen.has('TIMESTAMP_TZ')) seen.delete('TIMESTAMP_NTZ');
  const [only = 'VARCHAR'] = seen;
  return seen.size > 1 ? 'VARIANT' : only;
}
