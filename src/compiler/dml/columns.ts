/** The target of a DML statement, and the values that its columns may take: defaults, conversions and NOT NULL. */

import type { Table, TableColumn } from '../../catalog/objects.js';
import type { Callback } from '../../engine/engine.js';
import { ERROR_MARK, quote, raise, raw, type Sql, sql } from '../../engine/sql.js';
import { invalidIdentifier } from '../../errors/binding.js';
import { duplicateColumn } from '../../errors/ddl.js';
import { missingSequence, notATable, nullInNotNull, storingFailed } from '../../errors/dml.js';
import { at, fail, type Span, SqlError } from '../../errors/sql-error.js';
import type { Expr, Identifier, ObjectName } from '../../sql/ast/expression.js';
import { quoteIfNeeded } from '../../sql/identifiers.js';
import { parseExpression } from '../../sql/parse.js';
import { bindExpr } from '../binder/expressions/expression.js';
import { nameParts } from '../binder/names.js';
import { Scope } from '../binder/scope.js';
import type { Environment } from '../environment.js';
import { assign } from '../values/cast.js';
import { once } from '../values/once.js';
import { nextValue } from '../values/sequence.js';
import { isConstant, NULL, type Site, type Typed, typed } from '../values/typed.js';

export type Privilege = 'INSERT' | 'UPDATE' | 'DELETE' | 'TRUNCATE';

/** The table that a statement, named by its keyword, changes. */
export function targetTable(
  name: ObjectName,
  keyword: string,
  privileges: readonly Privilege[],
  env: Environment,
): Table {
  const target = env.resolver.relation(nameParts(name, env), name.span, at(privileges, 0));
  if (target.kind !== 'table' || target.dynamic) throw notATable(keyword, name.span);
  for (const privilege of privileges) env.resolver.rights.require(target, privilege, name.span);
  return target;
}

/** The columns of a list, in its order. An empty list means them all. */
export function namedColumns(table: Table, names: readonly Identifier[]): readonly TableColumn[] {
  if (names.length === 0) return table.columns;
  return names.map(({ name, span }, i) => {
    if (names.findIndex((other) => other.name === name) < i) throw duplicateColumn(quoteIfNeeded(name), span);
    return table.columns.find((column) => column.name === name) ?? fail(invalidIdentifier(quoteIfNeeded(name), span));
  });
}

/** A default may call a function by a name that is relative to the table, and needs no rights of the writer. */
export function defaultValue(table: Table, column: TableColumn, scope: Scope, span: Span): Typed {
  const { env } = scope;
  if (column.sequence !== undefined) {
    return nextValue(
      env.resolver.catalog.get(column.sequence, 'sequence') ?? fail(missingSequence(table.name, column.name, span)),
    );
  }
  if (column.default === undefined) return NULL;
  return bindExpr(
    parseExpression(column.default),
    Scope.root(scope.compilation, { ...env, resolver: env.resolver.inside(table) }),
  );
}

export const bindValue = (expr: Expr, table: Table, column: TableColumn, scope: Scope): Typed =>
  expr.kind === 'default' ? defaultValue(table, column, scope, expr.span) : bindExpr(expr, scope);

/** The start of what `raise` writes, up to its message. */
const RAISED = new RegExp(String.raw`error\(concat\('${ERROR_MARK}\w{11}`, 'g');

/** Makes the errors that are raised by a conversion name the column, whether SQL raises them or a callback. */
export function namingColumn(
  table: Table,
  column: TableColumn,
  { env, span }: Site,
  convert: (site: Site) => Typed,
): Typed {
  const prefix = (): string => storingFailed(quoteIfNeeded(table.name), quoteIfNeeded(column.name));
  const callback = (call: Callback): Sql =>
    env.callback({
      ...call,
      run(values) {
        try {
          return call.run(values);
        } catch (error) {
          throw error instanceof SqlError ? new SqlError({ ...error, message: prefix() + error.message }) : error;
        }
      },
    });
  const converted = convert({ env: { ...env, callback }, span });
  if (isConstant(converted)) return converted;
  return typed(raw(converted.sql.replace(RAISED, (start) => `${start}', ${quote(prefix())}, '`)), converted.type);
}

/** The value as the column stores it. One that the column cannot take fails the statement. */
export function storable(value: Typed, table: Table, column: TableColumn, site: Site): Typed {
  return once([value], ([given]) =>
    namingColumn(table, column, site, (inner) => {
      const converted = assign(given, column.type, inner, quoteIfNeeded(column.name));
      if (column.nullable || (isConstant(converted) && converted.constant !== null)) return converted;
      return typed(sql`coalesce(${converted}, ${raise(nullInNotNull())})`, column.type);
    }),
  );
}

/** A whole row of the table, from stored values for some of its columns and the defaults of the rest. */
export const fullRow = (
  table: Table,
  columns: readonly TableColumn[],
  values: readonly Typed[],
  scope: Scope,
  span: Span,
): Typed[] =>
  table.columns.map(
    (column) =>
      values[columns.indexOf(column)] ??
      storable(defaultValue(table, column, scope, span), table, column, scope.site(span)),
  );
