/** Window specifications, for `column.over(…)`. */

import type { FrameBound, WindowSpec as Syntax, WindowFrame } from '../sql/ast/expression.js';
import { buildAll, buildOrder, named } from './column.js';
import type { Scope } from './plan/scope.js';
import { span } from './syntax.js';
import type { AnyColumn, NamedNeeds } from './typing.js';
import { literal } from './values/literals.js';

type Keys = readonly (string | AnyColumn)[];

function bound(offset: number): FrameBound {
  if (offset === 0) return { kind: 'currentRow' };
  if (Math.abs(offset) === Number.POSITIVE_INFINITY) {
    return { kind: offset < 0 ? 'unboundedPreceding' : 'unboundedFollowing' };
  }
  return { kind: offset < 0 ? 'preceding' : 'following', offset: literal(Math.abs(offset)) };
}

export class WindowSpec<out Needs extends string = never> {
  declare private readonly needs: Needs;

  constructor(
    private readonly partition: Keys = [],
    private readonly order: Keys = [],
    private readonly frame?: WindowFrame,
  ) {}

  partitionBy<const K extends Keys>(...keys: K): WindowSpec<Needs | NamedNeeds<K[number]>> {
    return new WindowSpec(keys, this.order, this.frame);
  }

  orderBy<const K extends Keys>(...keys: K): WindowSpec<Needs | NamedNeeds<K[number]>> {
    return new WindowSpec(this.partition, keys, this.frame);
  }

  /** Offsets count from the current row, which is 0. -Infinity and Infinity are the ends of the partition. */
  rowsBetween(start: number, end: number): WindowSpec<Needs> {
    return new WindowSpec(this.partition, this.order, { unit: 'rows', start: bound(start), end: bound(end), span });
  }

  rangeBetween(start: number, end: number): WindowSpec<Needs> {
    return new WindowSpec(this.partition, this.order, { unit: 'range', start: bound(start), end: bound(end), span });
  }

  async build(scope: Scope): Promise<Syntax> {
    const partitionBy = await buildAll(this.partition.map(named), scope);
    return { partitionBy, orderBy: await buildOrder(this.order, scope), frame: this.frame, span };
  }
}

export const Window: WindowSpec = /* @__PURE__ */ new WindowSpec();
