/** Turns the definition of a column into its record, and checks the columns that a query gives a table or view. */

import type { Change } from '../../catalog/change.js';
import { type Sequence, type Table, type TableColumn, textProperty } from '../../catalog/objects.js';
import { Compilation } from '../../compiler/binder/compilation.js';
import { bindExpr } from '../../compiler/binder/expressions/expression.js';
import { nameParts } from '../../compiler/binder/names.js';
import { Scope } from '../../compiler/binder/scope.js';
import { tableRelation } from '../../compiler/binder/sources/tables.js';
import { parseCollation } from '../../compiler/values/collation.js';
import { resolveType } from '../../compiler/values/type-names.js';
import type { Typed } from '../../compiler/values/typed.js';
import { invalidIdentifier } from '../../errors/binding.js';
import {
  defaultOnBinary,
  defaultTypeMismatch,
  duplicateColumn,
  invalidColumnList,
  invalidDefault,
  invalidOperation,
  invalidPropertyValue,
  missingColumnSpecification,
} from '../../errors/ddl.js';
import { fail, type Span } from '../../errors/sql-error.js';
import type { Expr, Identifier } from '../../sql/ast/expression.js';
import type { Query, QueryBody } from '../../sql/ast/query.js';
import type { ColumnDefinition, Identity } from '../../sql/ast/table.js';
import { formatName, quoteIfNeeded } from '../../sql/identifiers.js';
import { parseExpression } from '../../sql/parse.js';
import { printExpr } from '../../sql/print.js';
import { type DataType, isNumeric, isTimestamp, textType, VARCHAR } from '../../types/data-type.js';
import type { Run } from '../run.js';

/** The table that columns are being defined for. */
export interface ColumnSite {
  readonly run: Run;
  readonly change: Change;
  readonly table: number;
  /** DEFAULT_DDL_COLLATION, as it applies to the table. */
  readonly collation: string | undefined;
}

export const columnNamed = <C extends { readonly name: string }>(
  columns: readonly C[],
  { name, span }: Identifier,
): C => columns.find((column) => column.name === name) ?? fail(invalidIdentifier(quoteIfNeeded(name), span));

export function checkDistinct(names: readonly string[], span: Span): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) throw duplicateColumn(quoteIfNeeded(name), span);
    seen.add(name);
  }
}

function checkNamed(body: QueryBody): void {
  if (body.kind === 'query') checkNamed(body.body);
  if (body.kind !== 'select') return;
  for (const item of body.items) {
    if (item.kind === 'item' && !item.alias && item.expr.kind !== 'column') throw missingColumnSpecification(item.span);
  }
}

/** Checks that each of a query's columns gets a name of its own, from the column list or else from the query. */
export function checkQueryColumns(
  query: Query,
  produced: readonly { readonly name: string }[],
  declared: readonly ColumnDefinition[],
): void {
  if (!declared.length) checkNamed(query);
  else if (declared.length !== produced.length) throw invalidColumnList(query.span);
  checkDistinct(declared.length ? declared.map(({ name }) => name.name) : produced.map(({ name }) => name), query.span);
}

/** A clustering key changes nothing here, but it must be made of the table's columns. */
export function checkClusteringKey(table: Table, run: Run): void {
  const key = textProperty(table, 'CLUSTER_BY');
  if (key === null) return;
  const root = Scope.root(new Compilation(run.env));
  // A dynamic table need not have been filled, since no row is read.
  const { dynamic: _, ...plain } = table;
  const scope = root.over(tableRelation(plain, undefined, root));
  const list = parseExpression(`[${key.trim().replace(/^linear\s*\((.*)\)$/is, '$1')}\n]`);
  if (list.kind === 'array') for (const item of list.items) bindExpr(item, scope);
}

/** The type under which a query's column is recorded. */
export function storableType(type: DataType): DataType {
  if (type.kind === 'null') return VARCHAR;
  return type.kind === 'text' ? textType(type.length, type.collation) : type;
}

export function collated(type: DataType, collation: string | undefined, run: Run, span: Span): DataType {
  if (collation === undefined) return type;
  if (type.kind !== 'text') throw invalidOperation('COLLATE is only supported for string columns.', span);
  parseCollation(collation, { env: run.env, span });
  return textType(type.length, collation.toLowerCase());
}

/** The sequence of `DEFAULT s.NEXTVAL`, if the default is that. */
export function defaultSequence(expr: Expr, run: Run): Sequence | undefined {
  const parts = expr.kind === 'column' ? nameParts(expr.name, run.env) : [];
  if (parts.length < 2 || parts.at(-1) !== 'NEXTVAL') return undefined;
  return run.resolver.sequence(parts.slice(0, -1)) ?? fail(invalidIdentifier(formatName(parts), expr.span));
}

/** A default may read no table, and outlives the statement's binds. */
export function bindDefault(expr: Expr, run: Run): Typed {
  const scan = () => fail(invalidDefault(printExpr(expr), expr.span));
  return bindExpr(expr, Scope.root(new Compilation({ ...run.env, scan, bind: () => undefined })));
}

/** Snowflake refuses only these pairs at creation; other mismatches fail when a row takes the default. */
function refusesDefault(column: DataType, value: DataType): boolean {
  const temporal = (type: DataType): boolean => type.kind === 'date' || type.kind === 'time' || isTimestamp(type);
  if (value.kind === 'text') return isNumeric(column) || temporal(column);
  if (isNumeric(value)) return ['text', 'boolean', 'variant'].includes(column.kind);
  if (column.kind === 'text') return temporal(value);
  if (isTimestamp(value)) return column.kind === 'date' || column.kind === 'time';
  return false;
}

function identitySequence({ change, table, run }: ColumnSite, id: number, identity: Identity): Sequence {
  if (identity.increment === 0n) throw invalidPropertyValue('SEQUENCE_INCREMENT', '0');
  const start = String(identity.start);
  const ordered = identity.ordered ?? !run.env.parameters.NOORDER_SEQUENCE_AS_DEFAULT;
  return change.create(
    { kind: 'sequence', start, base: start, increment: String(identity.increment), ordered },
    { parent: table, name: String(id), owner: run.resolver.role },
  );
}

function defaultOf(site: ColumnSite, column: TableColumn, definition: ColumnDefinition): Partial<TableColumn> {
  const { identity, default: given, span } = definition;
  const name = quoteIfNeeded(column.name);
  if (identity) {
    if (!isNumeric(column.type)) throw defaultTypeMismatch(name, span);
    return { sequence: identitySequence(site, column.id, identity).id };
  }
  if (!given) return {};
  if (column.type.kind === 'binary') throw defaultOnBinary(span);
  const sequence = defaultSequence(given.node, site.run);
  if (sequence) return { sequence: sequence.id };
  if (refusesDefault(column.type, bindDefault(given.node, site.run).type)) throw defaultTypeMismatch(name, span);
  return { default: given.text };
}

/** `inferred` is the type of the query's column in CREATE TABLE … AS. */
export function defineColumn(
  site: ColumnSite,
  id: number,
  definition: ColumnDefinition,
  inferred?: DataType,
): TableColumn {
  const { name, notNull, comment, span } = definition;
  const declared = definition.type && resolveType(definition.type, site.run.env);
  const base = declared ?? inferred ?? fail(invalidColumnList(span));
  const collation = definition.collation ?? (declared?.kind === 'text' ? site.collation : undefined);
  const column = { id, name: name.name, type: collated(base, collation, site.run, span), nullable: !notNull, comment };
  return { ...column, typeAlias: definition.type?.name, ...defaultOf(site, column, definition) };
}
