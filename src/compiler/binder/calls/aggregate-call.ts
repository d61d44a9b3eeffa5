/** What aggregate and window calls have in common: their modifiers, arguments and DuckDB's call syntax. */

import { EMPTY, raw, type Sql, type SqlPart, sql } from '../../../engine/sql.js';
import { invalidOrderBy, modifierNotAllowed } from '../../../errors/binding.js';
import type { Call } from '../../../sql/ast/expression.js';
import type { AggregateEntry, AggregateOptions, AggregateSite } from '../../functions/entry.js';
import type { Site, Typed } from '../../values/typed.js';
import { withArguments } from '../expressions/constants.js';
import { bindExpr } from '../expressions/expression.js';
import { describeExpr, fingerprint } from '../expressions/fingerprint.js';
import { orderBySql, sortItem } from '../queries/sorting.js';
import type { Scope } from '../scope.js';
import { builtinName } from './arguments.js';
import { callSite } from './calls.js';
import { chooseOverload } from './overloads.js';

type Modifier = NonNullable<AggregateEntry['modifiers']>[number];

/** The modifiers that a call has, with the words for each. */
export function modifiersOf(call: Call): Map<Modifier, string> {
  const present = new Map<Modifier, string>();
  if (call.distinct) present.set('distinct', 'DISTINCT');
  if (call.withinGroup) present.set('withinGroup', 'WITHIN GROUP');
  if (call.nulls) present.set('nulls', `${call.nulls.toUpperCase()} NULLS`);
  if (call.from) present.set('from', `FROM ${call.from.toUpperCase()}`);
  return present;
}

export function aggregateSql(name: string, args: readonly SqlPart[], options: AggregateOptions, site: Site): Sql {
  const distinct = options.distinct ? raw('DISTINCT ') : EMPTY;
  const nulls = options.ignoreNulls ? raw(' IGNORE NULLS') : EMPTY;
  const filter = options.filter ? sql` FILTER (WHERE ${options.filter})` : EMPTY;
  return sql`${raw(name)}(${distinct}${args}${orderBySql(options.orderBy ?? [], site)}${nulls})${filter}`;
}

/** Where a call's rows come from: a group or a window. */
export interface AggregateHost extends Pick<AggregateSite, 'run' | 'window'> {
  hold(value: Typed): Typed;
  /** Throws if the entry cannot be used here. */
  admit(entry: AggregateEntry, name: string): void;
}

/** After DISTINCT only the argument is left to sort by. */
function checkDistinctOrder({ args: [arg], withinGroup = [] }: Call, scope: Scope): void {
  const other = arg && withinGroup.find(({ expr }) => fingerprint(expr, scope) !== fingerprint(arg.value, scope));
  if (other) throw invalidOrderBy(describeExpr(other.expr, scope), other.span);
}

export function applyAggregate(
  entries: readonly AggregateEntry[],
  call: Call,
  scope: Scope,
  host: AggregateHost,
): Typed {
  const name = builtinName(call, scope);
  const site = callSite(name, scope, call.span, call);
  const { signature: entry, args } = withArguments(call, scope, (given) => chooseOverload(entries, given, site));
  host.admit(entry, name);
  for (const [modifier, words] of modifiersOf(call)) {
    if (!entry.modifiers?.includes(modifier)) throw modifierNotAllowed(words, name, call.span);
  }
  if (call.distinct) checkDistinctOrder(call, scope);
  const withinGroup = (call.withinGroup ?? []).map((item) =>
    sortItem(host.hold(bindExpr(item.expr, scope)), item, scope.env),
  );
  const held = args.map((arg) => arg && host.hold(arg));
  return entry.bind(held, {
    ...site,
    withinGroup,
    distinct: call.distinct ?? false,
    ignoreNulls: call.nulls === 'ignore',
    fromLast: call.from === 'last',
    run: host.run,
    ...(host.window && { window: host.window }),
  });
}
