/** Finds the handler of a statement. Queries, and the statements that wrap others, are handled here. */

import type { Result } from '../connection/connection.js';
import { invalidOperation } from '../errors/ddl.js';
import { batchNotSupported } from '../errors/session.js';
import { at } from '../errors/sql-error.js';
import { transactionAborted } from '../errors/transactions.js';
import type { Explain, Pipe, Statement } from '../sql/ast/statement.js';
import { formatName } from '../sql/identifiers.js';
import { checkRestrictedStatement } from './access/caller-grants.js';
import { ddlHandlers } from './ddl/index.js';
import { dmlHandlers } from './dml.js';
import { execute } from './execute.js';
import { planOf } from './explain.js';
import { fileHandlers } from './files/index.js';
import { metadataHandlers } from './metadata/index.js';
import { pipelineHandlers } from './pipelines/index.js';
import { policyContext } from './policies/simulate.js';
import { routineHandlers } from './routines/index.js';
import type { Handler, Handlers, Outcome } from './run.js';
import { sessionHandlers } from './session/index.js';
import { sessionListing } from './session/listings.js';
import type { StatementRun } from './statement-run.js';

/** Each step is a statement of its own, which can read the results before it. Describing runs none of them. */
async function pipe({ steps }: Pipe, { frame, request, signal }: StatementRun): Promise<Outcome> {
  const piped: Result[] = [];
  for (const step of steps) {
    piped.push(
      await execute(frame, { ...request, ...step, piped, stream: false, queryId: undefined, parentSignal: signal }),
    );
  }
  return at(piped, -1);
}

async function explain({ format, statement }: Explain, run: StatementRun): Promise<Outcome> {
  const dry = run.fork({ describeOnly: true });
  const { columns } = await dispatch(statement, dry).finally(() => dry.finish());
  return planOf(
    format,
    columns.map(({ name }) => name),
    dry.scanned.filter((table) => run.resolver.sees(table)).map((table) => formatName(run.catalog.path(table))),
  );
}

export const handlers: Required<Handlers<StatementRun>> = {
  ...ddlHandlers,
  ...metadataHandlers,
  ...routineHandlers,
  ...dmlHandlers,
  ...fileHandlers,
  ...pipelineHandlers,
  ...sessionHandlers,
  query: (query, run) => run.select(query, undefined, run.request.stream),
  show(show, run) {
    const listing = sessionListing(show, run);
    return listing ? { ...listing, statementType: 'show' } : metadataHandlers.show(show, run);
  },
  policyContext,
  pipe,
  explain,
};

/** What a procedure that is called in FROM may run. */
const READING: readonly Statement['kind'][] = [
  'query',
  'pipe',
  'show',
  'showGrants',
  'describe',
  'describeResult',
  'callProcedure',
  'block',
  'executeImmediate',
];

export function dispatch(statement: Statement, run: StatementRun): Promise<Outcome> {
  const { kind } = statement;
  const handler = handlers[kind] as Handler<Statement, StatementRun>;
  if (run.frame.scope.current?.aborted && kind !== 'commit' && kind !== 'rollback') throw transactionAborted();
  if (run.frame.restriction) checkRestrictedStatement(statement);
  if (run.frame.readOnly && !READING.includes(kind)) {
    throw invalidOperation('A stored procedure in a FROM clause may run only SELECT, SHOW, DESCRIBE and CALL.');
  }
  if (run.batch && !(kind in dmlHandlers)) throw batchNotSupported();
  return Promise.resolve(handler(statement, run));
}
