/** Stacks SELECTs, so that a value is computed once and later expressions read it as a plain column. */

import { EMPTY, type Sql, type SqlPart, sql } from '../../engine/sql.js';
import type { Typed } from '../values/typed.js';
import type { Compilation } from './compilation.js';
import { columnValue } from './relation.js';

/** Rows that a SELECT can be written over. */
export interface Source {
  readonly from: Sql;
  readonly where?: Typed | undefined;
}

export const selectFrom = (list: SqlPart, { from, where }: Source): Sql =>
  sql`SELECT ${list} FROM ${from}${where && where.constant !== true ? sql` WHERE ${where}` : EMPTY}`;

export function filtered(source: Source, where: Typed | undefined): Source {
  if (!where) return source;
  return { from: source.where ? sql`(${selectFrom(sql`*`, source)})` : source.from, where };
}

/** Gives each column a depth above all those that it reads. */
export class ColumnDepths {
  private readonly depths = new Map<string, number>();

  /** The least depth at which the expression can be computed: 0 if it reads none of these columns. */
  above(expression: Sql): number {
    let depth = 0;
    for (const name of expression.match(/\bv\d+\b/g) ?? []) depth = Math.max(depth, (this.depths.get(name) ?? -1) + 1);
    return depth;
  }

  add(id: Sql, expression: Sql): number {
    const depth = this.above(expression);
    this.depths.set(id, depth);
    return depth;
  }
}

export class Layers {
  private readonly layers: Sql[][] = [];
  private readonly depths = new ColumnDepths();

  constructor(private readonly compilation: Compilation) {}

  /** Whether the expression reads one of these layers' columns. */
  feeds(expression: Sql): boolean {
    return this.depths.above(expression) > 0;
  }

  /** Adds a column, above every one of these layers' columns that it reads. */
  define(expression: Sql): Sql {
    const id = this.compilation.column();
    const depth = this.depths.add(id, expression);
    this.layers[depth] ??= [];
    this.layers[depth]?.push(sql`${expression} AS ${id}`);
    return id;
  }

  /** The value as a constant or a plain column. */
  hold(value: Typed): Typed {
    return value.simple ? value : columnValue(this.define(value.sql), value.type, value.nullable);
  }

  /** The source's rows with these columns added, and only those for which `where` holds. */
  over(source: Source, where?: Typed): Source {
    let top = source;
    for (const layer of this.layers) top = { from: sql`(${selectFrom(sql`*, ${layer}`, top)})` };
    return filtered(top, where);
  }
}
