/**
 * Lets handlers work ahead of the query. One SELECT submits each row's arguments, and another above it collects the
 * results. With buffers between the two, workers get large batches and are seldom idle.
 */

import { type Sql, sql } from '../../../engine/sql.js';
import type { Call } from '../../../sql/ast/expression.js';
import type { DataType } from '../../../types/data-type.js';
import type { Typed } from '../../values/typed.js';
import type { Compilation } from '../compilation.js';
import { ColumnDepths, filtered, type Source, selectFrom } from '../layers.js';
import { columnValue } from '../relation.js';
import { buffered } from './buffers.js';

/** The first empties whenever the scan moves to another block of the table, and the others tide workers over. */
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
      const numbers = calls.map(({ sent }) => sent);
      let rows = selectFrom(sql`*, ${calls.map(({ submitted, sent }) => sql`${submitted} AS ${sent}`)}`, top);
      for (let i = 0; i < BUFFERS; i++) rows = buffered(rows, numbers, this.compilation);
      const collects = calls.map(({ collected, sent, id }) => sql`${collected(sent)} AS ${id}`);
      top = { from: sql`(SELECT *, ${collects} FROM (${rows}))` };
    }
    return filtered(top, where);
  }
}
