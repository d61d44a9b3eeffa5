/** Fills in the load's id and the generated row ids, which are left out of the rows until they are inserted. */

import type { Input } from '../../dataframe/values/literals.js';
import { quoteString } from '../../sql/identifiers.js';
import { LOAD_ID } from '../records/naming.js';
import type { Column, Table, Taken } from '../records/table.js';
import { quoted } from './dataset.js';

const isLoadId = (table: Table, { name }: Column): boolean => table.isRoot && name === LOAD_ID;

export class RowIds {
  constructor(
    readonly loadId: string,
    /** A generated id is this, followed by a serial number. */
    readonly prefix: string,
  ) {}

  /** The SQL for a column's stored value, over the table's stage. */
  expression(table: Table, column: Column): string {
    const { name, serials } = column;
    if (isLoadId(table, column)) return quoteString(this.loadId);
    return serials ? `COALESCE(${quoteString(this.prefix)} || ${quoted(serials.name)}, ${quoted(name)})` : quoted(name);
  }

  /** The same values for rows that are never staged. */
  filled(table: Table, taken: Taken): Taken {
    const [rows = []] = taken.values();
    const valuesOf = (column: Column): Input[] => {
      const [given, serials] = [taken.get(column), column.serials && taken.get(column.serials)];
      if (isLoadId(table, column)) return rows.map(() => this.loadId);
      return rows.map((_, row) => (typeof serials?.[row] === 'number' ? this.prefix + serials[row] : given?.[row]));
    };
    return new Map(table.storedColumns.map((column) => [column, valuesOf(column)]));
  }
}
