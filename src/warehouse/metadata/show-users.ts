/** SHOW of roles, users and their access tokens. */

import type { AccessToken } from '../../catalog/access-tokens.js';
import type { Catalog } from '../../catalog/catalog.js';
import { type CatalogObject, loginName, type ObjectKind, textProperty, type User } from '../../catalog/objects.js';
import type { Environment } from '../../compiler/environment.js';
import { created, nameOf, roleName } from '../../compiler/information-schema/facts.js';
import { instant, type Layout, nulls, pick, trueFalse, whole, yn } from '../../compiler/information-schema/layout.js';
import { allOf, common, type Listing, listing, type Request, userSetting } from './listing.js';

/** How many users, roles or database roles a role has been granted to. */
const holders = (kind: ObjectKind) =>
  whole(
    (role: CatalogObject, env) => role.grants.filter(({ grantee }) => env.resolver.catalog.get(grantee, kind)).length,
  );

const heldBy = (catalog: Catalog, { id }: CatalogObject): number =>
  catalog.allRoles().filter((role) => role.grants.some(({ grantee }) => grantee === id)).length;

const ROLE_STATE: Layout<CatalogObject> = {
  ...common('created_on name'),
  is_default: ({ name }, env) => yn(name === userSetting(env, 'DEFAULT_ROLE')),
  is_current: ({ id }, env) => yn(id === env.resolver.role),
  is_inherited: ({ id }, { resolver }) => yn(id !== resolver.role && resolver.primaryRights.roles.has(id)),
};

const ROLE: Layout<CatalogObject> = {
  ...ROLE_STATE,
  assigned_to_users: holders('user'),
  granted_to_roles: holders('role'),
  granted_roles: whole((role, env) => heldBy(env.resolver.catalog, role)),
  ...common('owner comment'),
  is_from_organization_user_group: 'N',
};

const roles = listing({
  level: 'account',
  items: allOf('role'),
  paged: true,
  layout: ROLE,
  terse: pick(ROLE, 'name is_default is_current is_inherited is_from_organization_user_group'),
});

const databaseRoles = listing<CatalogObject>({
  level: 'database',
  items: allOf('databaseRole'),
  paged: true,
  layout: {
    ...ROLE_STATE,
    granted_to_roles: holders('role'),
    granted_to_database_roles: holders('databaseRole'),
    granted_database_roles: whole((role, env) => heldBy(env.resolver.catalog, role)),
    ...common('owner comment owner_role_type'),
  },
});

export const secondaryRolesText = ({ properties }: User): string =>
  JSON.stringify(properties.DEFAULT_SECONDARY_ROLES ?? ['ALL']).toUpperCase();

/** Anyone may list users, but the details are for their owners and for whoever manages grants. */
const detail =
  (read: (user: User) => string | null) =>
  (user: User, { resolver: { rights } }: Environment) =>
    rights.holds(user) || rights.holdsGlobally('MANAGE GRANTS') ? read(user) : null;

const properties = (names: string): Layout<User> =>
  Object.fromEntries(
    names.split(' ').map((name) => [name, detail((user) => textProperty(user, name.toUpperCase()) ?? '')]),
  );

const flag = (read: (user: User) => unknown) => detail((user) => trueFalse(read(user)));

const NEVER = instant(() => null);

const USER: Layout<User> = {
  ...common('name created_on'),
  login_name: detail(loginName),
  display_name: detail((user) => textProperty(user, 'DISPLAY_NAME') ?? user.name),
  ...properties('first_name last_name email mins_to_unlock days_to_expiry comment'),
  disabled: flag((user) => user.properties.DISABLED),
  must_change_password: flag((user) => user.properties.MUST_CHANGE_PASSWORD),
  snowflake_lock: 'false',
  ...properties('default_warehouse default_namespace default_role'),
  default_secondary_roles: detail(secondaryRolesText),
  ext_authn_duo: 'false',
  ...properties('ext_authn_uid mins_to_bypass_mfa'),
  ...common('owner'),
  last_success_login: NEVER,
  expires_at_time: NEVER,
  locked_until_time: NEVER,
  has_password: flag((user) => user.passwordHash),
  has_rsa_public_key: flag(({ properties }) => properties.RSA_PUBLIC_KEY || properties.RSA_PUBLIC_KEY_2),
  type: detail((user) => textProperty(user, 'TYPE') ?? 'PERSON'),
  has_mfa: 'false',
  has_pat: flag((user) => user.tokens?.length),
  has_workload_identity: 'false',
  is_from_organization_user: 'false',
};

const users = listing({
  level: 'account',
  items: allOf('user'),
  paged: true,
  layout: USER,
  terse: pick(
    USER,
    `name created_on display_name first_name last_name email comment has_password has_rsa_public_key type has_mfa
      has_pat has_workload_identity is_from_organization_user`,
  ),
});

type UserToken = AccessToken & { readonly user: User };

/** Without FOR USER, the current user's. */
function tokensOf({ env: { resolver }, within }: Request): UserToken[] {
  const { catalog, viewpoint, rights } = resolver;
  const user = within.kind === 'user' ? within : catalog.get(viewpoint.user, 'user');
  if (user && user.id !== viewpoint.user) rights.require(user, 'MODIFY PROGRAMMATIC AUTHENTICATION METHODS');
  return user?.tokens?.map((token) => ({ ...token, user })) ?? [];
}

function tokenStatus({ expiresAt, disabled }: AccessToken, now: number): string {
  if (expiresAt <= now) return 'EXPIRED';
  return disabled ? 'DISABLED' : 'ACTIVE';
}

const tokens = listing<UserToken>({
  level: 'user',
  items: tokensOf,
  layout: {
    name: nameOf,
    user_name: (token) => token.user.name,
    role_restriction: (token, env) => (token.role === undefined ? null : roleName(token.role, env)),
    expires_at: instant((token) => token.expiresAt),
    status: (token, env) => tokenStatus(token, env.resolver.catalog.now()),
    comment: (token) => token.comment,
    created_on: created,
    ...nulls('created_by mins_to_bypass_network_policy_requirement'),
    rotated_to: (token) => token.rotatedTo,
  },
});

export const USER_LISTINGS: Readonly<Record<string, Listing>> = {
  roles,
  'database roles': databaseRoles,
  users,
  'user pats': tokens,
  'user programmatic access tokens': tokens,
};
