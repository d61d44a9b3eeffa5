/** SHOW of databases, schemas, warehouses, roles and users. */

import type { AccessToken } from '../../catalog/access-tokens.js';
import type { Catalog } from '../../catalog/catalog.js';
import { warehouseSettings } from '../../catalog/kinds.js';
import {
  type CatalogObject,
  type Database,
  loginName,
  type ObjectKind,
  type Schema,
  textProperty,
  type User,
  type Warehouse,
} from '../../catalog/objects.js';
import type { Environment } from '../../compiler/environment.js';
import { altered, created, nameOf, roleName } from '../../compiler/information-schema/facts.js';
import {
  instant,
  type Layout,
  NO_NUMBER,
  nulls,
  pick,
  trueFalse,
  whole,
  yn,
} from '../../compiler/information-schema/layout.js';
import { common, type Listing, listing, type Request, terse } from './listing.js';
import { RETENTION } from './show-relations.js';

const all =
  <Kind extends ObjectKind>(kind: Kind) =>
  ({ env, within, show }: Request) =>
    env.resolver.list(kind, within, { includeDropped: show.history });

function userSetting({ resolver }: Environment, name: string): string | undefined {
  const user = resolver.catalog.get(resolver.viewpoint.user, 'user');
  return (user && textProperty(user, name)?.toUpperCase()) ?? undefined;
}

const options = (container: Database | Schema): string =>
  [container.transient && 'TRANSIENT', container.kind === 'schema' && container.managed && 'MANAGED ACCESS']
    .filter(Boolean)
    .join(', ');

const databases = listing<Database>({
  level: 'account',
  items: all('database'),
  paged: true,
  terse: terse('STANDARD'),
  layout: {
    ...common('created_on name'),
    is_default: 'N',
    is_current: ({ id }, env) => yn(id === env.resolver.database?.id),
    origin: '',
    ...common('owner comment'),
    options,
    ...RETENTION,
    kind: 'STANDARD',
    ...common('owner_role_type'),
    ...nulls('object_visibility data_quality_monitoring_settings resharing_settings'),
  },
});

const schemas = listing<Schema>({
  level: 'database',
  items: all('schema'),
  paged: true,
  terse: terse(null),
  layout: {
    ...common('created_on name'),
    is_default: 'N',
    is_current: ({ id }, env) => yn(id === env.resolver.schema?.id),
    ...common('database_name owner comment'),
    options,
    ...RETENTION,
    ...common('owner_role_type'),
    ...nulls('classification_profile_database classification_profile_schema classification_profile object_visibility'),
    is_nested: 'false',
  },
});

const NONE = whole(() => 0);

const warehouses = listing<Warehouse>({
  level: 'account',
  items: all('warehouse'),
  layout: {
    ...common('name'),
    state: (item) => (item.suspended ? 'SUSPENDED' : 'STARTED'),
    type: (item) => warehouseSettings(item).WAREHOUSE_TYPE,
    size: (item) => warehouseSettings(item).WAREHOUSE_SIZE,
    min_cluster_count: whole((item) => warehouseSettings(item).MIN_CLUSTER_COUNT),
    max_cluster_count: whole((item) => warehouseSettings(item).MAX_CLUSTER_COUNT),
    started_clusters: whole((item) => Number(!item.suspended)),
    running: NONE,
    queued: NONE,
    is_default: ({ name }, env) => yn(name === userSetting(env, 'DEFAULT_WAREHOUSE')),
    is_current: ({ name }, env) => yn(name === env.session.warehouse),
    auto_suspend: whole((item) => warehouseSettings(item).AUTO_SUSPEND),
    auto_resume: (item) => trueFalse(warehouseSettings(item).AUTO_RESUME),
    available: '',
    provisioning: '',
    quiescing: '',
    other: '',
    created_on: created,
    resumed_on: altered,
    updated_on: altered,
    ...common('owner comment'),
    enable_query_acceleration: (item) => trueFalse(warehouseSettings(item).ENABLE_QUERY_ACCELERATION),
    query_acceleration_max_scale_factor: whole((item) => warehouseSettings(item).QUERY_ACCELERATION_MAX_SCALE_FACTOR),
    resource_monitor: 'null',
    actives: NONE,
    pendings: NONE,
    failed: NONE,
    suspended: NONE,
    uuid: (item) => String(item.id),
    scaling_policy: (item) => warehouseSettings(item).SCALING_POLICY,
    ...common('owner_role_type'),
    resource_constraint: (item) => textProperty(item, 'RESOURCE_CONSTRAINT') ?? 'STANDARD_GEN_2',
    generation: (item) => textProperty(item, 'GENERATION') ?? '2',
    query_throughput_multiplier: NO_NUMBER,
    ...nulls('max_query_performance_level disabled_reasons tables'),
  },
});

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
  items: all('role'),
  paged: true,
  layout: ROLE,
  terse: pick(ROLE, 'name is_default is_current is_inherited is_from_organization_user_group'),
});

const databaseRoles = listing<CatalogObject>({
  level: 'database',
  items: all('databaseRole'),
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
  items: all('user'),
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

export const ACCOUNT_LISTINGS: Readonly<Record<string, Listing>> = {
  databases,
  schemas,
  warehouses,
  roles,
  'database roles': databaseRoles,
  users,
  'user pats': tokens,
  'user programmatic access tokens': tokens,
};
