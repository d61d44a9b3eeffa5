/** What the console is told of statements, beyond what drivers are. */

/** A session that gives this as its client has its queries profiled. */
export const CONSOLE_CLIENT = 'Quinzee console';

/** The QUERY_TAG of the statements that the console runs for itself. */
export const CONSOLE_TAG = 'quinzee:console';

export interface StatementSummary {
  readonly id: string;
  readonly text: string;
  readonly type: string;
  readonly role: string;
  readonly status: string;
  readonly startedAt: number;
  readonly milliseconds: number | undefined;
  readonly rows: number | undefined;
}

export interface ProfileNode {
  readonly operator: string;
  readonly detail: string | undefined;
  readonly rows: number;
  readonly milliseconds: number;
  readonly children: readonly ProfileNode[];
}

export interface MissingPrivilege {
  readonly explanation: string;
  /** The statement that would supply it. */
  readonly grant: string;
}

export interface StatementDetail extends StatementSummary {
  readonly transaction: string | undefined;
  /** `line` counts in `body` if there is one, otherwise in `text`. */
  readonly error: { readonly code: string; readonly message: string; readonly line: number | undefined } | undefined;
  readonly missing: readonly MissingPrivilege[];
  /** The procedure that a CALL ran, for its owner. */
  readonly body: string | undefined;
  readonly log: readonly string[];
  readonly handlerMilliseconds: number | undefined;
  readonly profile: readonly ProfileNode[];
  readonly children: readonly StatementDetail[];
}

export interface ResultPage {
  readonly columns: readonly { readonly name: string; readonly type: string; readonly numeric: boolean }[];
  readonly total: number;
  readonly rows: readonly (readonly (string | null)[])[];
}
