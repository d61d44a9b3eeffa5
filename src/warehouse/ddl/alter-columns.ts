/** Changes to the columns of a table that may hold rows. Each returns the table as it leaves it. */

import type { Change } from '../../catalog/change.js';
import type { Table, TableColumn } from '../../catalog/objects.js';
import { alterStorage, columnDefinition, columnName, tableName } from '../../catalog/physical.js';
import { assign } from '../../compiler/values/cast.js';
import { resolveType } from '../../compiler/values/type-names.js';
import { isConstant, type Typed } from '../../compiler/values/typed.js';
import { raise, type Sql, sql, storageSql } from '../../engine/sql.js';
import { columnTypeMismatch } from '../../errors/conversion.js';
import {
  backfilledDefault,
  cannotChangeType,
  columnExists,
  columnHasNulls,
  columnInKey,
  defaultNotConstant,
  invalidDefault,
  notNullNeedsDefault,
  onlyColumn,
} from '../../errors/ddl.js';
import { type SqlError, unreachable, unsupported } from '../../errors/sql-error.js';
import type { Sourced } from '../../sql/ast/ddl.js';
import type { Expr } from '../../sql/ast/expression.js';
import type { ColumnChange, ColumnDefinition } from '../../sql/ast/table.js';
import { quoteIfNeeded } from '../../sql/identifiers.js';
import { printExpr } from '../../sql/print.js';
import { type DataType, isNumeric, sameType, type TextType, typeName } from '../../types/data-type.js';
import { Protection, policiesAfterDrop } from '../policies/attach.js';
import type { Run } from '../run.js';
import { bindDefault, type ColumnSite, collated, defaultSequence, defineColumn } from './columns.js';
import { dropConstraint } from './constraints.js';
import { declareTags } from './tags.js';

export const columnSite = (change: Change, run: Run, table: Table): ColumnSite => ({
  run,
  change,
  table: table.id,
  collation: run.catalog.inherited(table, 'DEFAULT_DDL_COLLATION')?.toString(),
});

/** A statement that fails the commit if any row meets the condition. */
const refuseRows = (table: Table, condition: Sql, error: SqlError): Sql =>
  sql`SELECT ${raise(error)} FROM ${tableName(table)} WHERE ${condition} LIMIT 1`;

export const replaceColumn = (change: Change, table: Table, column: TableColumn): Table =>
  change.alter(table, { columns: table.columns.map((other) => (other.id === column.id ? column : other)) });

const isLiteral = (expr: Expr): boolean =>
  expr.kind === 'literal' || (expr.kind === 'unary' && expr.operator !== 'NOT' && expr.operand.kind === 'literal');

/** The value that existing rows take. Here Snowflake allows only a literal of the column's own family. */
function backfill(run: Run, column: TableColumn, { node }: Sourced<Expr>): Typed | undefined {
  if (!isLiteral(node)) throw invalidDefault(printExpr(node), node.span);
  const value = bindDefault(node, run);
  if (value.type.kind === 'null') return undefined;
  // DuckDB has no plain literal for such text, and fills a new column from nothing else in one step.
  if (String(value.constant).includes('\0')) throw unsupported('NUL in the default of an added column', node.span);
  if (value.type.kind !== column.type.kind && !(isNumeric(value.type) && isNumeric(column.type))) {
    throw columnTypeMismatch(typeName(column.type), typeName(value.type), quoteIfNeeded(column.name), node.span);
  }
  return assign(value, column.type, { env: run.env, span: node.span });
}

export function addColumn(site: ColumnSite, table: Table, definition: ColumnDefinition): Table {
  const { run, change } = site;
  const name = quoteIfNeeded(definition.name.name);
  if (table.columns.some((column) => column.name === definition.name.name)) throw columnExists(name, definition.span);
  const id = table.lastColumnId + 1;
  const given = definition.default && !defaultSequence(definition.default.node, run) ? definition.default : undefined;
  const plain = defineColumn(site, id, given ? { ...definition, default: undefined } : definition);
  const value = given && backfill(run, plain, given);
  const column = { ...plain, default: given?.text, backfilled: value !== undefined };
  if (column.sequence) change.run(refuseRows(table, sql`true`, defaultNotConstant(name, table.name)));
  else if (!column.nullable && !value) change.run(refuseRows(table, sql`true`, notNullNeedsDefault(name, table.name)));
  // A default that does not fit the column is an error only when some row takes it.
  if (value && !isConstant(value)) change.run(sql`SELECT ${value} FROM ${tableName(table)} LIMIT 1`);
  if (value && isConstant(value)) {
    change.run(...alterStorage(table, sql`ADD COLUMN ${columnDefinition(column)} DEFAULT ${value}`));
    change.run(...alterStorage(table, sql`ALTER COLUMN ${columnName(column)} DROP DEFAULT`));
  } else {
    change.run(...alterStorage(table, sql`ADD COLUMN ${columnDefinition(column)}`));
  }
  const widened = change.alter(table, { columns: [...table.columns, column], lastColumnId: id });
  declareTags(change, run, widened, { columns: [definition] });
  return new Protection(change, run, widened).declare({ columns: [definition] });
}

