/** Compiles cursors and the steps that read them or a RESULTSET. */

import { eachRow } from '../connection/rows.js';
import { cursorAlreadyOpen, cursorNotOpen, resultSetEmpty } from '../errors/scripting.js';
import { fail, type Span } from '../errors/sql-error.js';
import type { Identifier } from '../sql/ast/expression.js';
import type { StepOf } from '../sql/ast/scripting.js';
import type { TypedValue, Value } from '../types/value.js';
import { asException, asStatement, STATEMENT_ERROR } from './exceptions.js';
import { compileExpr, computeAll } from './expressions.js';
import { type Task, wait } from './host.js';
import { type Action, immediate, type Scope } from './scope.js';
import { assignRow, compileQuery } from './sql-steps.js';
import type { Cursor, ResultSet, Table } from './symbols.js';

const tableOf = ({ table }: ResultSet, name: string): Table => table ?? fail(resultSetEmpty(name));

function readerOf(source: StepOf<'declareCursor'>['source'], scope: Scope): Cursor['read'] {
  if ('statement' in source) return compileQuery(source, scope);
  const resultSet = scope.require('CURSOR', source, 'resultSet');
  return () => wait(tableOf(resultSet, source.name));
}

export function compileCursor({ name, source }: StepOf<'declareCursor'>, scope: Scope): Action {
  const cursor = scope.declare<Cursor>(name, { kind: 'cursor', read: readerOf(source, scope) });
  return immediate(() => Object.assign(cursor, { open: undefined, closedByLoop: false }));
}

function* open(cursor: Cursor, name: string, using: readonly TypedValue[]): Task<NonNullable<Cursor['open']>> {
  if (cursor.open) throw cursorAlreadyOpen(name);
  const table = yield* cursor.read(using);
  cursor.open = { table, remaining: eachRow(table.rows) };
  return cursor.open;
}

export function compileOpen({ cursor: name, using, span }: StepOf<'open'>, scope: Scope): Action {
  const cursor = scope.require('OPEN', name, 'cursor');
  const values = using.map((expr) => compileExpr(expr, scope));
  return function* () {
    yield* asStatement(open(cursor, name.name, yield* computeAll(values)), span, scope);
    return undefined;
  };
}

export function compileFetch({ cursor: name, into, span }: StepOf<'fetch'>, scope: Scope): Action {
  const cursor = scope.require('FETCH', name, 'cursor');
  const targets = into.map((target) => scope.require('FETCH', target, 'variable'));
  return function* () {
    // As on Snowflake, no handler catches this.
    const { table, remaining } = cursor.open ?? fail(cursorNotOpen(name.name));
    yield* assignRow(targets, table, remaining.next().value ?? undefined, span, scope);
    return undefined;
  };
}

export function compileClose({ cursor: name, span }: StepOf<'close'>, scope: Scope): Action {
  const cursor = scope.require('CLOSE', name, 'cursor');
  return immediate(() => {
    if (!cursor.open && !cursor.closedByLoop) throw asException(cursorNotOpen(name.name), STATEMENT_ERROR, span, scope);
    Object.assign(cursor, { open: undefined, closedByLoop: false });
  });
}

export interface RowSource {
  readonly table: Table;
  readonly remaining: Iterator<Value[], void>;
  close(): void;
}

/** The rows that a FOR loop goes through. It opens a cursor that is not open yet. */
export function compileRowSource(name: Identifier, span: Span, scope: Scope): () => Task<RowSource> {
  const source = scope.require('FOR', name, 'cursor', 'resultSet');
  function* start(): Task<RowSource> {
    if (source.kind === 'cursor') {
      const close = () => Object.assign(source, { open: undefined, closedByLoop: true });
      return { ...(source.open ?? (yield* open(source, name.name, []))), close };
    }
    const table = tableOf(source, name.name);
    return { table, remaining: eachRow(table.rows), close: () => {} };
  }
  return () => asStatement(start(), span, scope);
}

export function compileReturnTable({ name, span }: StepOf<'returnTable'>, scope: Scope): Action {
  const source = scope.require('RETURN TABLE', name, 'cursor', 'resultSet');
  return () => {
    const table = source.kind === 'cursor' ? source.open?.table : source.table;
    if (table) return wait({ kind: 'return', returned: { table } });
    const missing = source.kind === 'cursor' ? cursorNotOpen : resultSetEmpty;
    throw asException(missing(name.name), STATEMENT_ERROR, span, scope);
  };
}
