/** Function calls: their arguments, lambdas, windows, and the few functions with a syntax of their own. */

import type {
  Argument,
  Call,
  Expr,
  FrameBound,
  Lambda,
  ObjectName,
  WindowFrame,
  WindowSpec,
} from '../ast/expression.js';
import { RESERVED_FUNCTIONS } from '../identifiers.js';
import type { Token } from '../lexer.js';
import { expression, listItem, operand, orderBy } from './expression.js';
import { plainName, stringLiteral } from './names.js';
import { isName, isString, type Parser } from './parser.js';
import { star } from './primary.js';
import { typeName } from './type-name.js';

const NULL_TREATMENTS = { 'IGNORE NULLS': 'ignore', 'RESPECT NULLS': 'respect' } as const;

export function builtInCall(p: Parser, start: Token, name: string, args: readonly Expr[]): Call {
  const span = p.span(start);
  return { kind: 'call', name: plainName({ name, span }), args: args.map((value) => ({ value })), span };
}

/** A call of a word that a parenthesis follows, if it is not read as an ordinary one. */
export function specialCall(p: Parser): Call | undefined {
  const start = p.token;
  if (RESERVED_FUNCTIONS.has(start.key)) {
    return call(p, plainName({ name: start.key, span: p.span(p.advance()) }), start);
  }
  if ((start.key === 'EXTRACT' || start.key === 'DATE_PART') && p.peek(3).key === 'FROM') {
    p.expect(start.key, '(');
    const part = stringLiteral(p, p.token, isString(p.token) ? p.string() : p.anyName());
    p.expect('FROM');
    const value = expression(p);
    p.expect(')');
    return builtInCall(p, start, 'DATE_PART', [part, value]);
  }
  if (!p.accept('POSITION', '(')) return undefined;
  const needle = operand(p);
  const rest = p.accept('IN') ? [expression(p)] : (p.after(',', () => p.list(expression)) ?? []);
  p.expect(')');
  return builtInCall(p, start, 'POSITION', [needle, ...rest]);
}

/** The rest of a call, from its opening parenthesis. */
export function call(p: Parser, name: ObjectName, start: Token): Call {
  p.expect('(');
  const distinct = p.acceptAny('DISTINCT', 'ALL') === 'DISTINCT';
  const args = p.is(')') && p.previous.key === '(' ? [] : p.list(argument);
  const innerNulls = p.choose(NULL_TREATMENTS);
  p.expect(')');
  const withinGroup = p.after('WITHIN GROUP', () => p.parenthesized(() => (p.is('ORDER') ? orderBy(p) : p.fail())));
  const from = atFromEdge(p) ? p.choose({ 'FROM FIRST': 'first', 'FROM LAST': 'last' }) : undefined;
  const nulls = innerNulls ?? p.choose(NULL_TREATMENTS);
  if (p.is('OVER') && isName(p.peek())) p.refuse('named windows');
  const over = p.is('OVER', '(') ? windowSpec(p) : undefined;
  return { kind: 'call', name, args, distinct, withinGroup, from, nulls, over, span: p.span(start) };
}

/** Tells NTH_VALUE's `FROM FIRST` from a table of that name. */
const atFromEdge = (p: Parser): boolean => p.is('FROM') && ['OVER', 'IGNORE', 'RESPECT'].includes(p.peek(2).key);

export function argument(p: Parser): Argument {
  if (p.peek().key !== '=>') return { value: argumentValue(p) };
  const name = p.anyName();
  p.advance();
  return { name, value: argumentValue(p) };
}

function argumentValue(p: Parser): Expr {
  if (p.is('TABLE', '(')) p.refuse('table arguments');
  return star(p) ?? lambda(p) ?? listItem(p);
}

function mayStartLambda(p: Parser): boolean {
  const open = p.is('(');
  if (!isName(open ? p.peek() : p.token)) return false;
  const next = p.peek(open ? 2 : 1);
  return isName(next) || (open ? next.key === ',' || next.key === ')' : next.key === '->');
}

function lambdaParameters(p: Parser): Lambda['params'] | undefined {
  const params = p.oneOrTuple(() => ({ name: p.name(), type: isName(p.token) ? typeName(p) : undefined }));
  return p.accept('->') ? params : undefined;
}

function lambda(p: Parser): Lambda | undefined {
  const start = p.token;
  const params = mayStartLambda(p) ? p.attempt(lambdaParameters) : undefined;
  return params && { kind: 'lambda', params, body: expression(p), span: p.span(start) };
}

function windowSpec(p: Parser): WindowSpec {
  const start = p.token;
  p.expect('OVER', '(');
  const partitionBy = p.after('PARTITION BY', () => p.list(expression)) ?? [];
  const spec = { partitionBy, orderBy: orderBy(p), frame: windowFrame(p) };
  p.expect(')');
  return { ...spec, span: p.span(start) };
}

function windowFrame(p: Parser): WindowFrame | undefined {
  const first = p.token;
  const unit = p.choose({ ROWS: 'rows', RANGE: 'range' });
  if (!unit) return undefined;
  if (!p.accept('BETWEEN')) return { unit, start: frameBound(p), end: { kind: 'currentRow' }, span: p.span(first) };
  const start = frameBound(p);
  p.expect('AND');
  return { unit, start, end: frameBound(p), span: p.span(first) };
}

function frameBound(p: Parser): FrameBound {
  const kind = p.choose({
    'UNBOUNDED PRECEDING': 'unboundedPreceding',
    'UNBOUNDED FOLLOWING': 'unboundedFollowing',
    'CURRENT ROW': 'currentRow',
  });
  if (kind) return { kind };
  const offset = operand(p);
  return { kind: p.choose({ PRECEDING: 'preceding', FOLLOWING: 'following' }) ?? p.fail(), offset };
}
