/**
 * Lets handlers work ahead of the query. One SELECT submits each row's arguments, and another above it collects the
 * results. DuckDB buffers a few dozen chunks between the two, so workers get large batches and are never idle.
 * The results do not depend on that buffering, only the speed does.
 */

import { type Sql, sql } from '../../../engine/sql.js';
import type { Call } from '../../../sql/ast/expression.js';
import type { DataType } from '../../../types/data-type.js';
import type { Typed } from '../../values/typed.js';
import type { Compilation } from '../compilation.js';
import { ColumnDepths, filtered, type Source, selectFrom } from '../layers.js';
import { columnValue } from '../relation.js';

interface Split {
  /** Gives the row a number, or NULL if the handler is not to see it. */
  readonly submitted: Sql;
  collected(number: Sql): Sql;
}

export class Lookahead {
  /** The calls that have been bound, which an alias may bind again. */
  readonly results = new Map<Call, Typed>();
  private readonly stages: (Split & { readonly id: Sql })[][] = [];
  private readonly depths = new ColumnDepths();

  constructor(private readonly compilation: Compilation) {}

  /** Whether the value reads one of the results. */
  feeds(value: Typed): boolean {
    return this.stages.length > 0 && this.depths.above(value.sql) > 0;
  }

  add(call: Call, type: DataType, split: Split): Typed {
    const id = this.compilation.column();
    const depth = this.depths.add(id, split.submitted);
    this.stages[depth] ??= [];
    this.stages[depth]?.push({ ...split, id });
    const result = columnValue(id, type);
    this.results.set(call, result);
    return result;
  }

  /** The source's rows with the results added, and only those for which `where` holds. */
  over(source: Source, where?: Typed): Source {
    let top = source;
    for (const stage of this.stages) {
      const buffer = this.compilation.alias();
      const calls = stage.map((call) => ({
        ...call,
        sent: this.compilation.column(),
        held: this.compilation.column(),
      }));
      const submits = calls.map(({ submitted, sent }) => sql`${submitted} AS ${sent}`);
      // Without a window to read it, DuckDB would pass each chunk of the CTE straight on.
      const holds = calls.map(({ sent, held }) => sql`lag(${sent}, 0) OVER () AS ${held}`);
      const collects = calls.map(({ collected, held, id }) => sql`${collected(held)} AS ${id}`);
      const rows = sql`SELECT *, ${collects} FROM (SELECT *, ${holds} FROM ${buffer})`;
      top = { from: sql`(WITH ${buffer} AS MATERIALIZED (${selectFrom(sql`*, ${submits}`, top)}) ${rows})` };
    }
    return filtered(top, where);
  }
}
