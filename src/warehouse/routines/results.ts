/** Shapes what a procedure or a block returns into the result of its statement. */

import type { Routine } from '../../catalog/objects.js';
import { rowsOf } from '../../connection/rows.js';
import { nullReturned, returnedTableMismatch, returnedWrongShape } from '../../errors/scripting.js';
import type { Returned } from '../../scripting/scope.js';
import { type DataType, type Field, VARCHAR } from '../../types/data-type.js';
import type { Outcome } from '../run.js';

/** Whatever length was declared or computed, returned text is reported at full length. */
const reported = (type: DataType): DataType => (type.kind === 'text' || type.kind === 'null' ? VARCHAR : type);

/** Without a value, one NULL of the given type. */
export function outcomeOf(returned: Returned | undefined, name: string, otherwise: DataType = VARCHAR): Outcome {
  if (returned && 'table' in returned) {
    return { statementType: 'call', columns: returned.table.columns, rows: returned.table.rows };
  }
  const { type, value } = returned?.value ?? { type: otherwise, value: null };
  return {
    statementType: 'call',
    columns: [{ name, type: reported(type), nullable: true }],
    rows: rowsOf([[value]], 1),
  };
}

const emptyTable = (columns: readonly Field[]): Outcome => ({
  statementType: 'call',
  columns: columns.map((column) => ({ ...column, nullable: true })),
  rows: rowsOf([], columns.length),
});

/** The columns that a call has, as far as they are known before it runs. */
export const declaredOutcome = ({ name, returns }: Routine): Outcome =>
  returns.kind === 'table' && returns.columns.length > 0
    ? emptyTable(returns.columns)
    : outcomeOf(undefined, name, returns.kind === 'value' ? returns.type : undefined);

export function procedureOutcome(routine: Routine, returned: Returned | undefined): Outcome {
  const { name, returns } = routine;
  const isNull = !returned || ('value' in returned && returned.value.value === null);
  if (isNull && returns.kind === 'value' && !returns.nullable) throw nullReturned();
  if (isNull) return declaredOutcome(routine);
  if (!(returns.kind in returned)) throw returnedWrongShape(returns.kind);
  const outcome = outcomeOf(returned, name);
  if (returns.kind === 'value' || returns.columns.length === 0) return outcome;
  if (outcome.columns.length !== returns.columns.length) throw returnedTableMismatch();
  const columns = outcome.columns.map((column, i) => {
    const declared = returns.columns[i];
    if (declared?.type.kind !== column.type.kind) throw returnedTableMismatch();
    return { ...column, name: declared.name };
  });
  return { ...outcome, columns };
}
