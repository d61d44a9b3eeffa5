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

export class Layers {
  private readonly layers: Sql[][] = [];
  private readonly depths = new Map<string, number>();

  constructor(private readonly compilation: Compilation) {}

  /** Adds a column, above every one of these layers' columns that it reads. */
  define(expression: Sql): Sql {
    let depth = 0;
    for (const name of expression.match(/\bv\d+\b/g) ?? []) depth = Math.max(depth, (this.depths.get(name) ?? -1) + 1);
    const id = this.compilation.column();
    this.depths.set(id, depth);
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
    if (!where) return top;
    return { from: top.where ? sql`(${selectFrom(sql`*`, top)})` : top.from, where };
  }
}