function dropIdentity(change: Change, table: Table, { sequence }: TableColumn): void {
  const identity = change.catalog.get(sequence, 'sequence');
  if (identity?.parent === table.id) change.purge(identity);
}

export function dropColumn(change: Change, table: Table, column: TableColumn): Table {
  if (table.columns.length === 1) throw onlyColumn();
  for (const key of table.constraints.filter(({ columns }) => columns.includes(column.id))) {
    if (key.columns.length > 1)
      throw columnInKey(quoteIfNeeded(column.name), `a multi-column ${key.type.toLowerCase()}`);
    dropConstraint(change, table, key, true);
  }
  dropIdentity(change, table, column);
  change.run(...alterStorage(table, sql`DROP COLUMN ${columnName(column)}`));
  return change.alter(table, {
    columns: table.columns.filter(({ id }) => id !== column.id),
    policies: policiesAfterDrop(table, column.name),
    tags: table.tags?.filter((use) => use.column !== column.name),
  });
}

/** A column may only become longer text, or a number of another precision that still holds its values. */
function retype(change: Change, table: Table, column: TableColumn, type: DataType): TableColumn {
  const from = column.type;
  if (sameType(from, type)) return column;
  const refusal = (reason?: string): SqlError =>
    cannotChangeType(quoteIfNeeded(column.name), typeName(from), typeName(type), reason);
  if (from.kind === 'text' && type.kind === 'text') {
    if (from.collation !== type.collation) throw refusal('they have incompatible collations');
    if (type.length < from.length) throw refusal('reducing the byte-length of a varchar is not supported');
  } else if (from.kind === 'number' && type.kind === 'number') {
    if (from.scale !== type.scale) throw refusal('changing the scale of a number is not supported');
    if (type.precision < from.precision) {
      const lost = sql`${columnName(column)} IS NOT NULL AND TRY_CAST(${columnName(column)} AS ${storageSql(type)}) IS NULL`;
      change.run(
        refuseRows(table, lost, refusal('some existing values cannot be represented using the new precision')),
      );
    }
    change.run(...alterStorage(table, sql`ALTER COLUMN ${columnName(column)} TYPE ${storageSql(type)}`));
  } else {
    throw refusal();
  }
  return { ...column, type };
}

function setNullable(change: Change, table: Table, column: TableColumn, nullable: boolean): TableColumn {
  if (column.nullable && !nullable) {
    change.run(refuseRows(table, sql`${columnName(column)} IS NULL`, columnHasNulls(quoteIfNeeded(column.name))));
  }
  return { ...column, nullable };
}

function setDefault(
  { change, run }: ColumnSite,
  table: Table,
  column: TableColumn,
  given?: Sourced<Expr>,
): TableColumn {
  const sequence = given && defaultSequence(given.node, run);
  if (given && !(sequence && column.sequence)) throw unsupported('Alter Column Set Default', given.node.span);
  if (column.backfilled) throw backfilledDefault(quoteIfNeeded(column.name));
  dropIdentity(change, table, column);
  return { ...column, default: undefined, sequence: sequence?.id };
}

export function changeColumn(
  site: ColumnSite,
  table: Table,
  column: TableColumn,
  action: Exclude<ColumnChange, { kind: 'masking' }>,
): TableColumn {
  const { change, run } = site;
  switch (action.kind) {
    case 'type':
      return retype(
        change,
        table,
        column,
        collated(resolveType(action.type, run.env), action.collation, run, action.type.span),
      );
    case 'nullable':
      return setNullable(change, table, column, action.nullable);
    case 'default':
      return setDefault(site, table, column, action.default);
    case 'comment':
      return { ...column, comment: action.comment };
    default:
      return unreachable(action);
  }
}

/** Brings a column to a new definition, as CREATE OR ALTER TABLE does. An identity column stays as it is. */
export function redefineColumn(
  site: ColumnSite,
  table: Table,
  column: TableColumn,
  definition: ColumnDefinition,
): Table {
  const { change } = site;
  const collation = (column.type as TextType).collation;
  const wanted = defineColumn({ ...site, collation }, column.id, { ...definition, identity: undefined });
  let result = setNullable(change, table, retype(change, table, column, wanted.type), wanted.nullable);
  const sameDefault = definition.identity
    ? change.catalog.get(column.sequence, 'sequence')?.parent === table.id
    : wanted.default === column.default && wanted.sequence === column.sequence;
  if (!sameDefault && definition.identity) throw unsupported('Alter Column Set Default', definition.span);
  if (!sameDefault) result = setDefault(site, table, result, definition.default);
  return replaceColumn(change, table, { ...result, comment: wanted.comment });
}
