/** Network rules, secrets and integrations, and what a routine may reach through them. */

import { accessRefused, secretNotAllowed } from '../errors/handlers.js';
import { fail } from '../errors/sql-error.js';
import { parseObjectName } from '../sql/parse.js';
import type { Catalog } from './catalog.js';
import { ACCOUNT, type CatalogObject, type ObjectBase, type ObjectOf, type Routine } from './objects.js';
import { Resolver } from './resolver.js';

/** All that these hold is in their properties. They name each other in full, so that one may be replaced. */
export interface ExternalAccessObject extends ObjectBase {
  readonly kind: 'networkRule' | 'secret' | 'integration';
}

export const listOf = ({ properties }: ObjectBase, name: string): string[] =>
  [properties[name] ?? []].flat().map(String);

/** A routine's SECRETS: the name that its code uses for each, and the secret's own. */
export const secretAliases = ({ properties }: Routine): [alias: string, secret: string][] =>
  (properties.SECRETS ?? []) as [string, string][];

export interface ExternalAccess {
  /** Each is a host, optionally with a port. */
  readonly destinations: readonly string[];
  readonly secrets: ReadonlyMap<string, CatalogObject>;
}

const NO_ACCESS: ExternalAccess = { destinations: [], secrets: new Map() };

/** Checks, as things stand now, that the routine's owner may use all that it names. */
export function externalAccessOf(routine: Routine, catalog: Catalog): ExternalAccess {
  if (!routine.properties.EXTERNAL_ACCESS_INTEGRATIONS && !routine.properties.SECRETS) return NO_ACCESS;
  const viewpoint = { session: 0, role: routine.owner, secondaryRoles: [], database: null, schema: null };
  const resolver = new Resolver(catalog, viewpoint);
  const held = <Kind extends 'integration' | 'secret'>(kind: Kind, name: string, privilege: string): ObjectOf<Kind> => {
    const object = resolver.object(kind, parseObjectName(name), { action: privilege });
    resolver.rights.require(object, privilege);
    return object;
  };
  const integrations = listOf(routine, 'EXTERNAL_ACCESS_INTEGRATIONS').map((name) =>
    held('integration', name, 'USAGE'),
  );
  const disabled = integrations.find(({ properties }) => !properties.ENABLED);
  if (disabled) throw accessRefused(`Integration '${disabled.name}' is not enabled.`);
  const listed = (property: string): string[] => integrations.flatMap((integration) => listOf(integration, property));
  const allowed = listed('ALLOWED_AUTHENTICATION_SECRETS');
  const secrets = secretAliases(routine).map(([alias, name]): [string, CatalogObject] => [
    alias,
    allowed.includes('ALL') || allowed.includes(name) ? held('secret', name, 'READ') : fail(secretNotAllowed(name)),
  ]);
  const destinations = listed('ALLOWED_NETWORK_RULES').flatMap((name) => {
    const [databaseName = '', schemaName = '', ruleName = ''] = parseObjectName(name);
    const database = catalog.find(ACCOUNT, 'database', databaseName);
    const schema = database && catalog.find(database.id, 'schema', schemaName);
    const rule = schema && catalog.find(schema.id, 'networkRule', ruleName);
    return rule ? listOf(rule, 'VALUE_LIST') : [];
  });
  return { destinations, secrets: new Map(secrets) };
}
