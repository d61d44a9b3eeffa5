/** Reads the `NAME = value` options of CREATE and ALTER, checks them against the kind, and applies them. */

import { type DescribedKind, KINDS, type PropertyType } from '../../catalog/kinds.js';
import type { CatalogObject, Properties, PropertyValue } from '../../catalog/objects.js';
import { hashPassword } from '../../catalog/passwords.js';
import { parseCollation } from '../../compiler/values/collation.js';
import { daysTooMany, invalidProperty, invalidPropertyValue } from '../../errors/ddl.js';
import { invalidParameterValue } from '../../errors/session.js';
import { at, fail, type Span, unsupported } from '../../errors/sql-error.js';
import { duplicateProperty } from '../../errors/syntax.js';
import type { Property, PropertySyntax } from '../../sql/ast/ddl.js';
import type { Identifier } from '../../sql/ast/expression.js';
import { formatName } from '../../sql/identifiers.js';
import { VARCHAR } from '../../types/data-type.js';
import { isParameter, parameterValue } from '../../types/parameters.js';
import { concernsFiles, fileSettings } from '../files/definitions.js';
import type { Run } from '../run.js';
import { readReferences } from './external-access.js';

/** Properties to set; `undefined` unsets one. */
export type Settings = Readonly<Record<string, PropertyValue | undefined>>;

const MAX_DAYS = 90;

/** Snowflake's properties that would change behaviour, and that have no effect here. */
const REFUSED = new Set([
  'ALLOWED_API_AUTHENTICATION_INTEGRATIONS',
  'API_AUTHENTICATION',
  'AWS_SNS_TOPIC',
  'CATALOG',
  'ERROR_INTEGRATION',
  'SUCCESS_INTEGRATION',
  'DAYS_TO_EXPIRY',
  'EVENT_TABLE',
  'EXTERNAL_VOLUME',
  'MINS_TO_BYPASS_MFA',
  'MULTI_VALUE',
  'NETWORK_POLICY',
  'ON_CONFLICT',
  'PROPAGATE',
  'REPLACE_INVALID_CHARACTERS',
  'REQUIRE_STORAGE_INTEGRATION_FOR_STAGE_CREATION',
  'REQUIRE_STORAGE_INTEGRATION_FOR_STAGE_OPERATION',
  'RESOURCE_MONITOR',
]);

const takesParameter = (kind: DescribedKind, name: string): boolean =>
  (kind === 'account' || kind === 'user' || kind === 'task') && isParameter(name);

function typeOf(kind: DescribedKind, { name, span }: Identifier): PropertyType {
  if (name === 'COMMENT' || takesParameter(kind, name)) return 'text';
  if (REFUSED.has(name)) throw unsupported(name, span);
  const { properties, keyword } = KINDS[kind];
  return (Object.hasOwn(properties, name) && properties[name]) || fail(invalidProperty(name, keyword, span));
}

function checkNames(kind: DescribedKind, names: readonly Identifier[]): void {
  const seen = new Set<string>();
  for (const identifier of names) {
    typeOf(kind, identifier);
    if (seen.has(identifier.name)) throw duplicateProperty(identifier.name, identifier.span);
    seen.add(identifier.name);
  }
}

/** A value as text, or a list of them. NULL is `undefined`. */
async function written(value: PropertySyntax, run: Run, span: Span): Promise<PropertyValue | undefined> {
  switch (value.kind) {
    case 'name':
      return value.parts.join() === 'NULL' ? undefined : formatName(value.parts);
    case 'expr':
      return (at(await run.evaluate([value.expr], {}, [VARCHAR]), 0).value as string | null) ?? undefined;
    case 'list':
      return Promise.all(value.items.map(async (item) => (await written(item, run, span)) ?? 'NULL'));
    case 'properties':
      if (value.properties.length) throw unsupported('nested properties', span);
      return [];
    default:
      return String(value.value);
  }
}

