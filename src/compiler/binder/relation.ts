/** A bound FROM clause: DuckDB SQL, and the columns that it brings into scope. */

import { EMPTY, raw, type Sql, sql } from '../../engine/sql.js';
import { columnListWidth } from '../../errors/binding.js';
import type { Alias } from '../../sql/ast/query.js';
import type { DataType } from '../../types/data-type.js';
import { NULL, type Typed, typed } from '../values/typed.js';
import type { Compilation } from './compilation.js';

export interface Column {
  readonly name: string;
  readonly value: Typed;
  /** An alias, or a table's whole name. */
  readonly qualifier: readonly string[];
  /** Left out of `*`. */
  readonly hidden?: boolean;
  /** One side of a USING column, which only a qualified name reaches. */
  readonly merged?: boolean;
  /** Its name belongs to a column on the left of its USING join, so only `*` and a qualified name reach it. */
  readonly shadowed?: boolean;
  /** The constant that it holds in every row, for calls that need one. */
  readonly known?: Typed | undefined;
  /** For a computed column: what is NULL when an outer join has found no row for it. */
  readonly witness?: Sql;
}

export interface Relation {
  readonly from: Sql;
  readonly columns: readonly Column[];
  /** `from` is a join, which needs parentheses to be the right side of another. */
  readonly joined?: boolean;
  /** A column that already counts the rows from 0. */
  readonly rowNumber?: Sql;
  /** The name under which its columns expect the rows to its left to be counted. */
  readonly leftRowNumber?: Sql | undefined;
  /** For a table function: the rows to its left joined to its own, where a lateral join cannot do that, or is slow. */
  extend?(left: Relation): Relation;
  /** Only `extend` can join it, since it reads whole partitions. */
  readonly partitioned?: boolean;
}

export interface ColumnShape {
  readonly name: string;
  readonly type: DataType;
  readonly nullable?: boolean;
  readonly hidden?: boolean;
  readonly known?: Typed | undefined;
}

/** The one row of a SELECT without FROM. */
export const ONE_ROW: Relation = { from: raw('(SELECT 1)'), columns: [] };

export const columnValue = (id: Sql, type: DataType, nullable = true): Typed =>
  type.kind === 'null' ? NULL : { sql: id, type, nullable, simple: true };

/** Names the columns of any DuckDB FROM item by position, after the `leading` ones that users do not see. */
export function relationOver(
  source: Sql,
  shapes: readonly ColumnShape[],
  qualifier: readonly string[],
  compilation: Compilation,
  leading: readonly Sql[] = [],
): Relation {
  const ids = [...leading];
  const columns = shapes.map(({ name, type, nullable, known, hidden = false }): Column => {
    const id = compilation.column();
    ids.push(id);
    return { name, qualifier, hidden, known, value: columnValue(id, type, nullable) };
  });
  return { from: sql`${source} AS ${compilation.alias()}${ids.length ? sql`(${ids})` : EMPTY}`, columns };
}

export function aliased<R extends Relation>(relation: R, alias: Alias | undefined): R {
  if (!alias) return relation;
  if (alias.columns.length > relation.columns.length) throw columnListWidth(alias.name, alias.span);
  const qualifier = [alias.name];
  const columns = relation.columns.map((column, i) => ({
    ...column,
    qualifier,
    name: alias.columns[i]?.name ?? column.name,
  }));
  return { ...relation, columns };
}

/** Whether `written` names the column's table; the empty part of `db..t` is PUBLIC. */
export function qualifies(written: readonly string[], { qualifier }: Column): boolean {
  const skipped = qualifier.length - written.length;
  return skipped >= 0 && written.every((part, i) => (part || 'PUBLIC') === qualifier[skipped + i]);
}

/** The columns that `*` or `qualifier.*` stands for. */
export const visibleColumns = (columns: readonly Column[], qualifier: readonly string[] = []): Column[] =>
  columns.filter((column) => !column.hidden && (qualifier.length ? qualifies(qualifier, column) : !column.merged));

/** The columns as the optional side of an outer join has them. */
export const nullableColumns = (columns: readonly Column[]): Column[] =>
  columns.map(({ witness, known: _, ...column }) => {
    const { value } = column;
    if (witness)
      return { ...column, value: typed(sql`(CASE WHEN ${witness} IS NOT NULL THEN ${value} END)`, value.type) };
    return value.nullable ? column : { ...column, value: { ...value, nullable: true } };
  });
