/** Writes expressions on one line, with only the parentheses that precedence needs. */

import { unreachable } from '../../errors/sql-error.js';
import type {
  Argument,
  Call,
  Expr,
  ExprOf,
  FrameBound,
  Identifier,
  Lambda,
  Literal,
  ObjectName,
  OrderItem,
  Star,
  TypeName,
  WindowSpec,
} from '../ast/expression.js';
import {
  BARE_FUNCTIONS,
  formatName,
  JOIN_WORDS,
  quoteIdentifier,
  quoteIfNeeded,
  quoteString,
  RESERVED_FUNCTIONS,
  wordSet,
} from '../identifiers.js';
import { BINARY_PRECEDENCE, Precedence } from '../precedence.js';
import { inlineQuery } from './query.js';

type Part = string | false | undefined;

/** Joins the parts that are present. */
export const words = (...parts: Part[]): string => parts.filter(Boolean).join(' ');

export const list = <T>(items: readonly T[], print: (item: T) => string): string => items.map(print).join(', ');

export const printIdentifier = ({ name }: Pick<Identifier, 'name'>): string => quoteIfNeeded(name);

/** Words that are not reserved, but mean something else where an expression or a table starts. */
const CONTEXTUAL = new Set([
  ...wordSet('CASE WHEN CAST TRY_CAST TRUE FALSE PRIOR CONNECT_BY_ROOT DEFAULT'),
  ...BARE_FUNCTIONS,
  ...JOIN_WORDS,
]);

export const printName = (name: ObjectName): string =>
  name.kind === 'name'
    ? formatName(name.parts).replace(/^[\w$]+/, (first) => (CONTEXTUAL.has(first) ? quoteIdentifier(first) : first))
    : `IDENTIFIER(${printExpr(name.value)})`;

const qualified = (qualifier: readonly string[], last: string): string =>
  formatName([...qualifier, '_']).slice(0, -1) + last;

/** A name whose letter case counts even without quotes. */
const exactName = (name: string): string => (/^[A-Za-z_]\w*$/.test(name) ? name : quoteIdentifier(name));

function printType({ name, sizes, members }: TypeName): string {
  const inner = (members ?? []).map((member) =>
    words(member.name !== undefined && exactName(member.name), printType(member.type), member.notNull && 'NOT NULL'),
  );
  if (!members && sizes.length === 0) return name;
  if (name.includes(' TO ')) return name.replace(' TO ', `(${sizes[0]})$&`) + (sizes.length > 1 ? `(${sizes[1]})` : '');
  const [, head, zone] = /^(.*?)( WITH.*|)$/.exec(name) ?? [];
  return `${head}(${[...inner, ...sizes].join(', ')})${zone}`;
}

function printLiteral(literal: Literal): string {
  switch (literal.type) {
    case 'null':
      return 'NULL';
    case 'boolean':
      return literal.value ? 'TRUE' : 'FALSE';
    case 'number':
      return literal.value;
    case 'string':
      return quoteString(literal.value);
    case 'binary':
      return `X'${literal.value}'`;
  }
}

const ATOM = Precedence.postfix + 1;

function precedenceOf(expr: Expr): number {
  switch (expr.kind) {
    case 'binary':
      return BINARY_PRECEDENCE[expr.operator];
    case 'unary':
      return expr.operator === 'NOT' ? Precedence.not : Precedence.unary;
    case 'isNull':
    case 'isDistinct':
      return Precedence.is;
    case 'between':
    case 'inList':
    case 'inQuery':
    case 'quantified':
    case 'like':
      return Precedence.comparison;
    default:
      return ATOM;
  }
}

/** The expression as an operand that must bind more tightly than `floor`. */
const above = (floor: number, expr: Expr): string =>
  precedenceOf(expr) > floor ? printExpr(expr) : `(${printExpr(expr)})`;

const operand = (expr: Expr): string => above(Precedence.comparison, expr);

/** Walks down the left side in a loop, since generated SQL chains thousands of operators. */
function printBinary(expr: ExprOf<'binary'>): string {
  const level = precedenceOf(expr);
  const rights: string[] = [];
  let left: Expr = expr;
  for (; left.kind === 'binary' && precedenceOf(left) === level; left = left.left) {
    rights.push(`${left.operator} ${above(level, left.right)}`);
  }
  return [above(level, left), ...rights.reverse()].join(' ');
}

