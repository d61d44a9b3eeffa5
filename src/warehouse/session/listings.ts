/** SHOW of what belongs to sessions: parameters, variables, transactions and locks. */

import { SYSTEM_ROLES } from '../../catalog/bootstrap.js';
import { ACCOUNT, type User } from '../../catalog/objects.js';
import { byName } from '../../catalog/resolver.js';
import { matchesLike } from '../../common/like.js';
import type { StoredResult } from '../../compiler/environment.js';
import { instant, type Layout, tabulate, whole } from '../../compiler/information-schema/layout.js';
import { requireObject } from '../../compiler/object-reference.js';
import { statementInOwnersRights } from '../../errors/session.js';
import type { Show } from '../../sql/ast/statement.js';
import { formatName } from '../../sql/identifiers.js';
import { formatValue } from '../../types/format.js';
import { DEFAULT_PARAMETERS, type ParameterName, parametersAmong } from '../../types/parameters.js';
import { typeDescriptor } from '../metadata/type-descriptor.js';
import type { Run } from '../run.js';
import type { Variable } from '../session-state.js';
import type { Lock } from '../transactions/locks.js';
import type { Transaction } from '../transactions/transaction.js';

/** A user's parameters may be read by that user, and by a role that monitors the user. */
function userOf({ scope, span }: Show, { frame, env, resolver }: Run): User {
  const own = resolver.catalog.existing(frame.session.userId);
  const user = scope?.name
    ? requireObject({ objectKind: 'user', name: scope.name, span }, env, { action: 'SHOW' })
    : own;
  if (user !== own) resolver.rights.require(user, 'MONITOR', span);
  return user as User;
}

function parameters(show: Show, run: Run): StoredResult | undefined {
  const depth = ['account', 'user', 'session'].indexOf(show.scope ? (show.scope.objectKind ?? '') : 'session');
  if (depth < 0) return undefined;
  const levels = [
    { level: 'ACCOUNT', values: parametersAmong(run.catalog.existing(ACCOUNT).properties) },
    { level: 'USER', values: parametersAmong(userOf(show, run).properties) },
    { level: 'SESSION', values: run.frame.session.ownParameters },
  ].slice(0, depth + 1);
  const items = (Object.keys(DEFAULT_PARAMETERS) as ParameterName[])
    .map((name) => ({ name, initial: DEFAULT_PARAMETERS[name], set: levels.findLast(({ values }) => name in values) }))
    .filter(matchesLike(show.like))
    .sort(byName);
  const layout: Layout<(typeof items)[number]> = {
    key: ({ name }) => name,
    value: ({ name, initial, set }) => String(set?.values[name] ?? initial),
    default: ({ initial }) => String(initial),
    level: ({ set }) => set?.level ?? '',
    description: '',
    type: ({ initial }) => (typeof initial).toUpperCase(),
  };
  return tabulate(layout, items, run.env);
}

const VARIABLE: Layout<Variable & { readonly name: string }> = {
  session_id: whole((_, env) => env.session.id),
  created_on: instant((variable) => variable.createdAt),
  updated_on: instant((variable) => variable.updatedAt),
  name: (variable) => variable.name,
  value: ({ value, type }, env) => (value === null ? null : formatValue(value, type, env.parameters)),
  type: ({ type }) => (typeDescriptor(type) as { type: string }).type.toLowerCase(),
  comment: '',
};

function variables({ like }: Show, { frame, env }: Run): StoredResult {
  if (frame.rights !== 'caller') throw statementInOwnersRights('SHOW VARIABLES');
  const items = [...frame.session.variables].map(([name, variable]) => ({ ...variable, name }));
  return tabulate(VARIABLE, items.filter(matchesLike(like)).sort(byName), env);
}

/** Each user sees their own. IN ACCOUNT shows everyone's to an account administrator. */
const isShown = ({ session }: Transaction, { scope }: Show, { frame, resolver }: Run): boolean =>
  session.userId === frame.session.userId ||
  (scope?.objectKind === 'account' && resolver.rights.roles.has(SYSTEM_ROLES.ACCOUNTADMIN));

const TRANSACTION: Layout<Transaction> = {
  id: whole(({ id }) => id),
  user: ({ session }) => session.userName,
  session: whole(({ session }) => session.id),
  name: ({ name }) => name,
  started_on: instant(({ startedAt }) => startedAt),
  state: 'running',
  scope: whole(() => 0),
};

function transactions(show: Show, run: Run): StoredResult {
  const open = [...run.services.transactions.values()].filter((transaction) => isShown(transaction, show, run));
  return tabulate(TRANSACTION, open, run.env);
}

const LOCK: Layout<Lock & { readonly isHeld: boolean }> = {
  resource: ({ table }, env) => formatName(env.resolver.path(table)),
  type: 'PARTITIONS',
  transaction: whole(({ owner }) => owner.id),
  transaction_started_on: instant(({ owner }) => owner.startedAt),
  status: ({ isHeld }) => (isHeld ? 'HOLDING' : 'WAITING'),
  acquired_on: instant(({ isHeld, since }) => (isHeld ? since : null)),
  query_id: ({ queryId }) => queryId,
};

/** To Snowflake, an INSERT holds no lock. */
function locks(show: Show, run: Run): StoredResult {
  const { held, awaited } = run.services.locks;
  const items = [...held, ...awaited]
    .map((lock, i) => ({ ...lock, isHeld: i < held.length }))
    .filter(({ mode, owner, table }) => mode !== 'append' && isShown(owner, show, run) && run.resolver.sees(table));
  return tabulate(LOCK, items, run.env);
}

const SUBJECTS = new Map(Object.entries({ parameters, variables, transactions, locks }));

/** The result, unless the statement is about objects of the catalog. */
export const sessionListing = (show: Show, run: Run): StoredResult | undefined =>
  SUBJECTS.get(show.subject)?.(show, run);
