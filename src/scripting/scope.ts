/** One place in a script while it is compiled: the names, loops and exception handlers around it. */

import { invalidIdentifier } from '../errors/binding.js';
import { declaredTwice, invalidTarget } from '../errors/scripting.js';
import type { Expr, Identifier } from '../sql/ast/expression.js';
import type { Waypoint } from '../sql/ast/scripting.js';
import type { DataType } from '../types/data-type.js';
import type { TypedValue } from '../types/value.js';
import type { Handler, Raised } from './exceptions.js';
import { type ScriptHost, type Task, wait } from './host.js';
import type { Jobs } from './jobs.js';
import type { Status } from './status.js';
import type { ScriptSymbol, SymbolOf, Table } from './symbols.js';

export interface Loop {
  readonly label: string | undefined;
}

export type Returned = { readonly value: TypedValue } | { readonly table: Table };

/** How a statement leaves, other than by going on to the next. */
export type Jump =
  | { readonly kind: 'break' | 'continue'; readonly loop: Loop }
  | { readonly kind: 'return'; readonly returned: Returned | undefined };

/** A compiled statement. */
export type Action = () => Task<Jump | undefined>;

/** A statement that neither waits nor jumps. */
export const immediate =
  (effect: () => void): Action =>
  () => {
    effect();
    return wait(undefined);
  };

/** What a whole script shares. */
export interface Program {
  readonly host: ScriptHost;
  readonly jobs: Jobs;
  readonly status: Status;
  /** The type to which a RETURN of this expression converts, if any. */
  returnType(value: Expr): DataType | undefined;
  /** Rounds of all loops so far. */
  rounds: number;
  readonly onWaypoint: ((waypoint: Waypoint) => void) | undefined;
}

interface Surroundings {
  /** Innermost first, as are the handlers. */
  readonly loops: readonly Loop[];
  readonly handlers: readonly Handler[];
  /** Inside a handler, what it is handling. */
  readonly caught?: { exception?: Raised };
}

const EXPECTED = {
  variable: 'a variable',
  row: 'a row',
  resultSet: 'a resultset',
  cursor: 'a cursor',
  exception: 'an exception',
  procedure: 'a procedure',
};

export class Scope {
  private constructor(
    readonly program: Program,
    readonly around: Surroundings,
    private readonly parent: Scope | undefined,
    private readonly symbols = new Map<string, ScriptSymbol>(),
  ) {}

  static root(program: Program, symbols: Readonly<Record<string, ScriptSymbol>>): Scope {
    return new Scope(program, { loops: [], handlers: [] }, undefined, new Map(Object.entries(symbols)));
  }

  get host(): ScriptHost {
    return this.program.host;
  }

  nested(changes?: Partial<Surroundings>, symbols: Readonly<Record<string, ScriptSymbol>> = {}): Scope {
    return new Scope(this.program, { ...this.around, ...changes }, this, new Map(Object.entries(symbols)));
  }

  /** A block's body shares the names of its DECLARE section, but what it adds stays hidden from its handlers. */
  guardedBy(handlers: readonly Handler[]): Scope {
    const around = { ...this.around, handlers: [...handlers, ...this.around.handlers] };
    return new Scope(this.program, around, this.parent, new Map(this.symbols));
  }

  declare<T extends ScriptSymbol>({ name, span }: Identifier, symbol: T): T {
    if (this.symbols.has(name)) throw declaredTwice(name, span);
    this.symbols.set(name, symbol);
    return symbol;
  }

  find(name: string): ScriptSymbol | undefined {
    return this.symbols.get(name) ?? this.parent?.find(name);
  }

  /** The symbol that a statement names, which must be of one of these kinds. */
  require<Kind extends ScriptSymbol['kind']>(
    statement: string,
    { name, span }: Identifier,
    ...kinds: Kind[]
  ): SymbolOf<Kind> {
    const symbol = this.find(name);
    if (!symbol) throw invalidIdentifier(name, span);
    if (kinds.some((kind) => kind === symbol.kind)) return symbol as SymbolOf<Kind>;
    throw invalidTarget(statement, kinds.map((kind) => EXPECTED[kind]).join(' or '), span);
  }
}

/** Reports the waypoint before each run of the action, if anyone is listening. */
export function watched(action: Action, waypoint: Waypoint, { program: { onWaypoint } }: Scope): Action {
  if (!onWaypoint) return action;
  return () => {
    onWaypoint(waypoint);
    return action();
  };
}
