/** A statement to run, with all that its caller says about it. */

import type { StoredResult } from '../compiler/environment.js';
import type { Statement } from '../sql/ast/statement.js';
import type { SessionParameters } from '../types/parameters.js';
import type { Frame } from './frame.js';
import type { NestedOptions, Outcome } from './run.js';
import type { StatementRun } from './statement-run.js';

export interface Request extends NestedOptions {
  readonly text: string;
  /** The text, if it has been parsed already. */
  readonly statement?: Statement | undefined;
  /** The results of the earlier statements of a `->>` chain. */
  readonly piped?: readonly StoredResult[] | undefined;
  /** PUT and GET may use this machine's files. No statement that this one runs inherits that. */
  readonly localFiles?: boolean | undefined;
  /** Runs in place of the statement's handler, for work that no SQL asks for. */
  readonly handle?: ((run: StatementRun) => Promise<Outcome>) | undefined;
  /** The signal of the statement that runs this one. */
  readonly parentSignal?: AbortSignal | undefined;
}

export const parametersFor = ({ session }: Frame, { overrides }: Request): SessionParameters =>
  overrides && Object.keys(overrides).length > 0 ? { ...session.parameters, ...overrides } : session.parameters;
