/** DuckDB plans one long UNION ALL in quadratic time, and a tree of short ones in linear. */

import { joinSql, type Sql, sql } from '../engine/sql.js';

const FAN_OUT = 16;

/** The first query names the columns. */
export function unionTree(queries: readonly Sql[]): Sql {
  if (queries.length <= FAN_OUT) return joinSql(queries, ' UNION ALL ');
  const groups = Array.from({ length: Math.ceil(queries.length / FAN_OUT) }, (_, i) =>
    queries.slice(i * FAN_OUT, (i + 1) * FAN_OUT),
  );
  return unionTree(groups.map((group) => sql`(FROM (${unionTree(group)}))`));
}
