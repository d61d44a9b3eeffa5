/** Rows that wait beside a warehouse in this process, for statements to read them as tables. Nothing is stored. */

import type { Result, ResultColumn } from '../connection/connection.js';
import type { Batch, Spool } from '../connection/rows.js';
import type { DataType } from '../types/data-type.js';
import type { Value } from '../types/value.js';
import { allRows } from './output/results.js';
import type { Statements } from './statements.js';
import { columnNode } from './syntax.js';
import type { Input } from './values/literals.js';
import type { Row } from './values/native.js';
import { carry, converted } from './values/row-source.js';

/** Its name and type as SQL. */
export interface HeldColumn {
  readonly name: string;
  readonly type: string;
}

/** A column's values are carried in whichever type suits each batch, so it has a slot for each type that it has used. */
interface Slot extends ResultColumn {
  readonly index: number;
}

export class HeldTable {
  private readonly slots: Slot[] = [];
  private readonly slotsOf = new Map<string, Slot[]>();
  private readonly batches: Batch[] = [];
  private count = 0;

  constructor(
    private readonly spool: Spool,
    private readonly position: number,
  ) {}

  /** Each column has the same number of values, and those not given are NULL. The last rows need not leave memory. */
  add(columns: readonly (HeldColumn & { readonly values: readonly Input[] })[], isLast = false): void {
    const count = columns[0]?.values.length ?? 0;
    for (let start = 0; start < count; start += this.spool.batchRows) {
      const length = Math.min(this.spool.batchRows, count - start);
      const types = new Map<number, DataType>();
      const carried = new Map<number, Value[]>();
      for (const column of columns) {
        const { type, values } = carry(column.values.slice(start, start + length), column.type);
        const { index } = this.slot(column.name, type);
        types.set(index, type);
        carried.set(index, values);
      }
      const batch = { length, column: (index: number) => carried.get(index) ?? new Array(length).fill(null) };
      this.batches.push(isLast ? batch : this.spool.keep(batch, types));
    }
    this.count += count;
  }

  /** A query for these columns of the rows so far, in their order. */
  query(columns: readonly HeldColumn[]): string {
    const items = columns.map(({ name, type }) => {
      const [first = `NULL::${type}`, ...others] =
        this.slotsOf.get(name)?.map((slot) => converted(columnNode(slot.name), type)) ?? [];
      return `${others.length > 0 ? `COALESCE(${first}, ${others.join(', ')})` : first} AS ${name}`;
    });
    return `SELECT ${items.join(', ')} FROM $${this.position}`;
  }

  get piped(): Pick<Result, 'columns' | 'rows'> {
    const { slots, count, batches } = this;
    return { columns: slots, rows: { count, width: slots.length, batches } };
  }

  private slot(column: string, type: DataType): Slot {
    const used = this.slotsOf.get(column) ?? [];
    const known = used.find((slot) => slot.type === type);
    if (known) return known;
    const index = this.slots.length;
    const slot = { name: `C${index}`, type, nullable: true, index };
    this.slots.push(slot);
    this.slotsOf.set(column, [...used, slot]);
    return slot;
  }
}

export class HeldRows {
  /** `$1` is the last. */
  private readonly tables: HeldTable[] = [];

  constructor(
    private readonly statements: Statements,
    private readonly spool: Spool,
  ) {}

  newTable(): HeldTable {
    const table = new HeldTable(this.spool, this.tables.length + 1);
    this.tables.unshift(table);
    return table;
  }

  /** Runs a statement that may hold the tables' queries. */
  async run(text: string): Promise<Row[]> {
    return allRows(await this.statements.run(text, [], { piped: this.tables.map(({ piped }) => piped) }));
  }

  close(): void {
    this.spool.close();
  }
}
