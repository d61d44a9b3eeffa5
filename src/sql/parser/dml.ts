/** INSERT, UPDATE, DELETE, MERGE and TRUNCATE. */

import type {
  Assignment,
  Delete,
  Insert,
  InsertTarget,
  Merge,
  MergeAction,
  MergeClause,
  MultiInsert,
  Truncate,
  Update,
} from '../ast/dml.js';
import type { Expr, Identifier } from '../ast/expression.js';
import type { Token } from '../lexer.js';
import { expression } from './expression.js';
import { tableExpr, tableName, tableReference } from './from.js';
import { ifExists, objectName } from './names.js';
import { identifier, isName, type Parser } from './parser.js';
import { query, queryOf, values } from './query.js';

function valueOrDefault(p: Parser): Expr {
  const isKeyword = p.is('DEFAULT') && p.peek().key !== '.';
  return isKeyword ? { kind: 'default', span: p.span(p.advance()) } : expression(p);
}

function qualifiedColumn(p: Parser): Pick<Assignment, 'qualifier' | 'column'> {
  const qualifier: string[] = [];
  let column = identifier(p);
  while (p.accept('.')) {
    qualifier.push(column.name);
    column = identifier(p);
  }
  return { qualifier, column };
}

/** A parenthesis here may also open the source query. */
const insertColumns = (p: Parser): Identifier[] =>
  p.is('(') && isName(p.peek()) ? p.tuple(() => qualifiedColumn(p).column) : [];

export function insert(p: Parser): Insert | MultiInsert {
  const start = p.advance();
  const overwrite = p.accept('OVERWRITE');
  const mode = p.choose({ ALL: 'all', FIRST: 'first' });
  if (mode) return multiInsert(p, overwrite, mode, start);
  p.expect('INTO');
  const table = tableName(p);
  if (overwrite && ['DELETING', 'USING', 'AS'].includes(p.token.key)) p.refuse('INSERT OVERWRITE … DELETING WHERE');
  const columns = insertColumns(p);
  const source = p.is('VALUES') ? queryOf(values(p, valueOrDefault)) : query(p);
  return { kind: 'insert', overwrite, table, columns, source, span: p.span(start) };
}

function multiInsert(p: Parser, overwrite: boolean, mode: MultiInsert['mode'], start: Token): MultiInsert {
  const isConditional = mode === 'first' || p.is('WHEN');
  const branches: MultiInsert['branches'][number][] = [];
  do {
    if (isConditional) p.expect('WHEN');
    const when = isConditional ? expression(p) : undefined;
    if (isConditional) p.expect('THEN');
    branches.push({ when, targets: insertTargets(p) });
  } while (isConditional && p.is('WHEN'));
  const otherwise = isConditional && p.accept('ELSE') ? insertTargets(p) : [];
  return { kind: 'multiInsert', overwrite, mode, branches, otherwise, source: query(p), span: p.span(start) };
}

function insertTargets(p: Parser): InsertTarget[] {
  const targets: InsertTarget[] = [];
  do {
    const start = p.token;
    p.expect('INTO');
    const table = objectName(p);
    const columns = insertColumns(p);
    targets.push({ table, columns, values: p.after('VALUES', () => p.tuple(valueOrDefault)), span: p.span(start) });
  } while (p.is('INTO'));
  return targets;
}

function assignment(p: Parser): Assignment {
  const start = p.token;
  const target = qualifiedColumn(p);
  p.expect('=');
  return { ...target, value: valueOrDefault(p), span: p.span(start) };
}

function assignments(p: Parser): Assignment[] {
  p.expect('SET');
  return p.list(assignment);
}

export function update(p: Parser): Update {
  const start = p.advance();
  return {
    kind: 'update',
    table: tableReference(p),
    assignments: assignments(p),
    from: p.accept('FROM') ? p.list(tableExpr) : [],
    where: p.after('WHERE', expression),
    span: p.span(start),
  };
}

export function deleteRows(p: Parser): Delete {
  const start = p.advance();
  p.expect('FROM');
  return {
    kind: 'delete',
    table: tableReference(p),
    using: p.accept('USING') ? p.list(tableExpr) : [],
    where: p.after('WHERE', expression),
    span: p.span(start),
  };
}

export function merge(p: Parser): Merge {
  const start = p.advance();
  p.expect('INTO');
  const table = tableReference(p);
  p.expect('USING');
  const source = tableExpr(p);
  p.expect('ON');
  const on = expression(p);
  const clauses = [mergeClause(p)];
  while (p.is('WHEN')) clauses.push(mergeClause(p));
  return { kind: 'merge', table, source, on, clauses, span: p.span(start) };
}

function mergeClause(p: Parser): MergeClause {
  const start = p.token;
  p.expect('WHEN');
  const matched = !p.accept('NOT');
  p.expect('MATCHED');
  const condition = p.after('AND', expression);
  p.expect('THEN');
  return { matched, condition, action: matched ? matchedAction(p) : unmatchedAction(p), span: p.span(start) };
}

function matchedAction(p: Parser): MergeAction {
  if (p.expectAny('UPDATE', 'DELETE') === 'DELETE') return { kind: 'delete' };
  return p.accept('ALL', 'BY', 'NAME') ? { kind: 'updateByName' } : { kind: 'update', assignments: assignments(p) };
}

function unmatchedAction(p: Parser): MergeAction {
  p.expect('INSERT');
  if (p.accept('ALL', 'BY', 'NAME')) return { kind: 'insertByName' };
  const columns = insertColumns(p);
  p.expect('VALUES');
  return { kind: 'insert', columns, values: p.tuple(valueOrDefault) };
}

export function truncate(p: Parser): Truncate {
  const start = p.advance();
  if (p.is('MATERIALIZED', 'VIEW')) p.refuse('TRUNCATE MATERIALIZED VIEW');
  p.accept('TABLE');
  return { kind: 'truncate', ifExists: ifExists(p), table: objectName(p), span: p.span(start) };
}
