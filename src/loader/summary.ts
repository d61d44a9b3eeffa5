/** What a load did, as plain data and as text. */

import type { Load } from './load.js';

export type TableSummary = {
  readonly name: string;
  /** The rows read for it. A merge may have dropped repeats among them. */
  readonly rows: number;
  readonly isNew: boolean;
  /** The columns added to a table that was there, and the variant columns of a new one. */
  readonly newColumns: string[];
  /** The rows and values that a contract left out. */
  readonly discarded: number;
};

export type LoadSummary = {
  readonly loadId: string;
  readonly dataset: string;
  readonly seconds: number;
  readonly tables: TableSummary[];
  readonly notes: string[];
};

export function summarize(load: Load, dataset: string, milliseconds: number): LoadSummary {
  const tables = [...load.families.values()]
    .flatMap(({ tables, root, clears }) =>
      tables.filter((table) => table.rowCount || table.discarded || (clears && table === root)),
    )
    .map((table) => {
      const { name, stored, rowCount, discarded } = table;
      const columns = rowCount > 0 ? table.storedColumns.map((column) => column.name) : [];
      const newColumns = columns.filter((column) => (stored ? !stored.has(column) : column.includes('__v_')));
      return { name, rows: rowCount, isNew: !stored && rowCount > 0, newColumns, discarded };
    });
  return { loadId: load.ids.loadId, dataset, seconds: milliseconds / 1000, tables, notes: load.notes };
}

export function formatSummary({ loadId, dataset, seconds, tables, notes }: LoadSummary): string {
  const width = Math.max(...tables.map(({ name }) => name.length));
  const lines = tables.map(({ name, rows, isNew, newColumns, discarded }) => {
    const facts = [
      `${rows} ${rows === 1 ? 'row' : 'rows'}`,
      isNew && 'new table',
      newColumns.length > 0 && `added ${newColumns.join(', ')}`,
      discarded > 0 && `${discarded} discarded by the contract`,
    ];
    return `  ${name.padEnd(width)}  ${facts.filter(Boolean).join('; ')}`;
  });
  const title =
    lines.length > 0 ? `Load ${loadId} into ${dataset} took ${seconds.toFixed(2)} s` : 'Nothing new to load';
  return [title, ...lines, ...notes].join('\n');
}
