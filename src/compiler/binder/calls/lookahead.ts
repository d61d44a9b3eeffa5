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

/** Each holds up to 32 chunks. The first empties whenever the scan moves to another block of the table. */
const BUFFERS = 3;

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
      const calls = stage.map((call) => ({ ...call, sent: this.compilation.column() }));
      // Without a window to read it, DuckDB would pass each chunk of a CTE straight on.
      const holds = calls.map(({ sent }) => sql`lag(${sent}, 0) OVER () AS ${sent}`);
      let rows = selectFrom(sql`*, ${calls.map(({ submitted, sent }) => sql`${submitted} AS ${sent}`)}`, top);
      const buffers = Array.from({ length: BUFFERS }, () => {
        const name = this.compilation.alias();
        const buffer = sql`${name} AS MATERIALIZED (${rows})`;
        rows = sql`SELECT * REPLACE (${holds}) FROM ${name}`;
        return buffer;
      });
      const collects = calls.map(({ collected, sent, id }) => sql`${collected(sent)} AS ${id}`);
      top = { from: sql`(WITH ${buffers} SELECT *, ${collects} FROM (${rows}))` };
    }
    return filtered(top, where);
  }
}
