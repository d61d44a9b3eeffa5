/** A table's earlier rows and its changes, as queries over its present rows and its history. */

import type { Table } from '../../catalog/objects.js';
import { historyName, ROW_ID, tableName } from '../../catalog/physical.js';
import type { Interval, Selection } from '../../compiler/pipelines.js';
import { type Sql, sql } from '../../engine/sql.js';
import { unreachable } from '../../errors/sql-error.js';
import { firstRowId } from './row-writes.js';

const insertedBy = (commit: number): Sql => sql`${ROW_ID} < ${firstRowId(commit + 1)}`;

const earliest = (versions: Sql): Sql =>
  sql`SELECT * EXCLUDE (died) ${versions} QUALIFY died = min(died) OVER (PARTITION BY ${ROW_ID})`;

/** For each row whose id passes the test, the first version that outlived the commit. */
function outliving(table: Table, commit: number, test: Sql): Sql {
  const replaced = sql`FROM ${historyName(table)} WHERE died > ${commit} AND ${test}`;
  return sql`SELECT * FROM ${tableName(table)} WHERE ${test} AND ${ROW_ID} NOT IN (SELECT ${ROW_ID} ${replaced})
    UNION ALL ${earliest(replaced)}`;
}

function selectFromHistory(table: Table, selection: Selection, { from, to }: Interval): Sql {
  const inserted = sql`${ROW_ID} >= ${firstRowId(from + 1)} AND ${insertedBy(to)}`;
  const replaced = sql`FROM ${historyName(table)} WHERE died > ${from} AND died <= ${to} AND ${insertedBy(from)}`;
  switch (selection) {
    case 'first':
      return outliving(table, from, insertedBy(from));
    case 'last':
      return outliving(table, to, insertedBy(to));
    case 'replaced':
      return earliest(replaced);
    case 'written':
      // Two scans, so that DuckDB can skip to the ids of each.
      return sql`${outliving(table, to, inserted)}
        UNION ALL ${outliving(table, to, sql`${ROW_ID} IN (SELECT ${ROW_ID} ${replaced})`)}`;
    case 'appended':
      return outliving(table, from, inserted);
    default:
      return unreachable(selection);
  }
}

/** A FROM item with the row id, then the columns. The table must have a history. */
export const selectRows = (table: Table, selection: Selection, interval: Interval): Sql =>
  sql`(${selectFromHistory(table, selection, interval)})`;
