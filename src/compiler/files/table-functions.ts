/** INFER_SCHEMA, VALIDATE and COPY_HISTORY. Their arguments are names and lists, so they are no entries in the registry. */

import type { Table } from '../../catalog/objects.js';
import { millisFromNanos } from '../../common/durations.js';
import { sql } from '../../engine/sql.js';
import { argumentNotConstant } from '../../errors/binding.js';
import { notATable } from '../../errors/dml.js';
import { located, missingOption, notACopyJob } from '../../errors/files.js';
import { fail, type Span, SqlError, unsupported } from '../../errors/sql-error.js';
import { FILE_FORMAT, type Format } from '../../files/format.js';
import { type InferredColumn, inferColumns } from '../../files/inference.js';
import { formatFor, listFiles, locate, storedName } from '../../files/locations.js';
import {
  count,
  defaultsOf,
  flag,
  oneOf,
  readOptions,
  refused,
  text,
  texts,
  type Written,
} from '../../files/options.js';
import type { Call, Expr } from '../../sql/ast/expression.js';
import { parseObjectName } from '../../sql/parse.js';
import { BOOLEAN, TIMESTAMP_LTZ } from '../../types/data-type.js';
import type { Timestamp } from '../../types/value.js';
import { bindExpr } from '../binder/expressions/expression.js';
import { nameParts } from '../binder/names.js';
import type { Relation } from '../binder/relation.js';
import type { Scope } from '../binder/scope.js';
import { storedRelation } from '../binder/sources/tables.js';
import type { Environment } from '../environment.js';
import { type Layout, tabulate, whole } from '../information-schema/layout.js';
import { cast } from '../values/cast.js';
import { COPY_HISTORY, REJECTED_ROW, recentLoads } from './load-reports.js';
import { constantText } from './written.js';

function textArgument(call: Call, expr: Expr, env: Environment): string {
  const position = call.args.findIndex(({ value }) => value === expr) + 1;
  return constantText(expr, env) ?? fail(argumentNotConstant(position, nameParts(call.name, env).join('.'), expr.span));
}

const argumentNamed = (call: Call, name: string): Expr | undefined => call.args.find((arg) => arg.name === name)?.value;

const requiredArgument = (call: Call, name: string): Expr =>
  argumentNamed(call, name) ?? fail(missingOption(name, call.span));

const INFER_OPTIONS = {
  LOCATION: text(),
  FILE_FORMAT,
  FILES: texts(),
  IGNORE_CASE: flag(),
  MAX_FILE_COUNT: count(Number.POSITIVE_INFINITY),
  MAX_RECORDS_PER_FILE: count(Number.POSITIVE_INFINITY),
  KIND: refused("KIND => 'ICEBERG'", oneOf('STANDARD')),
  INFER_NESTED_TYPES: refused('INFER_NESTED_TYPES', flag()),
};

function inferOptions(call: Call, env: Environment) {
  const written = (expr: Expr): Written =>
    expr.kind === 'tuple'
      ? { kind: 'list', items: expr.items.map(written) }
      : { kind: 'string', text: textArgument(call, expr, env) };
  for (const name of ['LOCATION', 'FILE_FORMAT']) requiredArgument(call, name);
  const given = Object.fromEntries(call.args.map(({ name = '', value }) => [name, written(value)]));
  return { ...defaultsOf(INFER_OPTIONS), ...readOptions(INFER_OPTIONS, given) };
}

function expressionFor({ name, type, position }: InferredColumn, format: Format, ignoreCase: boolean): string {
  if (format.TYPE === 'CSV') return `$${position + 1}::${type}`;
  return ignoreCase ? `GET_IGNORE_CASE($1, '${name}')::${type}` : `$1:${name}::${type}`;
}

