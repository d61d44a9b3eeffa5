/** Chooses a statement's rule by its first word, and reads the small statements that concern the session. */

import { at } from '../../errors/sql-error.js';
import type { SourcedStatement, Statement } from '../ast/statement.js';
import type { Token } from '../lexer.js';
import { grantOrRevoke, policyContext } from './access.js';
import { alter, comment, drop, undrop } from './alter.js';
import { create } from './create.js';
import { deleteRows, insert, merge, truncate, update } from './dml.js';
import { expression } from './expression.js';
import { copy, listFiles, transferFiles } from './files.js';
import { objectName, stringOrPlaceholder } from './names.js';
import { identifier, isString, type Parser, type Rule } from './parser.js';
import { executeTask } from './pipelines.js';
import { query } from './query.js';
import { atAnonymousProcedure, callProcedure, execute } from './routine.js';
import { atBlock, block } from './scripting.js';
import { describe, show } from './show.js';

function ruleFor({ key }: Token): Rule<Statement> | undefined {
  switch (key) {
    case 'SELECT':
    case '(':
      return query;
    case 'WITH':
      return (p) => (atAnonymousProcedure(p) ? callProcedure(p) : query(p));
    case 'INSERT':
      return insert;
    case 'UPDATE':
      return update;
    case 'DELETE':
      return deleteRows;
    case 'MERGE':
      return merge;
    case 'TRUNCATE':
      return truncate;
    case 'CREATE':
      return create;
    case 'ALTER':
      return alter;
    case 'DROP':
      return drop;
    case 'UNDROP':
      return undrop;
    case 'COMMENT':
      return comment;
    case 'GRANT':
    case 'REVOKE':
      return grantOrRevoke;
    case 'SHOW':
      return show;
    case 'DESC':
    case 'DESCRIBE':
      return describe;
    case 'USE':
      return use;
    case 'SET':
      return setVariables;
    case 'UNSET':
      return unsetVariables;
    case 'BEGIN':
    case 'START':
    case 'DECLARE':
      return (p) => (atBlock(p) ? block(p) : begin(p));
    case 'COMMIT':
    case 'ROLLBACK':
      return endTransaction;
    case 'CALL':
      return callProcedure;
    case 'EXECUTE':
      return (p) => (({ USING: policyContext, TASK: executeTask })[p.peek().key] ?? execute)(p);
    case 'EXPLAIN':
      return explain;
    case 'COPY':
      return copy;
    case 'PUT':
    case 'GET':
      return transferFiles;
    case 'LIST':
    case 'LS':
    case 'REMOVE':
    case 'RM':
      return listFiles;
    default:
      return undefined;
  }
}

/** Whether a word after an opening parenthesis starts a statement, where an expression could stand too. */
export const startsStatement = (word: Token, next: Token): boolean =>
  ruleFor(word) !== undefined && (word.key === 'SELECT' || ['word', 'quoted', 'location'].includes(next.kind));

const statement = (p: Parser): Statement => (ruleFor(p.token) ?? p.fail())(p);

/** One statement, or several joined by `->>`. */
export function pipeline(p: Parser): Statement {
  const start = p.token;
  const steps: SourcedStatement[] = [];
  do {
    const { node, text } = p.sourced(statement);
    steps.push({ statement: node, text });
  } while (p.accept('->>'));
  return steps.length === 1 ? at(steps, 0).statement : { kind: 'pipe', steps, span: p.span(start) };
}

function use(p: Parser): Statement {
  const start = p.advance();
  if (p.acceptPhrase(['SECONDARY ROLES', 'SECONDARY ROLE'])) {
    const roles = p.accept('ALL') ? 'all' : p.accept('NONE') ? [] : p.list(objectName);
    return { kind: 'useSecondaryRoles', roles, span: p.span(start) };
  }
  const target = p.choose({ DATABASE: 'database', SCHEMA: 'schema', ROLE: 'role', WAREHOUSE: 'warehouse' });
  const first = p.token;
  const name = isString(first)
    ? ({ kind: 'identifier', value: stringOrPlaceholder(p), span: p.span(first) } as const)
    : objectName(p);
  return { kind: 'use', target: target ?? 'database', name, span: p.span(start) };
}

function setVariables(p: Parser): Statement {
  const start = p.advance();
  const names = p.oneOrTuple(identifier);
  p.expect('=');
  const value = expression(p);
  return { kind: 'setVariables', names, values: value.kind === 'tuple' ? value.items : [value], span: p.span(start) };
}

function unsetVariables(p: Parser): Statement {
  const start = p.advance();
  return { kind: 'unsetVariables', names: p.oneOrTuple(identifier), span: p.span(start) };
}

function begin(p: Parser): Statement {
  const start = p.advance();
  if (start.key === 'START') p.expect('TRANSACTION');
  else p.acceptAny('WORK', 'TRANSACTION');
  return { kind: 'begin', name: p.after('NAME', identifier), span: p.span(start) };
}

function endTransaction(p: Parser): Statement {
  const start = p.advance();
  p.accept('WORK');
  return { kind: start.key === 'COMMIT' ? 'commit' : 'rollback', span: p.span(start) };
}

function explain(p: Parser): Statement {
  const start = p.advance();
  const format = p.accept('USING')
    ? (p.choose({ TABULAR: 'tabular', JSON: 'json', TEXT: 'text' }) ?? p.fail())
    : 'tabular';
  p.descend();
  return p.ascend({ kind: 'explain', format, statement: statement(p), span: p.span(start) });
}
