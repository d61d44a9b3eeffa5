/** Mistakes in a program's use of DataFrames, reported at the line that made them. */

import { levenshtein } from '../common/edit-distance.js';
import { quoteIfNeeded } from '../sql/identifiers.js';

/** Where the program called the library. Its stack is formatted only if it is read. */
export type Origin = Error;

export const here = (): Origin => new Error();

export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** A frame has a path if it has a source map, and otherwise a URL, to which a loader may have added a query. */
const pathOf = (file: string): string =>
  (file.startsWith('file://') ? decodeURIComponent(file.slice('file://'.length)) : file).replace(/\?[\w-]+=.*/, '');

/** The first frame of the stack is in this folder; the program's is the first outside it. */
export function locationOf({ stack = '' }: Origin): Location | undefined {
  const frames = [...stack.matchAll(/^\s+at (?:.*?\()?(.+):(\d+):(\d+)\)?$/gm)].map(([, file = '', line, column]) => ({
    file: pathOf(file),
    line: Number(line),
    column: Number(column),
  }));
  const library = frames[0]?.file.replace(/[^\\/]*$/, '') ?? '';
  return frames.find(({ file }) => !file.startsWith(library));
}

export class DataFrameError extends Error {
  override readonly name = 'DataFrameError';

  /** Makes the error point at `origin`, unless it points somewhere already. */
  at(origin: Origin): this {
    if (this.cause) return this;
    const location = locationOf(origin);
    if (location) this.message += ` (${location.file}:${location.line})`;
    this.stack = `${this.name}: ${this.message}${origin.stack?.replace(/^.*/, '')}`;
    this.cause = origin;
    return this;
  }
}

const SUGGESTIONS = 3;

export function unknownColumn(name: string, known: readonly string[]): DataFrameError {
  const ranked = known.map((other) => ({
    other,
    distance: levenshtein([...name.toUpperCase()], [...other.toUpperCase()]),
  }));
  const nearest = ranked.sort((a, b) => a.distance - b.distance).slice(0, SUGGESTIONS);
  const names = nearest.map(({ other }) => quoteIfNeeded(other)).join(', ');
  return new DataFrameError(`There is no column ${quoteIfNeeded(name)}. The nearest: ${names}.`);
}

export const ambiguousColumn = (name: string): DataFrameError =>
  new DataFrameError(
    `Column ${quoteIfNeeded(name)} is on both sides of the join. Take it from one side with frame.col(), ` +
      'and give each side of a self-join an alias().',
  );

export const foreignColumn = (name: string): DataFrameError =>
  new DataFrameError(
    `Column ${quoteIfNeeded(name)} was taken from a DataFrame that is not part of this one, or was dropped.`,
  );

export const duplicateColumn = (name: string): DataFrameError =>
  new DataFrameError(`Two columns would be called ${quoteIfNeeded(name)}. Rename one with as().`);

export const definitionInTransaction = (what: string): DataFrameError =>
  new DataFrameError(
    `${what} would commit the open transaction, as all DDL does. Do it before the transaction starts.`,
  );
