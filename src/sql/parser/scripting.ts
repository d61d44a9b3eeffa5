/** Snowflake Scripting: blocks, declarations and control flow. */

import type { Expr } from '../ast/expression.js';
import type {
  Block,
  Declaration,
  ExceptionHandler,
  LoopControl,
  ResultSource,
  Step,
  StepOf,
} from '../ast/scripting.js';
import type { SourcedStatement } from '../ast/statement.js';
import { wordSet } from '../identifiers.js';
import { beginsTransaction } from '../split.js';
import { expression } from './expression.js';
import { targetVariable } from './names.js';
import { identifier, integer, isName, type Parser } from './parser.js';
import { returnsClause } from './routine.js';
import { pipeline, startsStatement } from './statement.js';
import { typeName } from './type-name.js';

/** What ends a list of statements. */
const CLOSERS = wordSet('END ELSE ELSEIF WHEN EXCEPTION UNTIL');

export const atBlock = (p: Parser): boolean =>
  p.is('DECLARE') || (p.is('BEGIN') && !beginsTransaction(p.peek(), p.peek(2)));

export function block(p: Parser): Block {
  const start = p.token;
  const declarations: Declaration[] = [];
  if (p.accept('DECLARE')) {
    while (!p.is('BEGIN')) {
      declarations.push(declaration(p));
      p.expect(';');
    }
  }
  p.expect('BEGIN');
  const body = steps(p);
  const handlers: ExceptionHandler[] = [];
  if (p.accept('EXCEPTION')) {
    do handlers.push(handler(p));
    while (p.is('WHEN'));
  }
  p.expect('END');
  return { kind: 'block', declarations, body, handlers, span: p.span(start) };
}

/** A procedure's body is a block, or one statement that stands for a block. */
export function procedureBody(p: Parser): Block {
  if (atBlock(p)) return block(p);
  const only = step(p);
  return { kind: 'block', declarations: [], body: [only], handlers: [], span: only.span };
}

function handler(p: Parser): ExceptionHandler {
  const start = p.token;
  p.expect('WHEN');
  const exceptions = [identifier(p)];
  while (p.accept('OR')) exceptions.push(identifier(p));
  const continues = p.acceptAny('EXIT', 'CONTINUE') === 'CONTINUE';
  p.expect('THEN');
  return { exceptions, continues, body: steps(p), span: p.span(start) };
}

function steps(p: Parser): Step[] {
  const list: Step[] = [];
  p.descend();
  do {
    list.push(step(p));
    do p.expect(';');
    while (p.is(';'));
  } while (!CLOSERS.has(p.token.key) || p.peek().key === ':=');
  return p.ascend(list);
}

function sqlStatement(p: Parser): SourcedStatement {
  const { node, text } = p.standalone(pipeline);
  return { statement: node, text };
}

/** `(statement)` or `ASYNC (statement)`, if that is all that comes before the semicolon. */
function resultSource(p: Parser): ResultSource | undefined {
  const start = p.token;
  const async = p.is('ASYNC', '(');
  const first = p.peek();
  if (!async && !(p.is('(') && (first.key === '(' || startsStatement(first, p.peek(2))))) return undefined;
  const read = (): ResultSource => {
    p.accept('ASYNC');
    return { kind: 'resultSource', ...p.parenthesized(sqlStatement), async, span: p.span(start) };
  };
  if (async || !['(', 'SELECT', 'WITH'].includes(first.key)) return read();
  // A query may turn out to be only the first operand of an expression.
  return p.attempt(() => {
    const source = read();
    return p.is(';') ? source : undefined;
  });
}

const assignedValue = (p: Parser): ResultSource | Expr => resultSource(p) ?? expression(p);

function declaration(p: Parser): Declaration {
  const start = p.token;
  const name = identifier(p);
  const initializes = () => p.acceptAny('DEFAULT', ':=') !== undefined;
  if (p.accept('PROCEDURE')) {
    const parameters = p.enclosed('(', ')', () => ({ name: identifier(p), type: typeName(p), out: false }));
    const returns = returnsClause(p);
    p.expect('AS');
    p.descend();
    return p.ascend({ kind: 'declareProcedure', name, parameters, returns, body: block(p), span: p.span(start) });
  }
  if (p.accept('CURSOR')) {
    p.expect('FOR');
    const source = isName(p.token) && p.peek().key === ';' ? identifier(p) : p.withOwnPlaceholders(sqlStatement);
    return { kind: 'declareCursor', name, source, span: p.span(start) };
  }
  if (p.accept('RESULTSET')) {
    const value = initializes() ? assignedValue(p) : undefined;
    return { kind: 'declareResultSet', name, value, span: p.span(start) };
  }
  if (p.accept('EXCEPTION')) {
    const details = p.is('(') ? p.parenthesized(exceptionDetails) : {};
    return { kind: 'declareException', name, ...details, span: p.span(start) };
  }
  const type = p.is('DEFAULT') || p.is(':=') || p.is(';') ? undefined : typeName(p);
  const value = initializes() ? assignedValue(p) : undefined;
  return { kind: 'declareVariable', name, type, value, span: p.span(start) };
}