export function inferSchema(call: Call, scope: Scope): Relation {
  const { env } = scope;
  const options = inferOptions(call, env);
  const location = locate(env, options.LOCATION, 'READ', call.span);
  const format = formatFor(env.resolver, options.FILE_FORMAT);
  const inference = {
    ignoreCase: options.IGNORE_CASE,
    maxRecords: options.MAX_RECORDS_PER_FILE,
    parameters: env.parameters,
  };
  const columns = env.prepare((bench) =>
    inferColumns(
      listFiles(location, options).slice(0, options.MAX_FILE_COUNT),
      format,
      inference,
      bench,
      (error, { path }) => {
        bench.signal.throwIfAborted();
        throw error instanceof SqlError ? located(error, { file: storedName(location, path) }) : error;
      },
    ),
  );
  const layout: Layout<InferredColumn> = {
    COLUMN_NAME: ({ name }) => name,
    TYPE: ({ type }) => type,
    NULLABLE: { type: BOOLEAN, read: ({ nullable }) => nullable },
    EXPRESSION: (column) => expressionFor(column, format, options.IGNORE_CASE),
    FILENAMES: ({ files }) => files.map(({ path }) => storedName(location, path)).join(', '),
    ORDER_ID: whole((column) => columns.indexOf(column)),
  };
  return storedRelation(tabulate(layout, columns, env), [], scope);
}

function loadedTable(parts: readonly string[], span: Span, { resolver }: Environment, privilege?: string): Table {
  const table = resolver.object('table', parts, { action: 'SELECT', span });
  resolver.rights.require(table, privilege, span);
  return table.kind === 'table' ? table : fail(notATable('COPY', span));
}

export function validate(call: Call, scope: Scope): Relation {
  const { env } = scope;
  const target = call.args[0]?.value;
  if (target?.kind !== 'column') throw missingOption('TABLE', call.span);
  const job = textArgument(call, requiredArgument(call, 'JOB_ID'), env);
  // Rejected records are the table's data, so they are for those who may load it.
  const history = env.loads(loadedTable(nameParts(target.name, env), target.span, env, 'INSERT'));
  const own = new Set(env.activity.queries().flatMap(({ id, sessionId }) => (sessionId === env.session.id ? id : [])));
  const id = job.toLowerCase() === '_last' ? history.findLast(({ queryId }) => own.has(queryId))?.queryId : job;
  const loads = history.filter(({ queryId }) => queryId === id);
  if (loads.length === 0) throw notACopyJob(job);
  const overfull = loads.find(({ rejects, errorsSeen }) => rejects.length < errorsSeen && rejects.at(-1)?.row);
  if (overfull) throw unsupported(`VALIDATE of a file with more than ${overfull.rejects.length} errors`, call.span);
  return storedRelation(
    tabulate(
      REJECTED_ROW,
      loads.flatMap(({ rejects }) => rejects),
      env,
    ),
    [],
    scope,
  );
}

export function copyHistory(call: Call, scope: Scope): Relation {
  const { env } = scope;
  const millis = (expr: Expr): number => {
    const value = cast(bindExpr(expr, scope), TIMESTAMP_LTZ, scope.site(expr.span));
    const [[time] = []] =
      value.constant === undefined ? env.prefetch(sql`SELECT ${value}`, [value.type]) : [[value.constant]];
    return millisFromNanos((time as Timestamp | null)?.nanos ?? 0n);
  };
  const table = loadedTable(
    parseObjectName(textArgument(call, requiredArgument(call, 'TABLE_NAME'), env)),
    call.span,
    env,
  );
  const [endTime, pipeName] = [argumentNamed(call, 'END_TIME'), argumentNamed(call, 'PIPE_NAME')];
  if (pipeName) throw unsupported('COPY_HISTORY with PIPE_NAME', pipeName.span);
  const [start, end] = [
    millis(requiredArgument(call, 'START_TIME')),
    endTime ? millis(endTime) : Number.POSITIVE_INFINITY,
  ];
  const loads = recentLoads(table, env).filter(({ load }) => load.loadedAt >= start && load.loadedAt <= end);
  return storedRelation(tabulate(COPY_HISTORY, loads, env), [], scope);
}
