/** Runs the text of one request, which may hold several statements if MULTI_STATEMENT_COUNT allows. */

import type { Binds, Result } from '../connection/connection.js';
import { rowsOf } from '../connection/rows.js';
import { asSqlError } from '../errors/engine.js';
import { scriptFailed } from '../errors/protocol.js';
import { batchNotSupported } from '../errors/session.js';
import { wrongStatementCount } from '../errors/syntax.js';
import { type ScriptStatement, splitScript } from '../sql/split.js';
import { VARCHAR } from '../types/data-type.js';
import { parametersAmong } from '../types/parameters.js';
import { historyText, type QueryLog } from '../warehouse/history/query-log.js';
import type { ClientSession } from '../warehouse/routines/procedure-session.js';
import type { StatementOptions } from '../warehouse/session.js';
import { questionMarks } from './bindings.js';

/** The result of several statements, which only lists their own. */
export interface ScriptResult extends Result {
  readonly children: readonly Pick<Result, 'queryId' | 'statementType'>[];
}

/** A client numbers `?` through the whole text, where each statement counts from 1. */
const bindsFrom = (binds: Binds, skipped: number, count: number): Binds =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [i + 1, binds[skipped + i + 1]]).filter(([, value]) => value),
  );

async function runEach(
  session: ClientSession,
  statements: readonly ScriptStatement[],
  { binds = {}, parameters, signal }: StatementOptions,
): Promise<ScriptResult['children']> {
  const children = [];
  let skipped = 0;
  for (const { text, line, column } of statements) {
    const count = questionMarks(text);
    const own = count ? bindsFrom(binds, skipped, count) : binds;
    skipped += count;
    try {
      const { queryId, statementType } = await session.execute(text, { binds: own, parameters, signal });
      children.push({ queryId, statementType });
    } catch (error) {
      signal?.throwIfAborted();
      throw scriptFailed(text, line, column, asSqlError(error));
    }
  }
  return children;
}

/** The whole is recorded in the context of its first statement, so that clients can read its result again. */
function record(history: QueryLog, text: string, result: ScriptResult): void {
  const [first, last] = [0, -1].map((end) => history.get(result.children.at(end)?.queryId ?? ''));
  if (!first) return;
  const own = { id: result.queryId, text: historyText(text), type: 'MULTI_STATEMENT', endedAt: last?.endedAt };
  history.end({ ...first, ...own, result, rowsProduced: result.rows.count, changes: undefined });
}

export async function runScript(
  session: ClientSession,
  history: QueryLog,
  text: string,
  options: StatementOptions & { readonly queryId: string },
): Promise<Result> {
  const desired =
    parametersAmong(options.parameters ?? {}).MULTI_STATEMENT_COUNT ?? session.parameters.MULTI_STATEMENT_COUNT;
  if (desired === 1) return session.execute(text, options);
  const statements = splitScript(text);
  if (desired !== 0 && desired !== statements.length) throw wrongStatementCount(statements.length, desired);
  if (statements.length <= 1) return session.execute(text, options);
  if (options.batch) throw batchNotSupported();
  const children = options.describeOnly ? [] : await runEach(session, statements, options);
  const result: ScriptResult = {
    queryId: options.queryId,
    statementType: 'call',
    columns: [{ name: 'multiple statement execution', type: VARCHAR, nullable: false }],
    rows: rowsOf(options.describeOnly ? [] : [['Multiple statements executed successfully.']], 1),
    parameters: session.parameters,
    children,
  };
  record(history, text, result);
  return result;
}
