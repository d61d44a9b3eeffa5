/** Makes syntax nodes that were never text, and reads names as a program writes them. */

import type { Span } from '../errors/sql-error.js';
import type { Call, Expr, ExprOf, Identifier, Literal, ObjectName, TypeName } from '../sql/ast/expression.js';
import { formatName } from '../sql/identifiers.js';

export const span: Span = { start: 0, end: 0, line: 1, column: 0 };

export const identifier = (name: string): Identifier => ({ name, span });

export const objectName = (parts: readonly string[]): ObjectName => ({ kind: 'name', parts, span });

export const columnNode = (...parts: string[]): ExprOf<'column'> => ({ kind: 'column', name: objectName(parts), span });

export const literalNode = (literal: Literal): Expr => ({ kind: 'literal', literal, span });

export const textNode = (value: string): Expr => literalNode({ type: 'string', value });

export const callNode = (name: string, ...args: Expr[]): Call => ({
  kind: 'call',
  name: objectName([name]),
  args: args.map((value) => ({ value })),
  span,
});

/** Words, and sizes in parentheses, as in `number(10, 2)` or `vector(float, 3)`. */
const TYPE = /^[a-z][\w ]*(\([\w ,]+\))?$/i;

function typeNode(written: string): TypeName {
  if (!TYPE.test(written)) throw new TypeError(`'${written}' is not the name of a SQL type.`);
  return { name: written.toUpperCase(), sizes: [], span };
}

export const castNode = (operand: Expr, type: string, lenient = false): Expr => ({
  kind: 'cast',
  operand,
  type: typeNode(type),
  lenient,
  span,
});

const UNQUOTED = /^[A-Za-z_][\w$]*$/;
const QUOTED = /^"(?:[^"]|"")+"$/;

/** As in SQL, `total` is TOTAL and `"total"` keeps its case. A name that SQL would have to quote is taken as it is. */
export function readName(written: string): string {
  if (UNQUOTED.test(written)) return written.toUpperCase();
  return QUOTED.test(written) ? written.slice(1, -1).replaceAll('""', '"') : written;
}

/** `db.schema.table`, or its parts one by one. */
export type QualifiedName = string | readonly string[];

export function readParts(name: QualifiedName): string[] {
  if (typeof name !== 'string') return name.map(readName);
  const parts = name.split(/\.(?=(?:[^"]*"[^"]*")*[^"]*$)/);
  if (!parts[0] || !parts.at(-1)) throw new TypeError(`'${name}' is not the name of an object.`);
  return parts.map(readName);
}

/** The name as SQL, whatever text it holds. */
export const sqlName = (name: QualifiedName): string => formatName(readParts(name));
