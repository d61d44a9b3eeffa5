/** ALTER SESSION. */

import { invalidParameterValue, unknownParameter } from '../../errors/session.js';
import { at } from '../../errors/sql-error.js';
import type { Property } from '../../sql/ast/ddl.js';
import type { AlterSession } from '../../sql/ast/statement.js';
import { formatValue } from '../../types/format.js';
import { isParameter, type ParameterValue, parameterValue } from '../../types/parameters.js';
import type { Run } from '../run.js';

async function written({ name, value }: Property, run: Run): Promise<unknown> {
  if (value.kind === 'number') return Number(value.value);
  if ('value' in value) return value.value;
  if (value.kind === 'name') return value.parts.join('.');
  if (value.kind !== 'expr') throw invalidParameterValue(name, value.kind);
  const computed = at(await run.evaluate([value.expr]), 0);
  return computed.value === null ? null : formatValue(computed.value, computed.type, run.env.parameters);
}

/** Changes all of the parameters or none. Setting AUTOCOMMIT, even to the value that it has, commits. */
export async function alterSession({ set, unset }: AlterSession, run: Run): Promise<void> {
  const { session, scope } = run.frame;
  const changed: Record<string, ParameterValue> = {};
  for (const property of set) changed[property.name] = parameterValue(property.name, await written(property, run));
  const removed = unset.map(({ name }) => name);
  for (const name of removed) if (!isParameter(name)) throw unknownParameter(name);
  if ('AUTOCOMMIT' in changed || removed.includes('AUTOCOMMIT')) await scope.commit();
  const kept = Object.entries(session.ownParameters).filter(([name]) => !removed.includes(name));
  session.ownParameters = { ...Object.fromEntries(kept), ...changed };
}
