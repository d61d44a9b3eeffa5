/** A bound query, and the ways to build one from another. */

import { rowsOf } from '../../connection/rows.js';
import { type Sql, sql } from '../../engine/sql.js';
import { at } from '../../errors/sql-error.js';
import { type DataType, sameType } from '../../types/data-type.js';
import { cast } from '../values/cast.js';
import { equalityKey } from '../values/keys.js';
import { isConstant, type Site, type Typed } from '../values/typed.js';
import type { Compilation } from './compilation.js';
import { type Source, selectFrom } from './layers.js';
import { type Column, type ColumnShape, columnValue, type Relation, relationOver } from './relation.js';

export interface OutputColumn {
  readonly name: string;
  readonly type: DataType;
  readonly nullable: boolean;
  /** The column's physical name. */
  readonly id: Sql;
  /** The constant that it holds in every row. */
  readonly known?: Typed | undefined;
}

export interface BoundQuery {
  /** A whole query, without parentheses. It may be written on demand, so never spread a BoundQuery. */
  readonly sql: Sql;
  readonly columns: readonly OutputColumn[];
  /** Present when every cell is a constant, so that the engine need not run. */
  readonly constantRows?: readonly (readonly Typed[])[] | undefined;
}

export interface NamedValue {
  readonly name: string;
  readonly value: Typed;
  readonly known?: Typed | undefined;
}

/** Above this many rows, appending to a scratch table is quicker than having DuckDB parse VALUES. */
const MAX_INLINE_ROWS = 50;

export const outputValues = ({ columns }: BoundQuery): Typed[] =>
  columns.map(({ id, type, nullable }) => columnValue(id, type, nullable));

export const outputColumns = ({ columns }: BoundQuery): Column[] =>
  columns.map(({ id, name, type, nullable }) => ({ name, qualifier: [], value: columnValue(id, type, nullable) }));

export const outputIds = ({ columns }: BoundQuery): Sql[] => columns.map(({ id }) => id);

export const derivedRelation = (query: BoundQuery, compilation: Compilation): Relation =>
  relationOver(sql`(${query})`, query.columns, [], compilation);

/** A SELECT of the values; without a source, of one row. */
export function project(
  items: readonly NamedValue[],
  source: Source | undefined,
  compilation: Compilation,
): BoundQuery {
  const values = items.map(({ value }) => value);
  const columns = items.map(({ name, value, known }) => ({
    name,
    type: value.type,
    // Snowflake reports every predicate as nullable.
    nullable: value.nullable || (value.type.kind === 'boolean' && !value.simple),
    known: isConstant(value) ? value : known,
    id: compilation.column(),
  }));
  let text: Sql | undefined;
  const write = (): Sql => {
    const list = columns.map(({ id }, i) => sql`${at(values, i)} AS ${id}`);
    return source ? selectFrom(list, source) : sql`SELECT ${list}`;
  };
  return {
    columns,
    constantRows: !source && values.every(isConstant) ? [values] : undefined,
    get sql() {
      text ??= write();
      return text;
    },
  };
}

/** A query of rows whose cells already have the shapes' types. */
export function literalRows(
  shapes: readonly Pick<ColumnShape, 'name' | 'type'>[],
  rows: readonly (readonly Typed[])[],
  compilation: Compilation,
): BoundQuery {
  const known = rows.every((row) => row.every(isConstant));
  const columns = shapes.map(({ name, type }, i) => {
    const only = known && rows.length === 1 ? rows[0]?.[i] : undefined;
    return { name, type, nullable: rows.some((row) => row[i]?.nullable), known: only, id: compilation.column() };
  });
  const source = (): Sql => {
    if (!known || rows.length <= MAX_INLINE_ROWS) return sql`(VALUES ${rows.map((row) => sql`(${row})`)})`;
    const values = rows.map((row) => row.map((cell) => cell.constant ?? null));
    return compilation.env.relation({ columns, rows: rowsOf(values, columns.length) });
  };
  let text: Sql | undefined;
  return {
    columns,
    constantRows: known ? rows : undefined,
    get sql() {
      text ??= sql`SELECT * FROM ${source()} AS ${compilation.alias()}(${columns.map(({ id }) => id)})`;
      return text;
    },
  };
}

/** The query with each column cast to its entry in `types`. */
export function recast(
  query: BoundQuery,
  types: readonly DataType[],
  site: Site,
  compilation: Compilation,
): BoundQuery {
  if (query.columns.every(({ type }, i) => sameType(type, at(types, i)))) return query;
  const shapes = query.columns.map(({ name }, i) => ({ name, type: at(types, i) }));
  const convert = (row: readonly Typed[]): Typed[] => row.map((value, i) => cast(value, at(types, i), site));
  if (query.constantRows) return literalRows(shapes, query.constantRows.map(convert), compilation);
  const items = convert(outputValues(query)).map((value, i) => ({ name: at(shapes, i).name, value }));
  return project(items, { from: sql`(${query})` }, compilation);
}

export const equalityKeys = (query: BoundQuery, site: Site): Sql[] =>
  query.columns.map(({ id, type }) => (type.kind === 'null' ? id : equalityKey(columnValue(id, type), site)));

/** Whether DuckDB's own equality on every column is Snowflake's. */
export const comparesAsStored = (query: BoundQuery, site: Site): boolean =>
  equalityKeys(query, site).every((key, i) => key === at(query.columns, i).id);

/** Of texts that a collation makes equal, Snowflake shows the least by its bytes. */
export const isCollated = (type: DataType): boolean => type.kind === 'text' && !!type.collation;

export function distinctRows(query: BoundQuery, site: Site): BoundQuery {
  const distinct = comparesAsStored(query, site) ? sql`DISTINCT` : sql`DISTINCT ON (${equalityKeys(query, site)})`;
  const rows = sql`SELECT ${distinct} ${outputIds(query)} FROM (${query})`;
  const collated = query.columns.filter(({ type }) => isCollated(type)).map(({ id }) => id);
  return { columns: query.columns, sql: collated.length ? sql`FROM (${rows} ORDER BY ${collated})` : rows };
}
