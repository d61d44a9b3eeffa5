/** Table functions that make a row of each piece of a text. */

import { type Sql, sql, stored } from '../../../engine/sql.js';
import { INTEGER, VARCHAR } from '../../../types/data-type.js';
import { textConstant, typed } from '../../values/typed.js';
import { type CallSite, type Entry, type Expansion, tableFunction } from '../entry.js';
import { optional } from '../params.js';
import { string } from './define.js';
import { pieceList, tokenList } from './tokens.js';

const rowsOf = (pieces: Sql, site: CallSite): Expansion => ({
  list: sql`list_transform(${pieces}, lambda piece, i: {piece: piece, i: i})`,
  columns: (item) => [
    { name: 'SEQ', value: typed(stored(sql`${site.rowNumber()} + 1`, INTEGER), INTEGER) },
    { name: 'INDEX', value: typed(stored(sql`${item}.i`, INTEGER), INTEGER) },
    { name: 'VALUE', value: typed(sql`${item}.piece`, VARCHAR) },
  ],
});

const splitToTable = tableFunction({
  names: ['SPLIT_TO_TABLE'],
  params: [string, string],
  bind: ([subject, separator], site) => rowsOf(pieceList(subject, separator), site),
});

const tokensToTable = tableFunction({
  names: ['STRTOK_SPLIT_TO_TABLE'],
  params: [string, optional(string)],
  bind: ([subject, delimiters = textConstant(' ')], site) => rowsOf(tokenList(subject, delimiters), site),
});

export const splittingTableFunctions: readonly Entry[] = [splitToTable, tokensToTable];
