/** The properties of network rules, secrets and integrations, and those that name them or a package repository. */

import { PACKAGE_REPOSITORIES } from '../../catalog/bootstrap.js';
import { listOf } from '../../catalog/external-access.js';
import type { CatalogObject, ObjectKind, PropertyValue } from '../../catalog/objects.js';
import { doesNotExist } from '../../errors/catalog.js';
import { missingOptions } from '../../errors/ddl.js';
import { invalidParameterValue } from '../../errors/session.js';
import { fail, unsupported } from '../../errors/sql-error.js';
import { parseDestination } from '../../handlers/network/destinations.js';
import type { Property, PropertySyntax } from '../../sql/ast/ddl.js';
import { formatName } from '../../sql/identifiers.js';
import { parseObjectName } from '../../sql/parse.js';
import type { Run } from '../run.js';

const REFERRED_KINDS: Readonly<Record<string, ObjectKind>> = {
  ALLOWED_AUTHENTICATION_SECRETS: 'secret',
  ALLOWED_NETWORK_RULES: 'networkRule',
  EXTERNAL_ACCESS_INTEGRATIONS: 'integration',
  SECRETS: 'secret',
};

function partsOf(value: PropertySyntax, { name }: Property): readonly string[] {
  if (value.kind === 'name') return value.parts;
  return value.kind === 'string' ? parseObjectName(value.value) : fail(invalidParameterValue(name, value.kind));
}

/** The stored form of a property that names other objects, each of which must be visible. Of any other, undefined. */
export function readReferences(property: Property, { resolver }: Run): PropertyValue | undefined {
  const { name, value, span } = property;
  if (name.endsWith('ARTIFACT_REPOSITORY')) {
    const repository = formatName(partsOf(value, property));
    return PACKAGE_REPOSITORIES.includes(repository)
      ? repository
      : fail(doesNotExist('Artifact repository', repository, span));
  }
  const kind = REFERRED_KINDS[name];
  if (!kind) return undefined;
  const fullName = (item: PropertySyntax): string =>
    formatName(resolver.path(resolver.object(kind, partsOf(item, property), { action: 'USE', span })));
  if (name === 'SECRETS' && value.kind === 'properties')
    return value.properties.map((entry) => [entry.name, fullName(entry.value)]);
  if (value.kind === 'list' && (name !== 'SECRETS' || value.items.length === 0)) return value.items.map(fullName);
  const word = value.kind === 'name' && name === 'ALLOWED_AUTHENTICATION_SECRETS' ? value.parts.join() : value.kind;
  return { ALL: ['ALL'], NONE: [] }[word] ?? fail(invalidParameterValue(name, word));
}

const REQUIRED_BY_TYPE: Readonly<Record<string, readonly string[]>> = {
  'networkRule HOST_PORT': ['MODE'],
  'secret GENERIC_STRING': ['SECRET_STRING'],
  'secret PASSWORD': ['USERNAME', 'SECRET_PASSWORD'],
  'integration ': ['ALLOWED_NETWORK_RULES', 'ENABLED'],
};

/** Checks a network rule, secret or integration that has been made or altered. */
export function checkExternalAccess(object: CatalogObject): void {
  const { kind, properties } = object;
  if (kind !== 'networkRule' && kind !== 'secret' && kind !== 'integration') return;
  const { TYPE = '', MODE = 'EGRESS' } = properties;
  const required =
    REQUIRED_BY_TYPE[`${kind} ${String(TYPE).toUpperCase()}`] ??
    fail(TYPE ? unsupported(`TYPE = ${TYPE}`) : missingOptions(['TYPE']));
  const missing = required.find((name) => !(name in properties));
  if (missing) throw missingOptions([missing.replace('SECRET_PASSWORD', 'PASSWORD')]);
  if (String(MODE).toUpperCase() !== 'EGRESS') throw unsupported(`MODE = ${MODE}`);
  const invalid = listOf(object, 'VALUE_LIST').find((text) => !parseDestination(text));
  if (invalid !== undefined) throw invalidParameterValue('VALUE_LIST', invalid);
}
