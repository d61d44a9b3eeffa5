/** What names mean at one place in a statement. Scopes are immutable; each clause derives its own. */

import type { Routine, View } from '../../catalog/objects.js';
import type { Policy } from '../../catalog/policies.js';
import type { Sql } from '../../engine/sql.js';
import { ambiguousColumn } from '../../errors/binding.js';
import type { Span } from '../../errors/sql-error.js';
import type { Call } from '../../sql/ast/expression.js';
import type { Select, SelectExpression, TableExpr } from '../../sql/ast/query.js';
import { formatName, quoteIfNeeded } from '../../sql/identifiers.js';
import type { Environment } from '../environment.js';
import type { Site, Typed } from '../values/typed.js';
import type { Lookahead } from './calls/lookahead.js';
import type { Compilation } from './compilation.js';
import type { Aggregation } from './queries/aggregation.js';
import type { CommonTable } from './queries/ctes.js';
import type { Windows } from './queries/windows.js';
import { type Column, qualifies, type Relation } from './relation.js';

export type Clause = 'select' | 'where' | 'ON' | 'group by' | 'having' | 'qualify' | 'order by' | 'VALUES' | 'from';

/** What a scope passes on to the queries nested in it. */
interface Inherited {
  readonly env: Environment;
  readonly ctes: ReadonlyMap<string, CommonTable>;
  /** The SQL that defines each CTE around this place, hidden ones too. */
  readonly definitions: readonly Sql[];
  /** The arguments of the SQL function that is being inlined. */
  readonly parameters: ReadonlyMap<string, Typed>;
}

export interface ScopeFields extends Inherited {
  readonly parent: Scope | undefined;
  readonly columns: readonly Column[];
  readonly rowNumber: Sql | undefined;
  readonly clause: Clause;
  /** The select list, of which the first `visibleAliases` items may be named. */
  readonly aliases: readonly SelectExpression[];
  readonly visibleAliases: number;
  /** Present where aggregates are allowed; columns are then read through it. */
  readonly aggregation: Aggregation | undefined;
  readonly windows: Windows | undefined;
  /** Where a handler that this clause calls for every row can run ahead. */
  readonly lookahead?: Lookahead | undefined;
  /** The aggregate or window call whose arguments are being bound. */
  readonly enclosingCall: Call | undefined;
  /** The SELECT whose FROM clause is being bound. */
  readonly reader: Select | undefined;
  /** Binds the items of that FROM clause in the binder's place, where it gives a relation. */
  readonly substitute?: (item: TableExpr) => Relation | undefined;
  /** In the body of a lambda, where the engine allows no subquery. */
  readonly inLambda?: boolean;
  /** Under CONNECT BY, the list of rows from the root down to the current one. */
  readonly ancestry: Sql | undefined;
}

const NOTHING = new Map<string, never>();

export class Scope {
  private constructor(
    readonly compilation: Compilation,
    readonly fields: ScopeFields,
  ) {}

  static root(compilation: Compilation, env = compilation.env): Scope {
    return Scope.empty(compilation, { env, ctes: NOTHING, definitions: [], parameters: NOTHING }, undefined);
  }

  private static empty(
    compilation: Compilation,
    { env, ctes, definitions, parameters }: Inherited,
    parent?: Scope,
  ): Scope {
    return new Scope(compilation, {
      env,
      ctes,
      definitions,
      parameters,
      parent,
      columns: [],
      rowNumber: undefined,
      clause: 'select',
      aliases: [],
      visibleAliases: 0,
      aggregation: undefined,
      windows: undefined,
      enclosingCall: undefined,
      reader: undefined,
      ancestry: undefined,
    });
  }

  get env(): Environment {
    return this.fields.env;
  }

  /** The scope of the body of a view or routine: its schema and its owner's rights, and none of these names. */
  inside(object: View | Routine | Policy): Scope {
    const nothing = (): undefined => undefined;
    const resolver = this.env.resolver.inside(object);
    return Scope.root(this.compilation, { ...this.env, resolver, bind: nothing, local: nothing });
  }

  site(span: Span): Site {
    return { env: this.env, span };
  }

  with(changes: Partial<ScopeFields>): Scope {
    return new Scope(this.compilation, { ...this.fields, ...changes });
  }

  /** A nested scope with the relation's columns, from which this one's can still be reached. */
  over({ columns, rowNumber }: Pick<Relation, 'columns' | 'rowNumber'>): Scope {
    return Scope.empty(this.compilation, this.fields, this).with({ columns, rowNumber });
  }

  /** As `over`, for an expression inside FROM, which may name the aliases of the SELECT that reads it. */
  inFrom(columns: readonly Column[], clause: 'ON' | 'from'): Scope {
    const aliases = this.fields.reader?.items.filter((item) => item.kind === 'item') ?? [];
    return this.over({ columns }).with({ clause, aliases, visibleAliases: aliases.length });
  }

  /** The scope in which each column that holds one constant is that constant. */
  withKnownColumns(): Scope {
    const columns = this.fields.columns.map((column) => (column.known ? { ...column, value: column.known } : column));
    const parent = this.fields.parent?.withKnownColumns();
    return this.with({ columns, parent, aggregation: undefined, windows: undefined, lookahead: undefined });
  }

  /** This scope's own column of that name. */
  column(parts: readonly string[], span: Span): Column | undefined {
    const name = parts.at(-1);
    const qualifier = parts.slice(0, -1);
    const matches = this.fields.columns.filter(
      (column) =>
        column.name === name && (qualifier.length ? qualifies(qualifier, column) : !column.merged && !column.shadowed),
    );
    if (matches.length > 1) throw ambiguousColumn(formatName(parts), span);
    return matches[0];
  }

  aliasesNamed(name: string): SelectExpression[] {
    const { aliases, visibleAliases } = this.fields;
    return aliases.filter(({ alias }, i) => i < visibleAliases && alias?.name === name);
  }

  /** The select item with that alias, and the scope in which to bind it: it sees only the aliases before it. */
  alias(name: string, span: Span): { readonly item: SelectExpression; readonly scope: Scope } | undefined {
    const [item, another] = this.aliasesNamed(name);
    if (!item) return undefined;
    if (another) throw ambiguousColumn(quoteIfNeeded(name), span);
    this.compilation.countAliasUse(span);
    const scope = this.itemScope(this.fields.aliases.indexOf(item));
    // Here the item would be computed for more rows than the select list computes it for.
    const isEarly = this.fields.clause === 'where' || this.fields.enclosingCall;
    return { item, scope: isEarly ? scope.with({ lookahead: undefined }) : scope };
  }

  /** The scope in which this clause binds the select item at that index. */
  itemScope(index: number): Scope {
    // Inside a select item, names prefer columns again.
    const { clause } = this.fields;
    return this.with({ visibleAliases: index, clause: clause === 'order by' ? 'select' : clause });
  }
}
