/** Reads the name of an object that a function is given as text. */

import { invalidObjectName, invalidObjectType } from '../../errors/metadata.js';
import { SqlError } from '../../errors/sql-error.js';
import type { ObjectReference } from '../../sql/ast/ddl.js';
import { parseStatement } from '../../sql/parse.js';
import type { CallSite } from './entry.js';

/** The name is written as it would be after DESCRIBE, with a routine's argument types. */
export function referenceTo(
  type: string,
  name: string,
  { span }: CallSite,
  types: ReadonlySet<string>,
): ObjectReference {
  if (!types.has(type.toUpperCase())) throw invalidObjectType(type, span);
  try {
    const statement = parseStatement(`DESCRIBE ${type.replace('_', ' ')} ${name}`);
    if (statement.kind === 'describe' && !statement.properties.length) return { ...statement.object, span };
  } catch (error) {
    if (!(error instanceof SqlError) || error.sqlState === '0A000') throw error;
  }
  throw invalidObjectName(name, span);
}
