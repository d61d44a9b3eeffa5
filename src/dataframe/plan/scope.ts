/** What a column expression can see while it is built: the fields of one layer, or of both sides of a join. */

import type { Expr } from '../../sql/ast/expression.js';
import type { Query } from '../../sql/ast/query.js';
import { nodesOf } from '../../sql/walk.js';
import { ambiguousColumn, foreignColumn, unknownColumn } from '../errors.js';
import type { Compilation } from './compilation.js';
import { type Field, fieldNamed, isComputed, isUnchanged, type Layer, queryOf, visible } from './layer.js';
import type { Plan } from './plan.js';

export type Certainty = 'surely' | 'perhaps';

export interface Scope {
  readonly compilation: Compilation;
  /** The column of that name, or the one that came from `frame`. */
  column(name: string, frame?: Plan): Promise<Expr>;
  subquery(frame: Plan): Promise<Query>;
  /** Tells that the expression folds many rows into one, or that it might. */
  aggregates(certainty: Certainty): void;
  /** Tells that the expression names columns without asking for them. */
  readsAnyColumn(): void;
}

/** What building some expressions showed. */
export interface Usage {
  readonly fields: Field[];
  aggregates?: Certainty;
  readsAny: boolean;
}

interface Descent {
  readonly field: Field;
  /** Whether the ancestor was itself a side of the join that the field came through. */
  readonly isSide: boolean;
  readonly lastJoin: Field | undefined;
}

function descent(field: Field, ancestor: Field): Descent | undefined {
  const pending: [Field, Field | undefined][] = [[field, undefined]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [current, lastJoin] = next;
    if (current === ancestor) return { field, isSide: lastJoin?.sources.includes(ancestor) ?? false, lastJoin };
    for (const source of current.sources) pending.push([source, current.joined ? current : lastJoin]);
  }
  return undefined;
}

/** The field that repeats `ancestor`. In a self-join several do, and the side that is that very frame wins. */
function descendant(fields: readonly Field[], ancestor: Field): Field {
  const all = fields.flatMap((field) => descent(field, ancestor) ?? []);
  const best = all.some(({ isSide }) => isSide) ? all.filter(({ isSide }) => isSide) : all;
  if (new Set(best.map(({ lastJoin }) => lastJoin)).size > 1) throw ambiguousColumn(ancestor.name);
  const [found] = best;
  if (!found) throw foreignColumn(ancestor.name);
  return found.field;
}

function soleNamed(fields: readonly Field[], name: string): Field {
  const [field, other] = fields.filter((candidate) => candidate.name === name);
  if (other) throw ambiguousColumn(name);
  if (!field) throw unknownColumn(name, [...new Set(fields.map((known) => known.name))]);
  return field;
}

export function scopeOver(fields: readonly Field[], compilation: Compilation): { scope: Scope; usage: Usage } {
  const usage: Usage = { fields: [], readsAny: false };
  const scope: Scope = {
    compilation,
    async column(name, frame) {
      const ancestor = frame && fieldNamed(await compilation.layerOf(frame), name);
      const field = ancestor ? descendant(fields, ancestor) : soleNamed(fields, name);
      usage.fields.push(field);
      return field.expr;
    },
    subquery: async (frame) => queryOf(compilation.relation(await compilation.layerOf(frame))),
    aggregates(certainty) {
      if (usage.aggregates !== 'surely') usage.aggregates = certainty;
    },
    readsAnyColumn() {
      usage.readsAny = true;
    },
  };
  return { scope, usage };
}

export interface Built<T> {
  /** The layer that the expressions belong in: the given one, or a new one on top of it. */
  readonly layer: Layer;
  readonly built: T;
  readonly usage: Usage;
}

const PURE = ['column', 'name', 'literal', 'unary', 'binary', 'cast'];
const MAX_REPEATED_NODES = 16;

/** Whether writing the expression twice changes no result, and costs less than another step. */
function isCheap(expr: Expr): boolean {
  const nodes = [...nodesOf(expr)];
  return nodes.length <= MAX_REPEATED_NODES && nodes.every(({ kind }) => PURE.includes(kind));
}

/**
 * Builds expressions in the layer if they read only columns of its FROM, so that nothing is computed twice. In a long
 * chain, a little arithmetic is repeated instead, since the warehouse plans every column anew in every step.
 */
export async function buildIn<T>(
  given: Layer,
  compilation: Compilation,
  build: (scope: Scope, usage: Usage) => Promise<T>,
): Promise<Built<T>> {
  const attempt = async (layer: Layer): Promise<Built<T>> => {
    const { scope, usage } = scopeOver(visible(layer), compilation);
    return { layer, usage, built: await build(scope, usage) };
  };
  if (given.closed) return attempt(compilation.settle(given));
  const first = await attempt(given);
  const { fields, readsAny } = first.usage;
  const seesFrom = given.columns?.length === given.fields.length && given.fields.every(isUnchanged);
  const mayRepeat = ({ expr }: Field): boolean => compilation.isDeep && isCheap(expr);
  return fields.some((field) => isComputed(field) && !mayRepeat(field)) || (readsAny && !seesFrom)
    ? attempt(compilation.settle(given))
    : first;
}