function convert(given: PropertyValue, type: PropertyType): PropertyValue | undefined {
  if (type === 'list') return Array.isArray(given) ? given : undefined;
  if (typeof given !== 'string') return undefined;
  const word = given.toUpperCase();
  switch (type) {
    case 'text':
    case 'name':
      return given;
    case 'boolean':
      return word === 'TRUE' || word === 'FALSE' ? word === 'TRUE' : undefined;
    case 'count':
      return /^\+?\d+$/.test(given) ? Number(given) : undefined;
    case 'integer':
      return /^[+-]?\d+$/.test(given) ? Number(given) : undefined;
    case 'digits':
      return /^[+-]?\d+$/.test(given) && BigInt.asIntN(64, BigInt(given)) === BigInt(given)
        ? `${BigInt(given)}`
        : undefined;
    default:
      return type.includes(word) ? word : undefined;
  }
}

async function readValue(kind: DescribedKind, property: Property, run: Run): Promise<PropertyValue | undefined> {
  const { name, span } = property;
  const references = readReferences(property, run);
  if (references) return references;
  const given = await written(property.value, run, span);
  if (given === undefined) return undefined;
  if (takesParameter(kind, name)) return parameterValue(name, given);
  const value = convert(given, typeOf(kind, property)) ?? fail(invalidParameterValue(name, given));
  if (name === 'PASSWORD' && kind === 'user')
    return value === '' ? undefined : hashPassword(String(value), run.catalog.persistent);
  if (name === 'DEFAULT_DDL_COLLATION') parseCollation(String(value), { env: run.env, span });
  if (name.endsWith('_IN_DAYS') && Number(value) > MAX_DAYS) {
    throw daysTooMany(name.includes('RETENTION') ? 'retention' : 'extension', MAX_DAYS);
  }
  if (name.endsWith('_CLUSTER_COUNT') && value === 0) throw invalidPropertyValue(name, '0', span);
  if (name === 'INCREMENT' && value === '0') throw invalidPropertyValue('SEQUENCE_INCREMENT', '0', span);
  return value;
}

/** A secret keeps its password as it was given, and LAG is the older name of a dynamic table's TARGET_LAG. */
function storedName(kind: DescribedKind, name: string): string {
  if (name === 'LAG') return 'TARGET_LAG';
  return kind === 'secret' && name === 'PASSWORD' ? 'SECRET_PASSWORD' : name;
}

/** A user's password comes back as its hash. */
export async function readSettings(
  kind: DescribedKind,
  given: readonly Property[],
  run: Run,
  current?: CatalogObject,
): Promise<Settings> {
  const ofFiles = given.filter((property) => concernsFiles(kind, property));
  const properties = given.filter((property) => !ofFiles.includes(property));
  checkNames(kind, properties);
  const settings: Record<string, PropertyValue | undefined> = {};
  for (const property of properties) settings[storedName(kind, property.name)] = await readValue(kind, property, run);
  return ofFiles.length > 0 ? { ...settings, ...fileSettings(kind, ofFiles, run.env, current) } : settings;
}

export function unsetting(kind: DescribedKind, names: readonly Identifier[]): Settings {
  checkNames(kind, names);
  return Object.fromEntries(names.map(({ name }) => [storedName(kind, name), undefined]));
}

/** The settings that records hold in fields of their own. */
const FIELDS: Readonly<Record<string, string>> = {
  INCREMENT: 'increment',
  INITIALLY_SUSPENDED: 'suspended',
  MANAGED_ACCESS: 'managed',
  ORDER: 'ordered',
  PASSWORD: 'passwordHash',
  SECURE: 'secure',
  START: 'start',
};

/** The fields of a record that change when the settings are applied over its properties. */
export function fieldsFor(settings: Settings, current: Properties = {}): Pick<CatalogObject, 'properties'> {
  const entries = Object.entries({ ...current, ...settings });
  const fields = entries.filter(([name]) => name in FIELDS).map(([name, value]) => [FIELDS[name], value]);
  const properties = entries.filter(([name, value]) => !(name in FIELDS) && value !== undefined);
  return { ...Object.fromEntries(fields), properties: Object.fromEntries(properties) };
}
