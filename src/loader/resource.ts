/** What a program describes its data with: resources, transformers that feed on them, and sources that group them. */

import type { Session } from '../dataframe/session.js';
import { type CursorValue, checkIncremental, type Incremental } from './cursor.js';
import { checkChoice, checkOptions, LoadError } from './errors.js';
import { columnHints, HINT_NAMES, planOf, type TableHints } from './hints.js';
import type { Fields } from './records/json.js';

export interface Context {
  /** The lowest cursor value that this load wants. Undefined on a first load without an `initial`. */
  readonly since: CursorValue | undefined;
  /** The resource's own JSON. It is saved with the data, and only if the data is. */
  readonly state: Fields;
  readonly session: Session;
  /** Adds a line to the load's summary. */
  note(message: string): void;
}

export interface PageOptions {
  readonly table?: string | undefined;
  /** Those of the resource take precedence. */
  readonly hints?: TableHints | undefined;
  /** Removes the rows that the table held before this load. */
  readonly clears?: boolean;
  /** Where a record came from, for messages. */
  readonly place?: (index: number) => string;
}

/** Records with what their source knows about them. */
export class Page<T = unknown> {
  constructor(
    readonly records: readonly T[],
    readonly options: PageOptions = {},
  ) {}
}

type Yielded<T> = T | readonly T[] | Page<T>;

/** Records, or arrays of records. */
export type Data<T> = Iterable<Yielded<T>> | AsyncIterable<Yielded<T>>;

/** A function may also return one record, or none. */
type Returned<T> = Data<T> | T | null | undefined;

type Produced<T> = Returned<T> | PromiseLike<Returned<T>>;

export interface ResourceOptions<T = Fields> extends TableHints {
  readonly name: string;
  /** By default, the name. A function chooses a table for each record. */
  readonly table?: string | ((record: T) => string) | undefined;
  readonly incremental?: Incremental | undefined;
  /** Changes each record. Null or undefined drops it. */
  map?(record: T): unknown;
}

export interface Resource<T = unknown> {
  readonly options: ResourceOptions<never>;
  readonly parent?: Resource;
  /** A transformer is called for each record of its parent. */
  read(context: Context, parentRecord: unknown): Produced<T>;
}

export interface Source {
  readonly name: string;
  readonly resources: readonly Resource[];
  /** Only these are loaded. The parent of a chosen transformer is still read. */
  select(...names: string[]): Source;
}

function checked<T>(options: ResourceOptions<T>): ResourceOptions<never> {
  if (!options.name) throw new LoadError('A resource needs a name.');
  checkOptions(`the resource ${options.name}`, options, ['name', 'table', 'incremental', 'map', ...HINT_NAMES]);
  planOf(options);
  columnHints(options.columns);
  if (options.incremental) checkIncremental(options.incremental, options);
  return options;
}

export function resource<T = Fields>(
  options: ResourceOptions<T>,
  data: Data<T> | ((context: Context) => Produced<T>),
): Resource<T> {
  if (typeof data === 'function') return { options: checked(options), read: data };
  let isSpent = false;
  const read = (): Data<T> => {
    // A second run would see no records, and a replace would then empty the table.
    if (isSpent) throw new LoadError('its generator has already been read. Give the function that makes it.');
    isSpent = 'next' in data || 'pipe' in data;
    return data;
  };
  return { options: checked(options), read };
}

export function transformer<P, T = Fields>(
  parent: Resource<P>,
  options: ResourceOptions<T>,
  transform: (record: P, context: Context) => Produced<T>,
): Resource<T> {
  return { options: checked(options), parent, read: (context, record) => transform(record as P, context) };
}

export function source(name: string, resources: readonly Resource[]): Source {
  const known = resources.map(({ options }) => options.name);
  const select = (...names: string[]): Source => {
    for (const wanted of names) checkChoice(`resource of ${name}`, wanted, known);
    return source(
      name,
      resources.filter(({ options }) => names.includes(options.name)),
    );
  };
  return { name, resources, select };
}
