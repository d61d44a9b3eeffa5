/** Functions that report the session, its namespace and its roles. All are known when the statement compiles. */

import { ACCOUNT, type CatalogObject } from '../../catalog/objects.js';
import type { Resolver } from '../../catalog/resolver.js';
import { formatName } from '../../sql/identifiers.js';
import { tryParseObjectName } from '../../sql/parse.js';
import { ARRAY, BOOLEAN, VARCHAR } from '../../types/data-type.js';
import { formatValue } from '../../types/format.js';
import { encodeVariant } from '../../types/variant/index.js';
import type { Environment } from '../environment.js';
import { computed, constant } from '../values/typed.js';
import { type Entry, scalar } from './entry.js';
import { fixed, integer, optional, text } from './params.js';

/** The Snowflake release whose behaviour is followed. Clients compare it with the versions that they need. */
export const SNOWFLAKE_VERSION = '9.40.0';

const ACCOUNT_NAME = 'QUINZEE';

const fact = (name: string, read: (env: Environment) => string | null): Entry =>
  scalar({ names: [name], params: [], bind: (_, { env }) => constant(read(env), VARCHAR) });

const roleTest = (name: string, holds: (env: Environment, role: string) => boolean): Entry =>
  scalar({
    names: [name],
    params: [text],
    bind: (args, site) => computed(site, args, BOOLEAN, (role: string) => holds(site.env, role)),
  });

/** The names of the roles granted to the session's user, directly or not. */
function availableRoles({ resolver: { catalog }, session, simulated }: Environment): string[] {
  const user = catalog.find(ACCOUNT, 'user', simulated?.user ?? session.user);
  return [...(user ? catalog.rolesOf(user.id) : [])].flatMap((id) => catalog.get(id, 'role')?.name ?? []).sort();
}

function secondaryRoles(env: Environment): string {
  const { secondaryRoles: chosen, role } = env.session;
  if (chosen !== 'all') return JSON.stringify({ roles: chosen.join(','), value: chosen.join(',') });
  const others = availableRoles(env).filter((name) => name !== role && name !== 'PUBLIC');
  return JSON.stringify({ roles: others.join(','), value: 'ALL' });
}

/** A policy reports the namespace and the invoker of what it protects, not its own. */
const invoker = ({ reader, resolver }: Environment): Resolver => reader ?? resolver;

const isActive = ({ resolver, simulated }: Environment, role: CatalogObject | undefined): boolean =>
  !!role && (simulated?.roles ?? resolver.statementRights.roles).has(role.id);

function hasDatabaseRole(env: Environment, name: string): boolean {
  const { catalog, database } = invoker(env);
  const role = tryParseObjectName(name)?.at(-1) ?? name;
  return !!database && isActive(env, catalog.find(database.id, 'databaseRole', role));
}

function invokerHas(env: Environment, name: string): boolean {
  const { catalog, primaryRights } = invoker(env);
  const role = catalog.find(ACCOUNT, 'role', name);
  return !!role && primaryRights.roles.has(role.id);
}

export const contextFunctions: readonly Entry[] = [
  fact('CURRENT_ACCOUNT', () => ACCOUNT_NAME),
  fact('CURRENT_ACCOUNT_NAME', () => ACCOUNT_NAME),
  fact('CURRENT_ORGANIZATION_NAME', () => 'LOCAL'),
  fact('CURRENT_REGION', () => 'LOCAL'),
  fact('CURRENT_IP_ADDRESS', () => '127.0.0.1'),
  fact('CURRENT_VERSION', () => SNOWFLAKE_VERSION),
  fact('CURRENT_ROLE_TYPE', () => 'ROLE'),
  fact('CURRENT_ORGANIZATION_USER', () => null),
  fact('INVOKER_SHARE', () => null),
  fact('CURRENT_CLIENT', ({ session }) => session.client),
  fact('CURRENT_USER', ({ session, simulated }) => simulated?.user ?? session.user),
  fact('CURRENT_ROLE', ({ session, simulated }) => simulated?.role ?? session.role),
  fact('CURRENT_SESSION', ({ session }) => String(session.id)),
  fact('CURRENT_STATEMENT', ({ session }) => session.statementText),
  fact('CURRENT_TRANSACTION', ({ session }) => session.transactionId),
  fact('LAST_TRANSACTION', ({ session }) => session.lastTransactionId),
  fact('CURRENT_WAREHOUSE', ({ session }) => session.warehouse),
  fact('CURRENT_DATABASE', (env) => invoker(env).database?.name ?? null),
  fact('CURRENT_SCHEMA', (env) => invoker(env).schema?.name ?? null),
  fact('CURRENT_SCHEMAS', ({ resolver }) => {
    const names = resolver.searchPath.map((schema) => JSON.stringify(formatName(resolver.path(schema))));
    return `[${names.join(', ')}]`;
  }),
  fact('CURRENT_AVAILABLE_ROLES', (env) => JSON.stringify(availableRoles(env))),
  fact('CURRENT_SECONDARY_ROLES', secondaryRoles),
  fact('INVOKER_ROLE', (env) => env.resolver.catalog.existing(invoker(env).role).name),
  roleTest('IS_ROLE_IN_SESSION', (env, role) => isActive(env, env.resolver.catalog.find(ACCOUNT, 'role', role))),
  roleTest('IS_DATABASE_ROLE_IN_SESSION', hasDatabaseRole),
  roleTest('IS_GRANTED_TO_INVOKER_ROLE', invokerHas),
  scalar({
    names: ['ALL_USER_NAMES'],
    params: [],
    bind(_, { env }) {
      const users = env.resolver.catalog
        .contents(ACCOUNT)
        .filter((object) => object.kind === 'user' && !object.droppedAt);
      return constant(encodeVariant(users.map(({ name }) => name).sort()), ARRAY);
    },
  }),
  scalar({
    names: ['LAST_QUERY_ID'],
    params: [optional(fixed(integer))],
    bind: ([position], { env }) => constant(env.session.queryId(Number(position?.constant ?? -1)), VARCHAR),
  }),
  scalar({
    names: ['GETVARIABLE'],
    params: [fixed(text)],
    bind([name], { env }) {
      const found = env.session.variable(String(name.constant));
      return constant(
        found && found.value !== null ? formatValue(found.value, found.type, env.parameters) : null,
        VARCHAR,
      );
    },
  }),
];
