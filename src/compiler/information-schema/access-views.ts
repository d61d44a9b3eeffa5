/** The views of INFORMATION_SCHEMA about roles and privileges. */

import { keywordOf } from '../../catalog/kinds.js';
import { ACCOUNT, type CatalogObject, type Grant, type ObjectKind } from '../../catalog/objects.js';
import type { Environment } from '../environment.js';
import { created, databaseOf, grantedName, nameOf, ownerOf, roleName, roleType, schemaOf } from './facts.js';
import { type Layout, yesNo } from './layout.js';
import { type Survey, type SystemView, systemView } from './view.js';

export interface GrantItem extends Grant {
  readonly object: CatalogObject;
}

/** The privileges on an object, ownership first. */
export function grantItems(object: CatalogObject, env: Environment): GrantItem[] {
  const { owner, createdAt } = object;
  const ownership = { privilege: 'OWNERSHIP', grantee: owner, grantor: owner, grantOption: true, createdAt };
  return [ownership, ...object.grants]
    .filter(({ grantee }) => roleName(grantee, env))
    .map((grant) => ({ ...grant, object }));
}

/** The grants on objects of these kinds that the roles made or received. */
const grantsOn =
  (kinds: readonly ObjectKind[], privilege?: string) =>
  ({ list, env }: Survey): GrantItem[] => {
    const { roles } = env.resolver.rights;
    return kinds
      .flatMap((kind) => list(kind))
      .flatMap((object) => grantItems(object, env))
      .filter((grant) => grant.privilege === (privilege ?? grant.privilege))
      .filter(({ grantor, grantee }) => roles.has(grantor) || roles.has(grantee));
  };

const privileges = (prefix: string, extra: Layout<GrantItem>): Layout<GrantItem> => ({
  GRANTOR: (grant, env) => roleName(grant.grantor, env),
  GRANTEE: (grant, env) => roleName(grant.grantee, env),
  GRANTED_TO: (grant, env) => roleType(grant.grantee, env),
  [`${prefix}_CATALOG`]: (grant, env) => databaseOf(grant.object, env),
  [`${prefix}_SCHEMA`]: (grant, env) => schemaOf(grant.object, env),
  [`${prefix}_NAME`]: (grant) => grantedName(grant.object),
  ...extra,
  CREATED: created,
});

const PRIVILEGE: Layout<GrantItem> = {
  PRIVILEGE_TYPE: (grant) => grant.privilege,
  IS_GRANTABLE: (grant) => yesNo(grant.grantOption),
};

const ON_OBJECT = privileges('OBJECT', { OBJECT_TYPE: (grant) => keywordOf(grant.object), ...PRIVILEGE });

const IN_DATABASE: readonly ObjectKind[] = ['database', 'schema', 'table', 'view', 'sequence', 'function', 'procedure'];

const enabledRoles = ({ env: { resolver } }: Survey): CatalogObject[] =>
  resolver.list('role', resolver.catalog.existing(ACCOUNT)).filter(({ id }) => resolver.rights.roles.has(id));

function applicableRoles({ env }: Survey): GrantItem[] {
  const { catalog, viewpoint } = env.resolver;
  const held = catalog.rolesOf(viewpoint.user ?? viewpoint.role);
  return catalog
    .children(ACCOUNT, 'role')
    .flatMap((role) => grantItems(role, env))
    .filter(({ privilege, grantee }) => privilege === 'USAGE' && held.has(grantee));
}

export const ACCESS_VIEWS: Readonly<Record<string, SystemView>> = {
  APPLICABLE_ROLES: systemView('The roles that can be applied to the current user', applicableRoles, {
    GRANTEE: (grant, env) => roleName(grant.grantee, env),
    ROLE_NAME: (grant) => grant.object.name,
    ROLE_OWNER: (grant, env) => ownerOf(grant.object, env),
    IS_GRANTABLE: 'NO',
  }),
  ENABLED_ROLES: systemView('The roles that are enabled to the current user', enabledRoles, {
    ROLE_NAME: nameOf,
    ROLE_OWNER: ownerOf,
  }),
  OBJECT_PRIVILEGES: systemView('The privileges on the objects in this database', grantsOn(IN_DATABASE), ON_OBJECT),
  TABLE_PRIVILEGES: systemView(
    'The privileges on the tables in this database',
    grantsOn(['table', 'view']),
    privileges('TABLE', { ...PRIVILEGE, WITH_HIERARCHY: 'NO' }),
  ),
  USAGE_PRIVILEGES: systemView(
    'The usage privileges on the sequences in this database',
    grantsOn(['sequence'], 'USAGE'),
    ON_OBJECT,
  ),
};
