/** SET: session variables. */

import { eachRow } from '../../connection/rows.js';
import { subqueryHasManyRows } from '../../errors/engine.js';
import { variableCountMismatch, variableTooLarge } from '../../errors/session.js';
import { at, unsupported } from '../../errors/sql-error.js';
import type { SetVariables } from '../../sql/ast/statement.js';
import { isSemiStructured, typeName } from '../../types/data-type.js';
import type { TypedValue } from '../../types/value.js';
import type { Run } from '../run.js';

/** In bytes, for text and binary values. */
const MAX_SIZE = 16_384;

async function valuesOf({ names, values }: SetVariables, run: Run): Promise<TypedValue[]> {
  const first = at(values, 0);
  if (names.length === 1 || values.length > 1 || first.kind !== 'subquery') return run.evaluate(values);
  const { columns, rows } = await run.select(first.query);
  if (rows.count > 1) throw subqueryHasManyRows();
  const [row] = eachRow(rows);
  return columns.map(({ type }, i) => ({ type, value: row?.[i] ?? null }));
}

function checkStorable(name: string, { type, value }: TypedValue): void {
  if (isSemiStructured(type)) throw unsupported(`a session variable of type ${typeName(type)}`);
  const size = typeof value === 'string' || value instanceof Uint8Array ? Buffer.byteLength(value) : 0;
  if (size > MAX_SIZE) throw variableTooLarge(name, size, MAX_SIZE);
}

/** Sets all of the variables or none. */
export async function setVariables(statement: SetVariables, run: Run): Promise<void> {
  const { names, span } = statement;
  const values = await valuesOf(statement, run);
  if (values.length !== names.length) throw variableCountMismatch(names.length, values.length, span);
  for (const [i, { name }] of names.entries()) checkStorable(name, at(values, i));
  const { variables } = run.frame.session;
  const now = run.services.clock.now();
  for (const [i, { name }] of names.entries()) {
    variables.set(name, { ...at(values, i), createdAt: variables.get(name)?.createdAt ?? now, updatedAt: now });
  }
}
