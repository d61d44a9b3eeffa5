/** The one error that a statement fails with. The other files in this folder hold one factory per condition. */

/** A stretch of SQL text. As in Snowflake's messages, lines count from 1 and columns from 0. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly line: number;
  readonly column: number;
}

export interface SqlErrorFields {
  /** Snowflake's six-digit error number. */
  readonly code: string;
  readonly sqlState: string;
  /** Snowflake's whole message, without the code. */
  readonly message: string;
  readonly span?: Span | undefined;
}

export class SqlError extends Error {
  override readonly name = 'SqlError';
  readonly code: string;
  readonly sqlState: string;
  readonly span: Span | undefined;
  /** Set once the failed statement has been given an id. */
  queryId: string | undefined;

  constructor({ code, sqlState, message, span }: SqlErrorFields, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.sqlState = sqlState;
    this.span = span;
  }
}

/** A compilation error whose message does not state a position. */
export const compilationError = (code: string, sqlState: string, detail: string, span?: Span): SqlError =>
  new SqlError({ code, sqlState, message: `SQL compilation error:\n${detail}`, span });

/** A compilation error whose message states its position. */
export const compilationErrorAt = (code: string, sqlState: string, detail: string, span: Span): SqlError =>
  new SqlError({
    code,
    sqlState,
    message: `SQL compilation error: error line ${span.line} at position ${span.column}\n${detail}`,
    span,
  });

/** A compilation error that Snowflake prints on one line. */
export const inlineCompilationError = (code: string, sqlState: string, detail: string, span?: Span): SqlError =>
  new SqlError({ code, sqlState, message: `SQL compilation error: ${detail}`, span });

export const accessControlError = (code: string, detail: string, span?: Span): SqlError =>
  new SqlError({ code, sqlState: '42501', message: `SQL access control error:\n${detail}`, span });

/** A failure while a statement runs. Its message has no prefix. */
export const runtimeError = (code: string, message: string, sqlState = '22000'): SqlError =>
  new SqlError({ code, sqlState, message });

/** Refuses, by name, something that Snowflake has and Quinzee does not. */
export const unsupported = (feature: string, span?: Span): SqlError =>
  new SqlError({ code: '000002', sqlState: '0A000', message: `Unsupported feature '${feature}'.`, span });

/** Throws from a place that needs an expression. */
export function fail(error: Error): never {
  throw error;
}

/** Makes the compiler reject a switch that misses a case. */
export function unreachable(value: never): never {
  throw new Error(`Unhandled case: ${String((value as { kind?: unknown }).kind ?? value)}`);
}

/** Reads an element that the surrounding code has already shown to exist. */
export function at<T>(items: readonly T[], index: number): T {
  const item = items.at(index);
  return item === undefined ? fail(new Error(`No element ${index} among ${items.length}`)) : item;
}
