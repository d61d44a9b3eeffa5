/** What a program may say about a table, checked and completed into the plan that a load follows. */

import { checkChoice, checkOptions, LoadError } from './errors.js';
import { nameOf } from './records/naming.js';
import { COLUMN_TYPES, type ColumnType, type TypeSpec } from './records/types.js';

const DISPOSITIONS = ['append', 'replace', 'merge'] as const;
const STRATEGIES = ['delete-insert', 'upsert', 'scd2'] as const;
const CONTRACT_MODES = ['evolve', 'freeze', 'discardRow', 'discardValue'] as const;

export type ContractMode = (typeof CONTRACT_MODES)[number];

/** What happens when data needs a new table, a new column, or a variant column for a value of another type. */
export type Contract = Readonly<Record<'tables' | 'columns' | 'dataType', ContractMode>>;

export interface ColumnHint extends TypeSpec {
  readonly nullable?: boolean | undefined;
}

export type ColumnHints = Readonly<Record<string, ColumnType | ColumnHint>>;

export interface Scd2Options {
  readonly validFrom?: string;
  readonly validTo?: string;
  /** The `validTo` of current rows, in place of NULL. */
  readonly activeUntil?: string | Date;
  /** When this load's changes took effect. By default, when it started. */
  readonly boundary?: string | Date;
}

export interface TableHints {
  readonly disposition?: (typeof DISPOSITIONS)[number] | undefined;
  readonly strategy?: (typeof STRATEGIES)[number] | undefined;
  readonly primaryKey?: string | readonly string[] | undefined;
  /** A merge replaces all the rows that share these columns' values with a loaded row. */
  readonly mergeKey?: string | readonly string[] | undefined;
  /** A merge deletes the rows in which this column is true, or not null if it is no boolean. */
  readonly hardDelete?: string | undefined;
  /** Of one load's rows with the same primary key, the first in this order is kept. By default it is the last read. */
  readonly dedupSort?: { readonly column: string; readonly order: 'asc' | 'desc' } | undefined;
  readonly scd2?: Scd2Options | undefined;
  /** The types of new columns. A column that exists keeps its type. */
  readonly columns?: ColumnHints | undefined;
  /** The same for child tables, by the path of their array, such as `lines` or `lines__taxes`. */
  readonly childColumns?: Readonly<Record<string, ColumnHints>> | undefined;
  /** Objects and arrays below this depth are kept whole, as JSON. */
  readonly maxNesting?: number | undefined;
  readonly contract?: ContractMode | Partial<Contract> | undefined;
}

export const HINT_NAMES =
  'disposition strategy primaryKey mergeKey hardDelete dedupSort scd2 columns childColumns maxNesting contract'.split(
    ' ',
  );

/** Its names are those of columns. */
export interface TablePlan {
  readonly method: 'append' | 'replace' | (typeof STRATEGIES)[number];
  readonly primaryKey: readonly string[];
  readonly mergeKey: readonly string[];
  readonly hardDelete: string | undefined;
  readonly dedupSort: TableHints['dedupSort'];
  readonly scd2: Scd2Options & { readonly validFrom: string; readonly validTo: string };
  readonly maxNesting: number;
  readonly contract: Contract;
}

export const listOf = (names: string | readonly string[] = []): readonly string[] => [names].flat();

export const isMerge = ({ method }: TablePlan): boolean => method !== 'append' && method !== 'replace';

export function columnHints(columns: ColumnHints = {}): [string, ColumnHint][] {
  return Object.entries(columns).map(([key, given]) => {
    const hint = typeof given === 'string' ? { type: given } : given;
    checkOptions(`the column ${key}`, hint, ['type', 'precision', 'scale', 'timezone', 'nullable']);
    checkChoice('column type', String(hint.type), COLUMN_TYPES);
    return [nameOf(key), hint];
  });
}

function contractOf(given: TableHints['contract'] = {}): Contract {
  const modes = typeof given === 'string' ? { tables: given, columns: given, dataType: given } : given;
  checkOptions('a contract', modes, ['tables', 'columns', 'dataType']);
  for (const mode of Object.values(modes)) checkChoice('contract mode', mode, CONTRACT_MODES);
  const { tables = 'evolve', columns = 'evolve', dataType = 'evolve' } = modes;
  return { tables, columns, dataType };
}

function methodOf({ disposition = 'append', strategy, ...hints }: TableHints): TablePlan['method'] {
  checkChoice('disposition', disposition, DISPOSITIONS);
  checkChoice('merge strategy', strategy, STRATEGIES);
  const [hasKey, hasMergeKey] = [listOf(hints.primaryKey).length > 0, listOf(hints.mergeKey).length > 0];
  if (disposition !== 'merge') {
    if (strategy || hints.hardDelete) throw new LoadError('A strategy or a hard delete needs the disposition merge.');
    return disposition;
  }
  if (strategy === 'scd2') {
    if (hints.hardDelete) throw new LoadError('scd2 keeps every version of a row, so it takes no hard delete.');
  } else if (strategy === 'upsert') {
    if (!hasKey || hasMergeKey) throw new LoadError('An upsert needs a primary key, and takes no merge key.');
  } else if (!hasKey && !hasMergeKey) throw new LoadError('A merge needs a primary key or a merge key.');
  return strategy ?? 'delete-insert';
}

export function planOf(hints: TableHints): TablePlan {
  const { hardDelete, dedupSort, scd2 = {}, maxNesting = Number.POSITIVE_INFINITY } = hints;
  checkOptions('scd2', scd2, ['validFrom', 'validTo', 'activeUntil', 'boundary']);
  if (dedupSort) checkChoice('order', String(dedupSort.order), ['asc', 'desc']);
  const { validFrom = '_dlt_valid_from', validTo = '_dlt_valid_to' } = scd2;
  return {
    method: methodOf(hints),
    primaryKey: listOf(hints.primaryKey).map(nameOf),
    mergeKey: listOf(hints.mergeKey).map(nameOf),
    hardDelete: hardDelete && nameOf(hardDelete),
    dedupSort: dedupSort && { ...dedupSort, column: nameOf(dedupSort.column) },
    scd2: { ...scd2, validFrom: nameOf(validFrom), validTo: nameOf(validTo) },
    maxNesting,
    contract: contractOf(hints.contract),
  };
}
