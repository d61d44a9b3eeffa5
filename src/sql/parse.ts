/** Turns SQL text into syntax trees. Every failure is a SqlError. */

import { SqlError } from '../errors/sql-error.js';
import { emptyStatement, tooComplex, wrongStatementCount } from '../errors/syntax.js';
import type { Expr, TypeName } from './ast/expression.js';
import type { Query } from './ast/query.js';
import type { FunctionBody } from './ast/routine.js';
import type { Block } from './ast/scripting.js';
import type { Statement } from './ast/statement.js';
import type { Token } from './lexer.js';
import { MAX_STATEMENT_LENGTH } from './limits.js';
import { expression, expressionOrQuery } from './parser/expression.js';
import { dottedName } from './parser/names.js';
import { Parser } from './parser/parser.js';
import { query } from './parser/query.js';
import { atBlock, block, procedureBody } from './parser/scripting.js';
import { pipeline } from './parser/statement.js';
import { typeName } from './parser/type-name.js';
import { splitScript } from './split.js';

function parseAll<T>(text: string, rule: (p: Parser) => T): T {
  if (text.length > MAX_STATEMENT_LENGTH) throw tooComplex(`it is longer than ${MAX_STATEMENT_LENGTH} characters`);
  try {
    const p = new Parser(text);
    const result = rule(p);
    if (!p.atEnd) p.fail();
    return result;
  } catch (error) {
    // The caller may have used up much of the stack already, as when views nest.
    throw error instanceof RangeError ? tooComplex('it nests too deeply') : error;
  }
}

function terminated<T>(p: Parser, node: T): T {
  while (p.accept(';'));
  return node;
}

function loneStatement(p: Parser): Statement {
  while (p.accept(';'));
  if (p.atEnd) throw emptyStatement();
  const statement = terminated(p, pipeline(p));
  if (!p.atEnd && p.previous.key === ';') throw wrongStatementCount(splitScript(p.text).length, 1);
  return statement;
}

/** Exactly one statement, with or without its semicolon. */
export const parseStatement = (text: string): Statement => parseAll(text, loneStatement);

/** The statement with its quoted identifiers in upper case. Text that is no statement comes back as it is. */
export function foldQuotedNames(text: string): string {
  const names: Token[] = [];
  try {
    parseAll(text, (p) => loneStatement(Object.assign(p, { quotedNames: names })));
  } catch (error) {
    if (error instanceof SqlError) return text;
    throw error;
  }
  let [folded, done] = ['', 0];
  for (const { start, end } of names.sort((a, b) => a.start - b.start)) {
    // The parser reads a token twice when it backtracks.
    if (start < done) continue;
    folded += text.slice(done, start) + text.slice(start, end).toUpperCase();
    done = end;
  }
  return folded + text.slice(done);
}

export const parseQuery = (text: string): Query => parseAll(text, (p) => terminated(p, query(p)));

export const parseExpression = (text: string): Expr => parseAll(text, expression);

export const parseTypeName = (text: string): TypeName => parseAll(text, typeName);

/** The body of a LANGUAGE SQL function. A query in parentheses is a query too. */
export const parseFunctionBody = (text: string): FunctionBody =>
  parseAll(text, (p) => {
    if (atBlock(p)) return terminated(p, block(p));
    const body = expressionOrQuery(p);
    return body.kind === 'subquery' ? body.query : body;
  });

/** The body of a LANGUAGE SQL procedure. */
export const parseProcedureBody = (text: string): Block => parseAll(text, (p) => terminated(p, procedureBody(p)));

/** The parts of a name that was given as a string, as to IDENTIFIER or GET_DDL. Reserved words need no quotes here. */
export const parseObjectName = (text: string): string[] => parseAll(text, (p) => dottedName(p, p.anyName()));

/** As `parseObjectName`, but undefined for text that is no name. */
export function tryParseObjectName(text: string): string[] | undefined {
  try {
    return parseObjectName(text);
  } catch (error) {
    if (error instanceof SqlError) return undefined;
    throw error;
  }
}
