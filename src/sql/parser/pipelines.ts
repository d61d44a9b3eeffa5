/** What is particular to streams, tasks, dynamic tables and pipes in CREATE, ALTER and EXECUTE. */

import type { ObjectReference, Sourced } from '../ast/ddl.js';
import type { Expr, ObjectName } from '../ast/expression.js';
import type {
  CreateDynamicTable,
  CreatePipe,
  CreateStream,
  CreateTask,
  ExecuteTask,
  PipelineStatement,
  TaskAction,
} from '../ast/pipelines.js';
import type { Token } from '../lexer.js';
import { columnDefinition } from './columns.js';
import type { Creation } from './create.js';
import { expression } from './expression.js';
import { pointInTime } from './from.js';
import { objectName, stringOrPlaceholder } from './names.js';
import { objectReference } from './object-kinds.js';
import type { Parser } from './parser.js';
import { properties } from './properties.js';
import { query } from './query.js';
import { pipeline } from './statement.js';

export function createStream(p: Parser, creation: Creation): CreateStream {
  creation.readOptions();
  p.expect('ON');
  p.refuseAny(['STAGE', 'DYNAMIC TABLE', 'EVENT TABLE', 'EXTERNAL TABLE'], 'CREATE STREAM … ON ');
  const source = objectReference(p, p.choose({ TABLE: 'table', VIEW: 'view' }) ?? p.fail());
  const at = pointInTime(p);
  creation.readOptions();
  return { kind: 'createStream', source, at, ...creation.head() };
}

const condition = (p: Parser): Sourced<Expr> => p.sourced(expression);

export function createTask(p: Parser, creation: Creation): CreateTask {
  const after: ObjectName[] = [];
  creation.readOptions();
  if (p.accept('AFTER')) after.push(...p.list(objectName));
  creation.readOptions();
  p.refuseAny(['EXECUTE AS USER']);
  const when = p.after('WHEN', condition);
  p.expect('AS');
  p.descend();
  const body = p.ascend(p.sourced(pipeline));
  return { kind: 'createTask', after, condition: when, body, ...creation.head() };
}

export function createDynamicTable(p: Parser, creation: Creation): CreateDynamicTable {
  const column = () => {
    const start = p.token;
    const constraints: Parameters<typeof columnDefinition>[1] = [];
    const definition = columnDefinition(p, constraints);
    if (constraints.length) p.refuse('constraints on a dynamic table', start);
    return definition.default || definition.identity ? p.fail(start) : definition;
  };
  creation.readOptions();
  const columns = p.is('(') ? p.tuple(column) : [];
  creation.readOptions();
  p.refuseAny(['IMMUTABLE WHERE', 'FROZEN WHERE', 'BACKFILL FROM', 'REQUIRE USER', 'EXECUTE AS USER', 'REFRESH USING']);
  if (creation.rowAccess) p.refuse('ROW ACCESS POLICY in CREATE DYNAMIC TABLE');
  p.expect('AS');
  const definition = p.sourced(query);
  return { kind: 'createDynamicTable', columns, query: definition, ...creation.head() };
}

export function createPipe(p: Parser, creation: Creation): CreatePipe {
  creation.readOptions();
  p.expect('AS');
  const isEnclosed = p.accept('(');
  if (!p.is('COPY')) p.fail();
  const copy = p.sourced(pipeline);
  if (isEnclosed) p.expect(')');
  return { kind: 'createPipe', copy, ...creation.head() };
}

function taskAction(p: Parser): TaskAction | undefined {
  p.refuseAny(['SET EXECUTE AS USER', 'UNSET EXECUTE AS USER']);
  const state = p.choose({ SUSPEND: 'suspend', RESUME: 'resume' });
  if (state) return { kind: state };
  const link = p.choose({ 'ADD AFTER': 'addAfter', 'REMOVE AFTER': 'removeAfter' });
  if (link) return { kind: link, tasks: p.list(objectName) };
  if (p.accept('MODIFY', 'WHEN')) return { kind: 'condition', condition: condition(p) };
  if (p.accept('REMOVE', 'WHEN')) return { kind: 'condition' };
  if (!p.accept('MODIFY', 'AS')) return undefined;
  p.descend();
  return p.ascend({ kind: 'body', body: p.sourced(pipeline) });
}

/** The rest of an ALTER, if its action is one that only a task, dynamic table or pipe has. */
export function pipelineAlteration(
  p: Parser,
  start: Token,
  target: { readonly object: ObjectReference; readonly ifExists: boolean },
): PipelineStatement | undefined {
  const { objectKind } = target.object;
  if (objectKind === 'task') {
    const action = taskAction(p);
    return action && { kind: 'alterTask', ...target, action, span: p.span(start) };
  }
  if (objectKind === 'pipe' && p.accept('REFRESH')) {
    return { kind: 'refreshPipe', ...target, properties: properties(p), span: p.span(start) };
  }
  if (objectKind !== 'dynamicTable' || p.peek().key === 'RECLUSTER') return undefined;
  const action = p.choose({ SUSPEND: 'suspend', RESUME: 'resume', REFRESH: 'refresh' });
  p.refuseAny(['COPY SESSION']);
  return action && { kind: 'alterDynamicTable', ...target, action, span: p.span(start) };
}

export function executeTask(p: Parser): ExecuteTask {
  const start = p.advance();
  p.expect('TASK');
  const object = objectReference(p, 'task');
  p.refuseAny(['RETRY GRAPH RUN GROUP'], 'EXECUTE TASK … ');
  const retry = p.accept('RETRY', 'LAST');
  const config = !retry && p.accept('USING', 'CONFIG', '=') ? stringOrPlaceholder(p) : undefined;
  return { kind: 'executeTask', object, retry, config, span: p.span(start) };
}
