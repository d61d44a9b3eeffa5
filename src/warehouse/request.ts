/** A statement to run, with all that its caller says about it. */

import type { StoredResult } from '../compiler/environment.js';
import type { Statement } from '../sql/ast/statement.js';
import { foldQuotedNames } from '../sql/parse.js';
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

/** QUOTED_IDENTIFIERS_IGNORE_CASE changes the text itself, so that a view keeps its meaning in any later session. */
export function withFoldedNames(request: Request, parameters: SessionParameters): Request {
  if (!parameters.QUOTED_IDENTIFIERS_IGNORE_CASE || request.handle || !request.text.includes('"')) return request;
  const text = foldQuotedNames(request.text);
  return text === request.text ? request : { ...request, text, statement: undefined };
}

export const parametersFor = ({ session }: Frame, { overrides }: Request): SessionParameters =>
  overrides && Object.keys(overrides).length > 0 ? { ...session.parameters, ...overrides } : session.parameters;
