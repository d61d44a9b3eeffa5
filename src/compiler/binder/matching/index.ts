/**
 * Binds MATCH_RECOGNIZE. SQL marks the symbols that each row may take, JavaScript matches each partition's marks, and
 * SQL joins the matches back to the rows and computes the measures as windows.
 */

import { quote, type Sql, sql, stored } from '../../../engine/sql.js';
import { invalidIdentifier, misplaced, noColumnsSelected } from '../../../errors/binding.js';
import type { Expr } from '../../../sql/ast/expression.js';
import type { MatchRecognize } from '../../../sql/ast/row-pattern.js';
import { quoteIfNeeded } from '../../../sql/identifiers.js';
import { printExpr } from '../../../sql/print.js';
import { BOOLEAN, type DataType, numberType, VARCHAR } from '../../../types/data-type.js';
import { computed, typed } from '../../values/typed.js';
import { derivedRelation, type NamedValue, project } from '../bound.js';
import { bindCondition, bindExpr } from '../expressions/expression.js';
import { selectFrom } from '../layers.js';
import { nameParts } from '../names.js';
import { Windows } from '../queries/windows.js';
import { type Column, columnValue, type Relation, visibleColumns } from '../relation.js';
import type { Scope } from '../scope.js';
import { ADDED, callOf, plainDefinition, plainMeasure, windowOver } from './expressions.js';
import { findMatches } from './matcher.js';
import { compilePattern, type Program } from './program.js';

const COUNTER = numberType(18);

/** The source's rows, each with its partition's number, its place in that, and its marks. */
function markRows(
  clause: MatchRecognize,
  source: Relation,
  { symbols }: Program,
  ids: readonly [Sql, Sql, Sql],
  outer: Scope,
): Sql {
  const { partitionBy, orderBy, definitions, span } = clause;
  const windows = new Windows(outer.compilation);
  const scope = outer.over(source).with({ windows });
  const keys = partitionBy.map((expr) => ({ expr, descending: false, span }));
  const partition = bindExpr(callOf('DENSE_RANK', [], span, windowOver([], keys, span)), scope);
  const place = bindExpr(callOf('ROW_NUMBER', [], span, windowOver(partitionBy, orderBy, span)), scope);
  const marks = symbols.map((symbol) => {
    const defined = definitions.find(({ name }) => name.name === symbol);
    if (!defined) return sql`'1'`;
    return sql`CASE WHEN ${bindCondition(plainDefinition(defined.expr, clause, scope), scope)} THEN '1' ELSE '0' END`;
  });
  const list = sql`*, ${partition} AS ${ids[0]}, ${place} AS ${ids[1]}, concat(${marks.length ? marks : sql`'0'`}) AS ${ids[2]}`;
  return selectFrom(list, windows.layers.over(source));
}

/** A row for each row of each match, with the columns that `ADDED` names, and the test of whether it is output. */
function matchRows(
  clause: MatchRecognize,
  source: Relation,
  program: Program,
  scope: Scope,
): Relation & { shown: Sql } {
  const { compilation } = scope;
  const column = (): Sql => compilation.column();
  const [partition, place, marks, group, found] = [column(), column(), column(), column(), column()];
  const marked = compilation.alias();
  const match = (flags: string): string => JSON.stringify(findMatches(program, flags, clause));
  const matches = computed(scope.site(clause.span), [columnValue(marks, VARCHAR)], VARCHAR, match);
  const partitions = sql`SELECT ${partition} AS ${group}, string_agg(${marks}, '' ORDER BY ${place}) AS ${marks} FROM ${marked} GROUP BY 1`;
  const rows = sql`SELECT ${group}, unnest(CAST(${matches} AS BIGINT[][])) AS ${found} FROM (${partitions})`;
  const definition = markRows(clause, source, program, [partition, place, marks], scope);
  const added = (name: string, value: Sql, type: DataType): Column => ({
    name,
    qualifier: [],
    hidden: true,
    value: typed(stored(value, type), type),
  });
  return {
    from: sql`(WITH ${marked} AS MATERIALIZED (${definition}) SELECT * FROM ${marked} JOIN (${rows}) ON ${partition} = ${group} AND ${place} = ${found}[1] ORDER BY ${partition}, ${found})`,
    columns: [
      ...source.columns,
      added(ADDED.partition, partition, COUNTER),
      added(ADDED.match, sql`nullif(${found}[2], 0)`, COUNTER),
      added(ADDED.step, sql`nullif(${found}[3], 0)`, COUNTER),
      added(ADDED.symbol, sql`[${program.symbols.map(quote)}][${found}[4]]`, VARCHAR),
    ],
    shown: sql`(${found}[5] = 1)`,
  };
}

function checkClause({ definitions, skip, output, span }: MatchRecognize, { symbols, instructions }: Program): void {
  const named = [...definitions.map(({ name }) => name), ...('symbol' in skip ? [{ name: skip.symbol, span }] : [])];
  const unknown = named.find(({ name }) => !symbols.includes(name));
  if (unknown) throw invalidIdentifier(quoteIfNeeded(unknown.name), unknown.span);
  if (output === 'everything' && instructions.some((step) => step.op === 'row' && step.excluded)) {
    throw misplaced('An exclusion beside WITH UNMATCHED ROWS', span);
  }
}

export function bindMatchRecognize(clause: MatchRecognize, source: Relation, outer: Scope): Relation {
  const { compilation, env } = outer;
  const program = compilePattern(clause.pattern, clause.span);
  checkClause(clause, program);
  const rows = matchRows(clause, source, program, outer);
  const windows = new Windows(compilation);
  const scope = outer.over(rows).with({ windows });
  const key = (expr: Expr): NamedValue => ({
    name: (expr.kind === 'column' && nameParts(expr.name, env).at(-1)) || printExpr(expr),
    value: bindExpr(expr, scope),
  });
  const items = [
    ...(clause.output === 'summary' ? clause.partitionBy.map(key) : visibleColumns(source.columns)),
    ...clause.measures.map(({ name, expr }) => ({
      name: name.name,
      value: bindExpr(plainMeasure(expr, clause, program.symbols, scope), scope),
    })),
  ];
  if (items.length === 0) throw noColumnsSelected(clause.span);
  return derivedRelation(
    project(items, windows.layers.over(rows, typed(rows.shown, BOOLEAN)), compilation),
    compilation,
  );
}
