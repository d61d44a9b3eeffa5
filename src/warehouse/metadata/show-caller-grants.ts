/** SHOW CALLER GRANTS. */

import { type CallerGrant, covers } from '../../catalog/caller-grants.js';
import { keywordOf } from '../../catalog/kinds.js';
import { ACCOUNT, type CatalogObject } from '../../catalog/objects.js';
import type { Environment, StoredResult } from '../../compiler/environment.js';
import { created, roleType } from '../../compiler/information-schema/facts.js';
import { type Layout, tabulate, trueFalse } from '../../compiler/information-schema/layout.js';
import { unsupported } from '../../errors/sql-error.js';
import type { ShowGrants } from '../../sql/ast/access.js';
import { findSecurable, fullName, granteeName, underscored, visibleObjects } from './show-grants.js';

interface Item extends CallerGrant {
  readonly holder: CatalogObject;
}

const inheritedFrom = (level: number) => (item: Item, env: Environment) =>
  item.on && item.holder.id !== ACCOUNT ? env.resolver.path(item.holder)[level] : null;

const LAYOUT: Layout<Item> = {
  created_on: created,
  privilege: (item) => item.privilege,
  granted_on: ({ on, holder }) => underscored(on ?? keywordOf(holder)),
  name: ({ on, holder }, env) => (on ? null : fullName(holder, env)),
  is_inherited: ({ on }) => trueFalse(on),
  inherited_from: ({ on, holder }) => on && keywordOf(holder),
  inherited_from_database: inheritedFrom(0),
  inherited_from_schema: inheritedFrom(1),
  granted_to: (item, env) => roleType(item.grantee, env),
  grantee_name: granteeName,
};

function chosen({ filter, span }: ShowGrants, env: Environment): (item: Item) => boolean {
  if (filter.kind === 'account') return ({ holder }) => holder.id === ACCOUNT;
  if (filter.kind === 'to') {
    const { id } = findSecurable(filter.principal, env);
    return ({ grantee }) => grantee === id;
  }
  if (filter.kind !== 'on') throw unsupported('this form of SHOW CALLER GRANTS', span);
  const object = findSecurable(filter.object, env);
  const lineage = env.resolver.catalog.lineage(object);
  const isContainer = object.kind === 'database' || object.kind === 'schema';
  const passesThrough = ({ on }: Item): boolean => isContainer && on !== undefined && on !== 'DATABASE';
  return (item) => lineage.includes(item.holder) && (covers(item, item.holder, object) || passesThrough(item));
}

export function showCallerGrants(statement: ShowGrants, env: Environment): StoredResult {
  const items = visibleObjects(env)
    .toSorted((a, b) => a.id - b.id)
    .flatMap((holder) => holder.callerGrants?.map((grant) => ({ ...grant, holder })) ?? [])
    .filter(({ grantee }) => env.resolver.catalog.record(grantee));
  return tabulate(LAYOUT, items.filter(chosen(statement, env)).slice(0, statement.limit), env);
}
