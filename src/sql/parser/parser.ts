/** A position in the tokens of one text, with the small steps from which the grammar's rules are written. */

import { type Span, SqlError, unsupported } from '../../errors/sql-error.js';
import {
  identifierTooLong,
  invalidEscape,
  listTooLong,
  syntaxError,
  tooComplex,
  unterminated,
} from '../../errors/syntax.js';
import type { Sourced } from '../ast/ddl.js';
import type { Identifier } from '../ast/expression.js';
import { RESERVED } from '../identifiers.js';
import { Lexer, type Token } from '../lexer.js';
import { MAX_CHAIN, MAX_IDENTIFIER_LENGTH, MAX_LIST, MAX_NESTING } from '../limits.js';

export type Rule<T> = (p: Parser) => T;

const ESCAPE = /''|\\(?:[0-3][0-7]{2}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|[\s\S])/g;
const CONTROL_ESCAPES: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', 0: '\0' };

function unescaped(sequence: string, span: Span): string {
  const letter = sequence.charAt(1);
  const isHex = letter === 'x' || letter === 'u';
  if (sequence.length > 2) return String.fromCharCode(Number.parseInt(sequence.slice(isHex ? 2 : 1), isHex ? 16 : 8));
  if (isHex) throw invalidEscape(letter, span);
  return CONTROL_ESCAPES[letter] ?? letter;
}

export const isName = ({ kind, key }: Token): boolean => kind === 'quoted' || (kind === 'word' && !RESERVED.has(key));

export const isString = ({ kind }: Token): boolean => kind === 'string' || kind === 'dollarString';

export class Parser {
  token: Token;
  previous: Token;
  /** If set, it collects the quoted identifiers that are read. The keys of a path are none. */
  quotedNames: Token[] | undefined;
  /** RUNNING and FINAL are keywords only in the MEASURES of MATCH_RECOGNIZE. */
  inMeasures = false;
  private following: Token | undefined;
  private readonly lexer: Lexer;
  private depth = 0;
  private placeholders = 0;
  /** Spans count from here. */
  private origin: Span = { start: 0, end: 0, line: 1, column: 0 };

  constructor(readonly text: string) {
    this.lexer = new Lexer(text);
    this.token = this.previous = this.lexer.scan(0);
  }

  get atEnd(): boolean {
    return this.token.kind === 'end';
  }

  /** Whether the statement ends here. */
  get atTerminator(): boolean {
    return this.atEnd || this.is(';') || this.is(')') || this.is('->>');
  }

  peek(distance = 1): Token {
    this.following ??= this.lexer.scan(this.token.end);
    let token = this.following;
    for (let i = 1; i < distance; i++) token = this.lexer.scan(token.end);
    return token;
  }

  advance(): Token {
    this.previous = this.token;
    this.token = this.peek();
    this.following = undefined;
    return this.previous;
  }

  /** Whether the next tokens are these keywords or symbols. */
  is(first: string, ...rest: string[]): boolean {
    return this.token.key === first && rest.every((key, index) => this.peek(index + 1).key === key);
  }

  /** Consumes all of these keywords or symbols, or none. */
  accept(first: string, ...rest: string[]): boolean {
    if (this.token.key !== first || !this.is(first, ...rest)) return false;
    for (let i = 0; i <= rest.length; i++) this.advance();
    return true;
  }

  /** Consumes one of these, and says which. */
  acceptAny<const Key extends string>(...keys: Key[]): Key | undefined {
    return keys.includes(this.token.key as Key) ? (this.advance().key as Key) : undefined;
  }

  /** Consumes the first of these phrases that comes next, and returns what it stands for. */
  choose<const T>(phrases: Readonly<Record<string, T>>): T | undefined {
    const { key } = this.token;
    if (key === '') return undefined;
    for (const phrase in phrases) {
      if (!phrase.startsWith(key)) continue;
      const [first = '', ...rest] = phrase.split(' ');
      if (this.accept(first, ...rest)) return phrases[phrase];
    }
    return undefined;
  }

  /** Consumes the first of these phrases that comes next. */
  acceptPhrase(phrases: readonly string[]): string | undefined {
    return phrases.find((phrase) => phrase.startsWith(this.token.key) && this.choose({ [phrase]: true }));
  }

  expect(...keys: string[]): void {
    for (const key of keys) {
      if (this.token.key !== key) this.fail();
      this.advance();
    }
  }

  expectAny<const Key extends string>(...keys: Key[]): Key {
    return this.acceptAny(...keys) ?? this.fail();
  }

  /** The rule's result if the keywords come next. */
  after<T>(keywords: string, rule: Rule<T>): T | undefined {
    if (!keywords.startsWith(this.token.key)) return undefined;
    return this.choose({ [keywords]: true }) ? rule(this) : undefined;
  }

  fail(token = this.token): never {
    if (token.kind === 'unterminated') throw unterminated(this.lexer.scan(token.end));
    const { start, end, line, column } = token;
    throw syntaxError(token.kind === 'end' ? '<EOF>' : this.source(token), { start, end, line, column });
  }

  refuse(feature: string, { start, end, line, column }: Token = this.token): never {
    throw unsupported(feature, { start, end, line, column });
  }

