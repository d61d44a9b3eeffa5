/** Runs a procedure's handler once. */

import { resultFields } from '../catalog/objects.js';
import { decodeColumn, encodeColumn } from '../engine/raw-column.js';
import { at } from '../errors/sql-error.js';
import type { TypedValue, Value } from '../types/value.js';
import type { Crew } from './crew.js';

/** Returns its value, or the id of the statement whose result it returns. */
export async function callProcedure(crew: Crew, args: readonly Value[]): Promise<TypedValue | string | undefined> {
  const { routine } = crew;
  const given = routine.parameters.map(({ type }, i) => {
    const value = args[i] ?? null;
    return crew.outgoing(encodeColumn([type.kind === 'text' && value !== null ? `${value}\0` : value], type), type);
  });
  const { message, columns } = await crew.request({ message: crew.callRequest(1), columns: given });
  if (routine.returns.kind === 'table') return message.queryId;
  const { type } = at(resultFields(routine), 0);
  return { type, value: decodeColumn(crew.incoming(columns[0], type, 1), type)[0] ?? null };
}
