/** Turns the nested types that a source declares into hints for the flattened tables. */

import type { ColumnHint, TableHints } from './hints.js';
import { nameOf, SEPARATOR } from './records/naming.js';

/** Undefined where the values must decide. */
export type Shape =
  ColumnHint | { readonly fields: readonly [string, Shape][] } | { readonly element: Shape } | undefined;

export function hintsOf(fields: readonly [string, Shape][]): Pick<TableHints, 'columns' | 'childColumns'> {
  const tables: Record<string, Record<string, ColumnHint>> = {};
  const visit = (shape: Shape, table: string[], path: string[]): void => {
    if (!shape) return;
    if ('fields' in shape) for (const [key, field] of shape.fields) visit(field, table, [...path, nameOf(key)]);
    else if ('element' in shape) visit(shape.element, [...table, ...(path.length > 0 ? path : ['list'])], []);
    else {
      const name = table.join(SEPARATOR);
      tables[name] = { ...(Object.hasOwn(tables, name) && tables[name]), [path.join(SEPARATOR) || 'value']: shape };
    }
  };
  visit({ fields }, [], []);
  const { '': columns, ...childColumns } = tables;
  return { columns, childColumns };
}