export function printExpr(expr: Expr): string {
  const not = 'negated' in expr && expr.negated && 'NOT';
  switch (expr.kind) {
    case 'literal':
      return printLiteral(expr.literal);
    case 'column':
      return printName(expr.name) + (expr.outer ? '(+)' : '');
    case 'position':
      return qualified(expr.qualifier, `$${expr.position}`);
    case 'variable':
      return `$${expr.name}`;
    case 'bind':
      return `:${/^\d+$/.test(expr.name) ? expr.name : quoteIfNeeded(expr.name)}`;
    case 'default':
      return 'DEFAULT';
    case 'star':
      return printStar(expr);
    case 'call':
      return words(expr.semantics?.toUpperCase(), printCall(expr));
    case 'lambda':
      return printLambda(expr);
    case 'unary':
      return printUnary(expr);
    case 'binary':
      return printBinary(expr);
    case 'isNull':
      return words(above(Precedence.is, expr.operand), 'IS', not, 'NULL');
    case 'isDistinct':
      return words(above(Precedence.is, expr.left), 'IS', not, 'DISTINCT FROM', above(Precedence.is, expr.right));
    case 'between':
      return words(operand(expr.operand), not, 'BETWEEN', operand(expr.low), 'AND', operand(expr.high));
    case 'inList':
      return words(operand(expr.operand), not, `IN (${list(expr.items, printExpr)})`);
    case 'inQuery':
      return words(operand(expr.operand), not, `IN (${inlineQuery(expr.query)})`);
    case 'quantified':
      return `${operand(expr.operand)} ${expr.operator} ${expr.quantifier.toUpperCase()} (${inlineQuery(expr.query)})`;
    case 'like':
      return words(
        operand(expr.operand),
        not,
        expr.operator,
        expr.quantifier
          ? `${expr.quantifier.toUpperCase()} (${list(expr.patterns, printExpr)})`
          : list(expr.patterns, operand),
        expr.escape && `ESCAPE ${operand(expr.escape)}`,
      );
    case 'case':
      return words(
        'CASE',
        expr.operand && printExpr(expr.operand),
        expr.branches.map(({ when, result }) => `WHEN ${printExpr(when)} THEN ${printExpr(result)}`).join(' '),
        expr.otherwise && `ELSE ${printExpr(expr.otherwise)}`,
        'END',
      );
    case 'cast': {
      const fields = expr.fields && `${expr.fields.toUpperCase()} FIELDS`;
      return `${expr.lenient ? 'TRY_CAST' : 'CAST'}(${words(printExpr(expr.operand), 'AS', printType(expr.type), fields)})`;
    }
    case 'path':
      return `${above(Precedence.postfix, expr.operand)}[${printExpr(expr.key)}]`;
    case 'interval':
      return `INTERVAL ${quoteString(expr.text)}`;
    case 'array':
      return `[${list(expr.items, printExpr)}]`;
    case 'object':
      return `{${list(expr.entries, (entry) => ('key' in entry ? `${printExpr(entry.key)}: ${printExpr(entry.value)}` : printStar(entry)))}}`;
    case 'tuple':
      return `(${list(expr.items, printExpr)})`;
    case 'spread':
      return `** ${printExpr(expr.operand)}`;
    case 'subquery':
      return `(${inlineQuery(expr.query)})`;
    case 'exists':
      return `EXISTS (${inlineQuery(expr.query)})`;
    default:
      return unreachable(expr);
  }
}

function printUnary({ operator, operand: inner }: ExprOf<'unary'>): string {
  if (operator === 'NOT') return `NOT ${above(Precedence.and, inner)}`;
  // Two minus signs in a row would start a comment, so a sign's operand is never itself signed.
  if (operator === '-' || operator === '+') return operator + above(Precedence.unary, inner);
  return `${operator} ${inner.kind === 'column' ? printExpr(inner) : `(${printExpr(inner)})`}`;
}

function printStar({ qualifier, ilike, exclude, replace, rename }: Star): string {
  return words(
    qualified(qualifier, '*'),
    ilike !== undefined && `ILIKE ${quoteString(ilike)}`,
    exclude && `EXCLUDE (${list(exclude, printIdentifier)})`,
    replace && `REPLACE (${list(replace, ({ expr, column }) => `${printExpr(expr)} AS ${printIdentifier(column)}`)})`,
    rename &&
      `RENAME (${list(rename, ({ column, alias }) => `${printIdentifier(column)} AS ${printIdentifier(alias)}`)})`,
  );
}

function printLambda({ params, body }: Lambda): string {
  const names = list(params, (param) => words(printIdentifier(param), param.type && printType(param.type)));
  return `${params.length === 1 ? names : `(${names})`} -> ${printExpr(body)}`;
}

export const printArgument = ({ name, value }: Argument): string =>
  words(name !== undefined && `${quoteIfNeeded(name)} =>`, printExpr(value));

function functionName(name: ObjectName): string {
  if (name.kind !== 'name') return printName(name);
  const bare = name.parts.join('.');
  return RESERVED_FUNCTIONS.has(bare) ? bare : formatName(name.parts);
}

function printCall({ name, args, distinct, withinGroup, from, nulls, over }: Call): string {
  const callee = functionName(name);
  // POSITION would read a looser first argument as its `a IN b` form.
  const printed = callee === 'POSITION' ? list(args, ({ value }) => operand(value)) : list(args, printArgument);
  return words(
    `${callee}(${words(distinct && 'DISTINCT', printed)})`,
    withinGroup && `WITHIN GROUP (${printOrderBy(withinGroup)})`,
    from && `FROM ${from.toUpperCase()}`,
    nulls && `${nulls.toUpperCase()} NULLS`,
    over && `OVER (${printWindow(over)})`,
  );
}

export const printDirection = ({ descending, nulls }: Pick<OrderItem, 'descending' | 'nulls'>): string =>
  words(descending && 'DESC', nulls && `NULLS ${nulls.toUpperCase()}`);

/** Empty when there are no items. */
export const printOrderBy = (items: readonly OrderItem[]): string =>
  items.length > 0 ? `ORDER BY ${list(items, (item) => words(printExpr(item.expr), printDirection(item)))}` : '';

const FIXED_BOUNDS = {
  unboundedPreceding: 'UNBOUNDED PRECEDING',
  currentRow: 'CURRENT ROW',
  unboundedFollowing: 'UNBOUNDED FOLLOWING',
};

const printBound = (bound: FrameBound): string =>
  'offset' in bound ? `${operand(bound.offset)} ${bound.kind.toUpperCase()}` : FIXED_BOUNDS[bound.kind];

function printWindow({ partitionBy, orderBy, frame }: WindowSpec): string {
  return words(
    partitionBy.length > 0 && `PARTITION BY ${list(partitionBy, printExpr)}`,
    printOrderBy(orderBy),
    frame && `${frame.unit.toUpperCase()} BETWEEN ${printBound(frame.start)} AND ${printBound(frame.end)}`,
  );
}
