/** Compiles the steps that run SQL: statements, with their INTO and OUT targets, and ASYNC, AWAIT and CANCEL. */

import { eachRow } from '../connection/rows.js';
import { intoCountMismatch, intoTooManyRows, nothingToAwait } from '../errors/scripting.js';
import { at, fail, type Span } from '../errors/sql-error.js';
import type { Expr, Identifier } from '../sql/ast/expression.js';
import type { StepOf } from '../sql/ast/scripting.js';
import type { SourcedStatement, Statement } from '../sql/ast/statement.js';
import type { TypedValue, Value } from '../types/value.js';
import { asException, asStatement, STATEMENT_ERROR } from './exceptions.js';
import { convert } from './expressions.js';
import { type StatementResult, type Task, wait } from './host.js';
import { compileNestedCall } from './nested-procedures.js';
import { References } from './references.js';
import { type Action, immediate, type Scope } from './scope.js';
import type { ResultSet, Table, Variable } from './symbols.js';

/** The parts of a statement that are Scripting expressions, in which a variable needs no colon. */
const bareExpressions = (statement: Statement): readonly Expr[] =>
  statement.kind === 'executeImmediate' ? [statement.source, ...statement.using] : [];

const referencesOf = ({ statement }: SourcedStatement, scope: Scope): References =>
  new References(scope, statement, bareExpressions(statement));

/** Runs the statement; `using` gives a cursor's `?`s their values. */
export function compileQuery(
  sourced: SourcedStatement,
  scope: Scope,
): (using?: readonly TypedValue[]) => Task<Table & Pick<StatementResult, 'outputs'>> {
  const nestedCall = sourced.statement.kind === 'callProcedure' && compileNestedCall(sourced.statement, scope);
  if (nestedCall) return nestedCall;
  const references = referencesOf(sourced, scope);
  const { host, status } = scope.program;
  return function* (using) {
    const result = yield* wait(host.execute(sourced, references.frozen(using)));
    status.record(result);
    return result;
  };
}

/** Starts the statement, and does not wait for it. */
export function compileJob(sourced: SourcedStatement, span: Span, scope: Scope, target?: ResultSet): Action {
  const references = referencesOf(sourced, scope);
  const { host, jobs } = scope.program;
  return immediate(() => jobs.start((signal) => host.execute(sourced, references.frozen(), signal), span, target));
}

/** Gives each variable its column's value; without a row, NULL. */
export function* assignRow(
  targets: readonly Variable[],
  { columns }: Table,
  row: readonly Value[] | undefined,
  span: Span,
  scope: Scope,
): Task<void> {
  if (targets.length !== columns.length) {
    throw asException(intoCountMismatch(targets.length, columns.length), STATEMENT_ERROR, span, scope);
  }
  for (const [i, target] of targets.entries()) {
    const given = { type: at(columns, i).type, value: row?.[i] ?? null };
    target.value = (yield* convert(given, target.type, span, scope)).value;
  }
}

/** The only row of a result, if it has one. */
export function onlyRow({ rows }: Table): Value[] | undefined {
  if (rows.count > 1) throw intoTooManyRows(rows.count);
  const [row] = eachRow(rows);
  return row;
}

function withoutInto(statement: Statement): { statement: Statement; into?: readonly Identifier[] | undefined } {
  if (statement.kind === 'callProcedure' && statement.into) {
    return { statement: { ...statement, into: undefined }, into: [statement.into] };
  }
  if (statement.kind !== 'query' || statement.body.kind !== 'select') return { statement };
  return { statement: { ...statement, body: { ...statement.body, into: undefined } }, into: statement.body.into };
}

export function compileSql({ statement: written, text, span }: StepOf<'sql'>, scope: Scope): Action {
  const { statement, into } = withoutInto(written);
  const query = compileQuery({ statement, text }, scope);
  const targets = into?.map((name) => scope.require('INTO', name, 'variable'));
  function* run(): Task<undefined> {
    const result = yield* query();
    for (const [name, output] of Object.entries(result.outputs ?? {})) {
      const target = scope.require('CALL', { name, span }, 'variable');
      target.value = (yield* convert(output, target.type, span, scope)).value;
    }
    if (targets) yield* assignRow(targets, result, onlyRow(result), span, scope);
  }
  return () => asStatement(run(), span, scope);
}

export function compileAwait({ name, span }: StepOf<'await'>, scope: Scope): Action {
  const { jobs, status } = scope.program;
  const awaited = name && scope.require('AWAIT', name, 'resultSet');
  function* one({ job, table }: ResultSet): Task<undefined> {
    if (!table) status.record(yield* wait(jobs.finish(job ?? fail(nothingToAwait()))));
  }
  function* all(): Task<undefined> {
    status.record(undefined);
    for (const job of jobs.pending) yield* asStatement(wait(jobs.finish(job)), job.span, scope);
  }
  return awaited ? () => asStatement(one(awaited), span, scope) : all;
}

export function compileCancel({ name }: StepOf<'cancel'>, scope: Scope): Action {
  const canceled = scope.require('CANCEL', name, 'resultSet');
  const { jobs } = scope.program;
  return function* () {
    const { job } = canceled;
    if (!job) return undefined;
    job.cancel();
    yield Promise.allSettled([jobs.finish(job)]);
    return undefined;
  };
}
