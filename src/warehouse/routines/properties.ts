/** The properties that a routine is given at creation and keeps for good, beside those that ALTER can set too. */

import type { Properties, PropertyValue, Routine } from '../../catalog/objects.js';
import { unsupported } from '../../errors/sql-error.js';
import type { Property, PropertySyntax } from '../../sql/ast/ddl.js';
import { formatName } from '../../sql/identifiers.js';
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
};

const REFUSED = [
  'ARTIFACT_REPOSITORY',
  'EXTERNAL_ACCESS_INTEGRATIONS',
  'RESOURCE_CONSTRAINT',
  'SECRETS',
  'TARGET_PATH',
];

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
    if (FIXED[name]?.includes(language)) fixed[name] = storedValue(value, property);
  }
  const settable = written.filter(({ name }) => !(name in fixed));
  return { ...fixed, ...fieldsFor(await readSettings(kind, settable, run)).properties };
}
