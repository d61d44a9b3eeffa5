/** A DataFrame whose rows are grouped, waiting for its aggregates. */

import { countRows, named } from './column.js';
import type { DataFrame } from './dataframe.js';
import { DataFrameError } from './errors.js';
import type { Operation } from './plan/plan.js';
import { type Grouping, group } from './plan/projections.js';
import { pivot } from './plan/reshapes.js';
import type { AnyColumn, ColumnOf, Flat, Selectable, Selected } from './typing.js';
import type { Input } from './values/literals.js';
import type { Row } from './values/native.js';

export interface PivotedFrame<R, Keys> {
  /** Each value gets a column that is named as Snowflake names it: `'JAN'`, with the quotes. */
  agg(aggregate: ColumnOf<R>): DataFrame<Flat<Keys & Row>>;
}

export class GroupedFrame<R, Keys> {
  constructor(
    private readonly derive: <Out>(operation: Operation) => DataFrame<Out>,
    private readonly keys: readonly AnyColumn[],
    private readonly grouping: Grouping,
  ) {}

  agg<const C extends readonly ColumnOf<R>[]>(...aggregates: C): DataFrame<Flat<Keys & Selected<R, C[number]>>> {
    return this.derive((layer, compilation) => group(layer, this.keys, this.grouping, aggregates, compilation));
  }

  count(): DataFrame<Flat<Keys & { COUNT: number }>> {
    const counted = [countRows().as('count')];
    return this.derive((layer, compilation) => group(layer, this.keys, this.grouping, counted, compilation));
  }

  /** Spreads the values of a column over columns of their own: those given, or else all that it has. */
  pivot(column: Selectable<R>, values?: readonly Input[]): PivotedFrame<R, Keys> {
    if (this.grouping !== 'plain') throw new DataFrameError(`A ${this.grouping} cannot be pivoted.`);
    const spec = { keys: this.keys, column: named(column), values };
    return {
      agg: (aggregate) => this.derive((layer, compilation) => pivot(layer, { ...spec, aggregate }, compilation)),
    };
  }
}
