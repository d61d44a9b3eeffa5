/** Resolves the variables that an expression or a statement names, before anything runs. */

import { invalidIdentifier } from '../errors/binding.js';
import { noSuchField } from '../errors/scripting.js';
import { at } from '../errors/sql-error.js';
import type { Expr } from '../sql/ast/expression.js';
import type { Statement } from '../sql/ast/statement.js';
import { formatName } from '../sql/identifiers.js';
import { nodesOf, type Syntax } from '../sql/walk.js';
import type { TypedValue } from '../types/value.js';
import type { Variables } from './host.js';
import type { Scope } from './scope.js';
import { type Row, snapshot, type Variable } from './symbols.js';

/** A name matches a field exactly or, failing that, in any letter case, as the columns of SHOW need. */
function field({ columns, values }: Row, name: string): TypedValue {
  const exact = columns.findIndex((column) => column.name === name);
  const index = exact >= 0 ? exact : columns.findIndex((column) => column.name.toUpperCase() === name.toUpperCase());
  if (index < 0) throw noSuchField(name);
  return { type: at(columns, index).type, value: values[index] ?? null };
}

export class References implements Variables {
  private readonly bound = new Map<string, Variable>();
  private readonly bare = new Map<string, Variable | Row>();

  /** A variable needs its colon in a statement or a subquery, and none in `expressions`. */
  constructor(
    private readonly scope: Scope,
    root: Expr | Statement,
    expressions: readonly Expr[],
  ) {
    for (const node of nodesOf(root, ({ kind }) => kind !== 'block')) {
      if (node.kind !== 'bind' || /^\d/.test(node.name)) continue;
      const symbol = scope.find(node.name);
      if (symbol?.kind === 'variable') this.bound.set(node.name, symbol);
      else if (!(node.name in scope.host.binds)) throw invalidIdentifier(node.name, node.span);
    }
    for (const expr of expressions) this.addBareNames(expr);
  }

  bind = (name: string): TypedValue | undefined => this.bound.get(name) ?? this.scope.host.binds[name];

  local = ([name = '', member, ...rest]: readonly string[]): TypedValue | undefined => {
    const symbol = rest.length === 0 ? this.bare.get(name) : undefined;
    if (symbol?.kind === 'row') return member === undefined ? undefined : field(symbol, member);
    return member === undefined ? symbol : undefined;
  };

  /** The values as they are now, for a statement that may read them later. `using` takes the place of its `?`s. */
  frozen(using?: readonly TypedValue[]): Variables {
    const bound = new Map([...this.bound].map(([name, value]) => [name, snapshot(value)]));
    const positional = (name: string) => (using ? using[Number(name) - 1] : this.scope.host.binds[name]);
    return { bind: (name) => bound.get(name) ?? positional(name), local: this.local };
  }

  private addBareNames(expr: Expr): void {
    // An argument may be a keyword such as a date part, and a lambda has names of its own. The binder judges those.
    const excused = new Set<Syntax>();
    for (const node of nodesOf(expr, ({ kind }) => kind !== 'query')) {
      if (node.kind === 'call') for (const { value } of node.args) excused.add(value);
      if (node.kind === 'lambda') for (const inner of nodesOf(node)) excused.add(inner);
      if (node.kind !== 'column' || node.name.kind !== 'name') continue;
      const { parts } = node.name;
      const symbol = this.scope.find(at(parts, 0));
      if (symbol?.kind === 'variable' || symbol?.kind === 'row') this.bare.set(at(parts, 0), symbol);
      else if (!excused.has(node) && parts.at(-1) !== 'NEXTVAL') throw invalidIdentifier(formatName(parts), node.span);
    }
  }
}
