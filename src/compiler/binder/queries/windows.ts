/** The window functions of one SELECT, computed in layers above its grouping. */

import { EMPTY, type Sql, sql } from '../../../engine/sql.js';
import {
  nestedWindow,
  notAWindowFunction,
  windowInAggregate,
  windowNotAllowed,
  windowOrderRequired,
} from '../../../errors/binding.js';
import type { SqlError } from '../../../errors/sql-error.js';
import type { Call, Expr, WindowSpec } from '../../../sql/ast/expression.js';
import type { AggregateEntry } from '../../functions/entry.js';
import { equalityKey } from '../../values/keys.js';
import { isConstant, type Typed } from '../../values/typed.js';
import { aggregateSql, applyAggregate } from '../calls/aggregate-call.js';
import { builtinName } from '../calls/arguments.js';
import type { Compilation } from '../compilation.js';
import { isVolatile } from '../expressions/constants.js';
import { bindExpr } from '../expressions/expression.js';
import { describeExpr, fingerprint } from '../expressions/fingerprint.js';
import { Layers } from '../layers.js';
import type { Scope } from '../scope.js';
import { bindFrame } from './frames.js';
import { sortItem, windowOrderSql } from './sorting.js';

const MAX_REPEATED_SQL = 500;

export class Windows {
  readonly layers: Layers;
  readonly calls = new Map<string, Typed>();
  /** The select items that have been read by their aliases. */
  readonly shared = new Map<Expr, Typed>();

  constructor(compilation: Compilation) {
    this.layers = new Layers(compilation);
  }

  get isEmpty(): boolean {
    return this.calls.size === 0;
  }

  /** Binds an aliased item once. A layer computes a volatile one, and a long one so that chains of aliases stay small. */
  share(expr: Expr, scope: Scope): Typed {
    const known = this.shared.get(expr);
    if (known) return known;
    const value = bindExpr(expr, scope);
    const mayRepeat = value.simple || (value.sql.length <= MAX_REPEATED_SQL && !isVolatile(expr, scope));
    const held = mayRepeat ? value : this.layers.hold(value);
    this.shared.set(expr, held);
    return held;
  }
}

function misplacedWindow(call: Call, scope: Scope): SqlError {
  const { enclosingCall } = scope.fields;
  const error = !enclosingCall ? windowNotAllowed : enclosingCall.over ? nestedWindow : windowInAggregate;
  return error(describeExpr(call, scope), call.span);
}

/** The SQL of PARTITION BY and ORDER BY, and of the frame if one was written. */
function bindSpec(spec: WindowSpec, layers: Layers, scope: Scope): { rows: Sql; frame: Sql | undefined } {
  const site = scope.site(spec.span);
  const keys = spec.partitionBy
    .map((expr) => layers.hold(bindExpr(expr, scope)))
    .filter((value) => !isConstant(value))
    .map((value) => equalityKey(value, site));
  const order = spec.orderBy.map((item) => sortItem(layers.hold(bindExpr(item.expr, scope)), item, scope.env));
  const framed = spec.frame && bindFrame(spec.frame, order, scope);
  const partition = keys.length ? sql`PARTITION BY ${keys}` : EMPTY;
  return { rows: sql`${partition}${framed?.orderBy ?? windowOrderSql(order, site)}`, frame: framed?.frame };
}

export function bindWindowCall(entries: readonly AggregateEntry[], call: Call, spec: WindowSpec, scope: Scope): Typed {
  const { windows } = scope.fields;
  if (!windows) throw misplacedWindow(call, scope);
  // Only these may read LAG or LEAD in their argument.
  const nests = builtinName(call, scope).startsWith('CONDITIONAL_');
  const inner = scope.with({ windows: nests ? windows : undefined, enclosingCall: call, clause: 'select' });
  const print = fingerprint(call, inner);
  const known = windows.calls.get(print);
  if (known) return known;
  const { layers } = windows;
  const { rows, frame } = bindSpec(spec, layers, inner);
  const ordered = spec.orderBy.length > 0;
  const result = applyAggregate(entries, call, inner, {
    window: { ordered, frame: spec.frame },
    hold: (value) => layers.hold(value),
    admit({ over }, name) {
      if (over === 'never') throw notAWindowFunction(name, call.span);
      if (over === 'ordered' && !ordered) throw windowOrderRequired(name, call.span);
    },
    run(name, args, options = {}) {
      const chosen = (options.forceFrame ? options.frame : (frame ?? options.frame)) ?? EMPTY;
      return layers.define(sql`${aggregateSql(name, args, options, scope.site(call.span))} OVER (${rows} ${chosen})`);
    },
  });
  windows.calls.set(print, result);
  return result;
}