  /** Refuses whichever of these phrases comes next. */
  refuseAny(phrases: readonly string[], prefix = ''): void {
    const start = this.token;
    const phrase = this.acceptPhrase(phrases);
    if (phrase) this.refuse(prefix + phrase, start);
  }

  source(token: Token): string {
    return this.text.slice(token.start, token.end);
  }

  /** From a token to the last one consumed. */
  span(from: Token): Span {
    const { origin } = this;
    return {
      start: from.start - origin.start,
      end: this.previous.end - origin.start,
      line: from.line - origin.line + 1,
      column: from.line === origin.line ? from.column - origin.column : from.column,
    };
  }

  textFrom(from: Token): string {
    return this.text.slice(from.start, this.previous.end);
  }

  sourced<T>(rule: Rule<T>): Sourced<T> {
    const start = this.token;
    return { node: rule(this), text: this.textFrom(start) };
  }

  /** Reads a statement inside a block as if it stood alone, so that positions count from its own start. */
  standalone<T>(rule: Rule<T>): Sourced<T> {
    const { origin } = this;
    this.origin = this.token;
    try {
      return this.sourced(rule);
    } finally {
      this.origin = origin;
    }
  }

  /** Numbers the rule's `?`s from 1, as a cursor's are. */
  withOwnPlaceholders<T>(rule: Rule<T>): T {
    const { placeholders } = this;
    this.placeholders = 0;
    const result = rule(this);
    this.placeholders = placeholders;
    return result;
  }

  nextPlaceholder(): number {
    return ++this.placeholders;
  }

  /** Tries a rule, and goes back if it fails or returns nothing. Only for rules that never try again inside. */
  attempt<T>(rule: Rule<T | undefined>): T | undefined {
    const { token, previous, following, depth, placeholders } = this;
    try {
      const result = rule(this);
      if (result !== undefined) return result;
    } catch (error) {
      if (!(error instanceof SqlError)) throw error;
    }
    Object.assign(this, { token, previous, following, depth, placeholders });
    return undefined;
  }

  /** Every recursive rule passes through `descend` and `ascend`. */
  descend(): void {
    if (++this.depth > MAX_NESTING) throw tooComplex(`it nests more than ${MAX_NESTING} levels deep`, this.token);
  }

  ascend<T>(result: T): T {
    this.depth--;
    return result;
  }

  checkChain(length: number): void {
    if (length > MAX_CHAIN) throw tooComplex(`it chains more than ${MAX_CHAIN} operations`, this.token);
  }

  checkList(length: number): void {
    if (length > MAX_LIST) throw listTooLong(MAX_LIST, this.token);
  }

  list<T>(rule: Rule<T>): T[] {
    const items = [rule(this)];
    while (this.accept(',')) this.checkList(items.push(rule(this)));
    return items;
  }

  parenthesized<T>(rule: Rule<T>): T {
    this.expect('(');
    const result = rule(this);
    this.expect(')');
    return result;
  }

  /** `(a, b)`, with at least one item. */
  tuple<T>(rule: Rule<T>): T[] {
    this.expect('(');
    const items = this.list(rule);
    this.expect(')');
    return items;
  }

  /** Any number of items between two symbols. */
  enclosed<T>(open: string, close: string, rule: Rule<T>): T[] {
    this.expect(open);
    const items = this.is(close) ? [] : this.list(rule);
    this.expect(close);
    return items;
  }

  /** `a` or `(a, b)`. */
  oneOrTuple<T>(rule: Rule<T>): T[] {
    return this.is('(') ? this.tuple(rule) : [rule(this)];
  }

  /** A quoted name, or any word with its letter case kept. */
  exactName(): string {
    const { token } = this;
    if (token.kind !== 'word' && token.kind !== 'quoted') this.fail();
    const written = this.source(this.advance());
    return token.kind === 'word' ? written : written.slice(1, -1).replaceAll('""', '"');
  }

  /** A normalised name, where even a reserved word is one. */
  anyName(): string {
    if (this.token.kind === 'word') return this.advance().key;
    this.quotedNames?.push(this.token);
    return this.exactName();
  }

  name(): string {
    const start = this.token;
    const name = isName(start) ? this.anyName() : this.fail();
    if (name.length > MAX_IDENTIFIER_LENGTH) throw identifierTooLong(name, MAX_IDENTIFIER_LENGTH, this.span(start));
    return name;
  }

  string(): string {
    const { token, text } = this;
    if (!isString(token)) this.fail();
    this.advance();
    if (token.kind === 'dollarString') return text.slice(token.start + 2, token.end - 2);
    const content = text.slice(token.start + 1, token.end - 1);
    if (!content.includes('\\')) return content.replaceAll("''", "'");
    return content.replace(ESCAPE, (sequence) => unescaped(sequence, this.span(token)));
  }
}

export function identifier(p: Parser): Identifier {
  const start = p.token;
  return { name: p.name(), span: p.span(start) };
}

export const stringValue = (p: Parser): string => p.string();

/** A whole number, which may have a sign. */
export function integer(p: Parser): bigint {
  const negative = p.acceptAny('-', '+') === '-';
  if (p.token.kind !== 'number' || !/^\d+$/.test(p.source(p.token))) p.fail();
  const digits = BigInt(p.source(p.advance()));
  return negative ? -digits : digits;
}

export const count = (p: Parser): number => (p.token.kind === 'number' ? Number(integer(p)) : p.fail());