function exceptionDetails(p: Parser): { code: number; message: string } {
  const code = Number(integer(p));
  p.expect(',');
  return { code, message: p.string() };
}

function assignment(p: Parser): Step {
  const start = p.token;
  const name = identifier(p);
  p.expect(':=');
  return { kind: 'assign', name, value: assignedValue(p), span: p.span(start) };
}

function step(p: Parser): Step {
  const start = p.token;
  if (p.peek().key === ':=') return assignment(p);
  if (atBlock(p)) return block(p);
  const span = () => p.span(start);
  const optionalName = () => (isName(p.token) ? identifier(p) : undefined);
  switch (start.key) {
    case 'IF':
    case 'CASE':
      return branch(p);
    case 'LOOP':
    case 'WHILE':
    case 'REPEAT':
    case 'FOR':
      return loop(p);
  }
  if (p.accept('LET')) return { ...declaration(p), span: span() };
  if (p.acceptAny('BREAK', 'EXIT')) return { kind: 'break', label: optionalName(), span: span() };
  if (p.acceptAny('CONTINUE', 'ITERATE')) return { kind: 'continue', label: optionalName(), span: span() };
  if (p.accept('RETURN', 'TABLE')) return { kind: 'returnTable', name: p.parenthesized(returnedTable), span: span() };
  if (p.accept('RETURN')) return { kind: 'return', value: p.is(';') ? undefined : expression(p), span: span() };
  if (p.accept('RAISE')) return { kind: 'raise', exception: optionalName(), span: span() };
  if (p.accept('OPEN')) {
    return { kind: 'open', cursor: identifier(p), using: p.accept('USING') ? p.tuple(expression) : [], span: span() };
  }
  if (p.accept('FETCH')) {
    const cursor = identifier(p);
    p.expect('INTO');
    return { kind: 'fetch', cursor, into: p.list(targetVariable), span: span() };
  }
  if (p.accept('CLOSE')) return { kind: 'close', cursor: identifier(p), span: span() };
  if (p.accept('ASYNC')) return { kind: 'async', ...p.parenthesized(sqlStatement), span: span() };
  if (p.accept('AWAIT')) return { kind: 'await', name: p.accept('ALL') ? undefined : identifier(p), span: span() };
  if (p.accept('CANCEL')) return { kind: 'cancel', name: identifier(p), span: span() };
  if (p.accept('NULL')) return { kind: 'null', span: span() };
  if (start.key.startsWith('SYSTEM$')) return { kind: 'evaluate', value: expression(p), span: span() };
  return { kind: 'sql', ...sqlStatement(p), span: span() };
}

const returnedTable = (p: Parser) =>
  p.accept('RESULTSET_FROM_CURSOR') ? p.parenthesized(targetVariable) : targetVariable(p);

const condition = (p: Parser): Expr => (p.is('(') ? expression(p) : p.fail());

function branch(p: Parser): Step {
  const start = p.advance();
  const isCase = start.key === 'CASE';
  const operand = isCase && !p.is('WHEN') ? expression(p) : undefined;
  const branches: StepOf<'branch'>['branches'][number][] = [];
  if (isCase) p.expect('WHEN');
  do {
    const when = isCase ? expression(p) : condition(p);
    p.expect('THEN');
    branches.push({ when, body: steps(p) });
  } while (p.accept(isCase ? 'WHEN' : 'ELSEIF'));
  const otherwise = p.after('ELSE', steps) ?? [];
  p.expect('END');
  if (isCase) p.accept('CASE');
  else p.expect('IF');
  return { kind: 'branch', operand, branches, otherwise, span: p.span(start) };
}

function forControl(p: Parser): LoopControl {
  const name = identifier(p);
  p.expect('IN');
  if (isName(p.token) && ['DO', 'LOOP'].includes(p.peek().key))
    return { kind: 'rows', row: name, source: identifier(p) };
  const reverse = p.accept('REVERSE');
  const low = expression(p);
  p.expect('TO');
  return { kind: 'range', counter: name, low, high: expression(p), reverse };
}

function loop(p: Parser): Step {
  const start = p.advance();
  let control: LoopControl = { kind: 'forever' };
  if (start.key === 'WHILE') control = { kind: 'while', condition: condition(p) };
  if (start.key === 'FOR') control = forControl(p);
  if (control.kind !== 'forever') p.expectAny('DO', 'LOOP');
  const body = steps(p);
  if (start.key === 'REPEAT') {
    p.expect('UNTIL');
    control = { kind: 'until', condition: condition(p) };
  }
  p.expect('END');
  p.expectAny(start.key, start.key === 'REPEAT' ? start.key : 'LOOP');
  return { kind: 'loop', control, body, label: isName(p.token) ? p.name() : undefined, span: p.span(start) };
}
