/** The properties that a routine is given at creation and keeps for good, beside those that ALTER can set too. */

import { PYPI_REPOSITORY } from '../../catalog/bootstrap.js';
import { ACCOUNT, type Properties, type PropertyValue, type Routine } from '../../catalog/objects.js';
import { doesNotExist } from '../../errors/catalog.js';
import { invalidProperty } from '../../errors/ddl.js';
import { unsupported } from '../../errors/sql-error.js';
import type { Property, PropertySyntax } from '../../sql/ast/ddl.js';
import { formatName } from '../../sql/identifiers.js';
import { readReferences } from '../ddl/external-access.js';
import { fieldsFor, readSettings } from '../ddl/properties.js';
import type { Run } from '../run.js';

/** The languages in which each is allowed. */
const FIXED: Readonly<Record<string, readonly Routine['language'][]>> = {
  VOLATILITY: ['sql', 'scripting', 'python', 'javascript'],
  MEMOIZABLE: ['sql'],
  HANDLER: ['python'],
  RUNTIME_VERSION: ['python'],
  PACKAGES: ['python'],
  IMPORTS: ['python'],
  ARTIFACT_REPOSITORY: ['python'],
};

const REFUSED = ['RESOURCE_CONSTRAINT', 'TARGET_PATH'];

const FOR_HANDLERS = ['EXTERNAL_ACCESS_INTEGRATIONS', 'SECRETS'];

function checkRepository(repository: PropertyValue | undefined, { catalog, resolver }: Run): void {
  const database = catalog.find(ACCOUNT, 'database', 'SNOWFLAKE');
  const role = database && catalog.find(database.id, 'databaseRole', 'PYPI_REPOSITORY_USER');
  if (repository === PYPI_REPOSITORY && !(role && resolver.rights.roles.has(role.id)))
    throw doesNotExist('Artifact repository', repository);
}

/** Numbers stay text, so that RUNTIME_VERSION = 3.10 is not 3.1. */
function storedValue(value: PropertySyntax, property: Property): PropertyValue {
  if (value.kind === 'list') return value.items.map((item) => storedValue(item, property));
  if (value.kind === 'name') return formatName(value.parts);
  if ('value' in value) return value.value;
  throw unsupported(`a variable or nested value for ${property.name}`, property.span);
}

export async function routineProperties(
  kind: Routine['kind'],
  language: Routine['language'],
  written: readonly Property[],
  run: Run,
): Promise<Properties> {
  const fixed: Record<string, PropertyValue> = {};
  for (const property of written) {
    const { name, value, span } = property;
    if (REFUSED.includes(name)) throw unsupported(name, span);
    if (FOR_HANDLERS.includes(name) && ['sql', 'scripting'].includes(language))
      throw invalidProperty(name, kind.toUpperCase(), span);
    if (FIXED[name]?.includes(language)) fixed[name] = readReferences(property, run) ?? storedValue(value, property);
  }
  checkRepository(fixed.ARTIFACT_REPOSITORY, run);
  const settable = written.filter(({ name }) => !(name in fixed));
  return { ...fixed, ...fieldsFor(await readSettings(kind, settable, run)).properties };
}
