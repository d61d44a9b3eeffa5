/** SHOW GRANTS and SHOW FUTURE GRANTS. */

import { keywordOf } from '../../catalog/kinds.js';
import { ACCOUNT, type CatalogObject, type FutureGrant, type Grant, isRole } from '../../catalog/objects.js';
import { byName } from '../../catalog/resolver.js';
import type { Environment, StoredResult } from '../../compiler/environment.js';
import { type GrantItem, grantItems } from '../../compiler/information-schema/access-views.js';
import { created, grantedName, roleName, roleType } from '../../compiler/information-schema/facts.js';
import { type Layout, tabulate, trueFalse } from '../../compiler/information-schema/layout.js';
import { requireObject } from '../../compiler/object-reference.js';
import { unreachable, unsupported } from '../../errors/sql-error.js';
import type { GrantFilter, Principal, ShowGrants } from '../../sql/ast/access.js';
import type { ObjectReference } from '../../sql/ast/ddl.js';
import { formatName } from '../../sql/identifiers.js';
import { futureGrantsOf } from '../access/future-grants.js';

export const underscored = (keyword: string): string => keyword.replaceAll(' ', '_');

export const fullName = (object: CatalogObject, env: Environment): string =>
  formatName([...env.resolver.path(object).slice(0, -1), grantedName(object)]);

/** A database role is named with its database. */
export const granteeName = ({ grantee }: Pick<Grant, 'grantee'>, { resolver }: Environment): string =>
  formatName(resolver.path(resolver.catalog.existing(grantee)));

const grantedTo = (grant: Grant, env: Environment) => roleType(grant.grantee, env);
const grantedBy = (grant: Grant, env: Environment): string => roleName(grant.grantor, env) ?? '';

const WHAT: Layout<GrantItem> = {
  created_on: created,
  privilege: (grant) => grant.privilege,
  granted_on: (grant) => underscored(keywordOf(grant.object)),
  name: (grant, env) => fullName(grant.object, env),
};

const WHO: Layout<GrantItem> = {
  granted_to: grantedTo,
  grantee_name: granteeName,
  grant_option: (grant) => trueFalse(grant.grantOption),
  granted_by: grantedBy,
};

const ON_OBJECT: Layout<GrantItem> = {
  ...WHAT,
  ...WHO,
  granted_by_role_type: (grant, env) => roleType(grant.grantor, env) ?? '',
};

const TO_USER: Layout<GrantItem> = {
  ...WHAT,
  role: (grant, env) => (isRole(grant.object) ? fullName(grant.object, env) : null),
  ...WHO,
};

const OF_ROLE: Layout<GrantItem> = {
  created_on: created,
  role: (grant, env) => fullName(grant.object, env),
  granted_to: grantedTo,
  grantee_name: granteeName,
  granted_by: grantedBy,
};

const FUTURE: Layout<FutureGrant & GrantItem> = {
  created_on: created,
  privilege: (grant) => grant.privilege,
  grant_on: (grant) => underscored(grant.on),
  name: (grant, env) => `${fullName(grant.object, env)}.<${underscored(grant.on)}>`,
  grant_to: grantedTo,
  grantee_name: granteeName,
  grant_option: (grant) => trueFalse(grant.grantOption),
};

export const findSecurable = (reference: ObjectReference | Principal, env: Environment): CatalogObject =>
  requireObject(reference, env, { action: 'SHOW GRANTS', inspecting: true, anyRelation: true });

/** Every object that can carry grants and that the roles can see, with all that holds it. */
export function visibleObjects({ resolver }: Environment): CatalogObject[] {
  const { catalog } = resolver;
  const isShown = (level: CatalogObject): boolean =>
    level.id === ACCOUNT || (level.droppedAt === undefined && resolver.sees(level));
  return [...catalog.all()].filter(
    (object) => catalog.record(object.parent)?.kind !== 'table' && catalog.lineage(object).every(isShown),
  );
}

function sorted<T extends GrantItem>(grants: readonly T[], env: Environment): T[] {
  const keyed = grants.map((grant) => ({
    grant,
    name: [keywordOf(grant.object), fullName(grant.object, env), grant.privilege].join('\0'),
  }));
  return keyed.sort(byName).map(({ grant }) => grant);
}

function futureGrants(filter: GrantFilter, env: Environment): (FutureGrant & GrantItem)[] {
  const within = (object: CatalogObject) =>
    futureGrantsOf(object)
      .filter((grant) => roleName(grant.grantee, env))
      .map((grant) => ({ ...grant, object }));
  if (filter.kind === 'in') return within(findSecurable(filter.object, env));
  if (filter.kind !== 'to') throw unsupported('this form of SHOW FUTURE GRANTS');
  const { id } = findSecurable(filter.principal, env);
  return visibleObjects(env)
    .flatMap(within)
    .filter(({ grantee }) => grantee === id);
}

const grantsTo = (id: number | undefined, env: Environment): GrantItem[] =>
  visibleObjects(env)
    .flatMap((object) => grantItems(object, env))
    .filter(({ grantee }) => grantee === id);

export function showGrants({ filter, future, limit }: ShowGrants, env: Environment): StoredResult {
  const result = <T extends GrantItem>(layout: Layout<T>, grants: readonly T[]): StoredResult =>
    tabulate(layout, sorted(grants, env).slice(0, limit), env);
  if (future) return result(FUTURE, futureGrants(filter, env));
  switch (filter.kind) {
    case 'mine':
      return result(TO_USER, grantsTo(env.resolver.viewpoint.user, env));
    case 'account':
      return result(ON_OBJECT, grantItems(env.resolver.catalog.existing(ACCOUNT), env));
    case 'on':
    case 'in':
      return result(ON_OBJECT, grantItems(findSecurable(filter.object, env), env));
    case 'to': {
      const grantee = findSecurable(filter.principal, env);
      return result(grantee.kind === 'user' ? TO_USER : { ...WHAT, ...WHO }, grantsTo(grantee.id, env));
    }
    case 'of': {
      const grants = grantItems(findSecurable(filter.principal, env), env);
      return result(
        OF_ROLE,
        grants.filter(({ privilege }) => privilege === 'USAGE'),
      );
    }
    default:
      return unreachable(filter);
  }
}
