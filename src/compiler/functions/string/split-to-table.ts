/** Table functions that make a row of each piece of a text. */

import { type Sql, sql, stored } from '../../../engine/sql.js';
import { INTEGER, VARCHAR } from '../../../types/data-type.js';
import { textConstant } from '../../values/typed.js';
import { type CallSite, type Entry, type TableResult, tableFunction } from '../entry.js';
import { optional } from '../params.js';
import { string } from './define.js';
import { tokenList } from './tokens.js';

const COLUMNS = [
  { name: 'SEQ', type: INTEGER },
  { name: 'INDEX', type: INTEGER },
  { name: 'VALUE', type: VARCHAR },
];

function rowsOf(pieces: Sql, site: CallSite): TableResult {
  const sequence = stored(sql`${site.rowNumber()} + 1`, INTEGER);
  const index = stored(sql`unnest(range(1, len(${pieces}) + 1))`, INTEGER);
  return { columns: COLUMNS, sql: sql`SELECT ${sequence}, ${index}, unnest(${pieces})` };
}

const splitToTable = tableFunction({
  names: ['SPLIT_TO_TABLE'],
  params: [string, string],
  bind: ([subject, separator], site) =>
    rowsOf(
      sql`CASE WHEN ${separator} <> '' THEN string_split(${subject}, ${separator})
      WHEN ${separator} || ${subject} IS NOT NULL THEN [${subject}] END`,
      site,
    ),
});

const tokensToTable = tableFunction({
  names: ['STRTOK_SPLIT_TO_TABLE'],
  params: [string, optional(string)],
  bind: ([subject, delimiters = textConstant(' ')], site) => rowsOf(tokenList(subject, delimiters), site),
});

export const splittingTableFunctions: readonly Entry[] = [splitToTable, tokensToTable];
