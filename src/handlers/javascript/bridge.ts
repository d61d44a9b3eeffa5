/**
 * What the two halves of a JavaScript worker give each other. `worker/` runs in Node. `realm/` runs in the handler's
 * own context, which has only the language's built-ins, so that every object a handler sees belongs to that context.
 */

import type { Failure, Fetched } from '../messages.js';

export interface ColumnFacts {
  readonly name: string;
  /** The `kind` of its DataType. */
  readonly kind: string;
  readonly scale: number;
  readonly nullable: boolean;
}

/** A statement's result, read forwards. */
export interface Cursor {
  readonly queryId: string;
  readonly columns: readonly ColumnFacts[];
  readonly rowCount: number;
  readonly inserted: number;
  readonly updated: number;
  readonly deleted: number;
  readonly multiJoined: number;
  next(): boolean;
  value(column: number): unknown;
  text(column: number): string | null;
}

/** What an SfDate knows beyond its Date. */
export interface Moment {
  readonly kind: string;
  readonly scale: number;
  readonly nanos: bigint;
  readonly offset: number;
}

export interface FetchedBody extends Fetched {
  readonly bytes: Uint8Array;
  text(): string;
}

export interface Outside {
  /** An SfDate is bound as its Moment. */
  execute(text: string, binds: readonly unknown[]): Cursor | Required<Failure>;
  fetch(url: string, method: string, headers: Record<string, string>, body: unknown): FetchedBody | Failure;
  log(line: string): void;
}

export interface Realm {
  readonly Date: DateConstructor;
  readonly Uint8Array: Uint8ArrayConstructor;
  readonly Array: ArrayConstructor;
  readonly Object: ObjectConstructor;
  parseJson(text: string): unknown;
  sfDate(milliseconds: number, moment: Moment): Date;
  momentOf(value: unknown): Moment | undefined;
  /** Whether a thrown value came from the procedure API. */
  isApiError(thrown: unknown): thrown is { code: number; state: string; message: string; stack: string };
  rowWriter(write: (row: unknown) => void): object;
}

export interface Abilities {
  readonly statements: boolean;
  readonly network: boolean;
}

export type CreateRealm = (outside: Outside, abilities: Abilities) => Realm;

/** The file name in stack traces of a handler's own code. */
export const HANDLER_FILE = 'handler';

/** The function, line and column of each of the handler's own frames in a stack trace. */
export function handlerFrames(stack: string): { name: string; line: number; position: number }[] {
  const frames = stack.matchAll(
    new RegExp(`^ +at (?:(?:\\S+\\.)?(\\S+) .*)?\\(?${HANDLER_FILE}:(\\d+):(\\d+)\\)?$`, 'gm'),
  );
  return [...frames].map(([, name = '', line, column]) => ({ name, line: Number(line), position: Number(column) - 1 }));
}
