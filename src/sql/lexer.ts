/** Cuts SQL text into tokens, on demand and from any offset. It never fails: the parser reports bad tokens. */

import type { Span } from '../errors/sql-error.js';

export type TokenKind =
  | 'word'
  | 'quoted'
  | 'number'
  | 'string'
  | 'dollarString'
  | 'binary'
  /** `$name`. */
  | 'variable'
  /** `$1`. */
  | 'position'
  /** `@stage/path` or `file://path`, without quotes. */
  | 'location'
  /** Punctuation, an operator, or a character that means nothing. */
  | 'symbol'
  | 'unterminated'
  | 'end';

export interface Token extends Span {
  readonly kind: TokenKind;
  /** A word in upper case, or a symbol. Empty for other tokens, which therefore match no keyword. */
  readonly key: string;
}

const TRIVIA = /(?:\s+|(?:--|\/\/)[^\n\r]*|\/\*[\s\S]*?\*\/)/y;
const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/y;
const STAGE_PATH = /@(?:"[^"]*"|[^\s;,()'"])+/y;
const LOCAL_URL = /file:\/\/[^\s;']+/iy;
const SYMBOL = /->>|->|=>|::|:=|<>|<=|>=|!=|\|\||\*\*|[\s\S]/uy;

const code = (character: string): number => character.charCodeAt(0);
const SPACE = code(' ');
const QUOTE = code("'");
const DOUBLE_QUOTE = code('"');
const BACKSLASH = code('\\');
const DOLLAR = code('$');

const isDigit = (c: number): boolean => c >= 48 && c <= 57;
const isLetter = (c: number): boolean => (c >= 97 && c <= 122) || (c >= 65 && c <= 90) || c === 95;
const isWordPart = (c: number): boolean => isLetter(c) || isDigit(c) || c === DOLLAR;
const mayStartTrivia = (c: number): boolean => c < SPACE || c > 127 || c === 45 || c === 47;

export class Lexer {
  private readonly lineStarts = [0];
  private lineIndex = 0;

  constructor(readonly text: string) {
    for (let i = text.indexOf('\n'); i >= 0; i = text.indexOf('\n', i + 1)) this.lineStarts.push(i + 1);
  }

  /** The first token at or after `offset`. */
  scan(offset: number): Token {
    const { text } = this;
    const start = this.skipTrivia(offset);
    if (start >= text.length) return this.token('end', start, start);
    const first = text.charCodeAt(start);
    const second = text.charCodeAt(start + 1);
    if (isLetter(first)) {
      if (second === QUOTE && 'xX'.includes(text.charAt(start))) return this.quoted('binary', start, start + 1);
      const end = this.skip(start, isWordPart);
      const urlEnd = text.charAt(end) === ':' ? this.match(LOCAL_URL, start) : start;
      if (urlEnd > start) return this.token('location', start, urlEnd);
      return this.token('word', start, end, text.slice(start, end).toUpperCase());
    }
    if (first === QUOTE) return this.quoted('string', start, start);
    if (first === DOUBLE_QUOTE) return this.quoted('quoted', start, start);
    if (first === DOLLAR && second === DOLLAR) {
      const close = text.indexOf('$$', start + 2);
      return close < 0 ? this.unterminated(start) : this.token('dollarString', start, close + 2);
    }
    if (first === DOLLAR && isDigit(second)) return this.token('position', start, this.skip(start + 1, isDigit));
    if (first === DOLLAR && isLetter(second)) return this.token('variable', start, this.skip(start + 1, isWordPart));
    const character = text.charAt(start);
    if ('(),'.includes(character)) return this.token('symbol', start, start + 1, character);
    if (isDigit(first) || (character === '.' && isDigit(second))) {
      return this.token('number', start, this.match(NUMBER, start));
    }
    const pathEnd = character === '@' ? this.match(STAGE_PATH, start) : start;
    if (pathEnd > start) return this.token('location', start, pathEnd);
    if (text.startsWith('/*', start)) return this.unterminated(start);
    const end = this.match(SYMBOL, start);
    return this.token('symbol', start, end, text.slice(start, end));
  }

  private skipTrivia(offset: number): number {
    for (let position = offset; ; ) {
      const c = this.text.charCodeAt(position);
      const end = c === SPACE ? position + 1 : mayStartTrivia(c) ? this.match(TRIVIA, position) : position;
      if (end === position) return position;
      position = end;
    }
  }

  private skip(offset: number, test: (c: number) => boolean): number {
    let end = offset;
    while (test(this.text.charCodeAt(end))) end++;
    return end;
  }

  /** Where a match that begins at `offset` ends; `offset` itself if there is none. */
  private match(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : offset;
  }

  /** A doubled quote stands for itself; so does an escaped one, but only in a string. */
  private quoted(kind: TokenKind, start: number, open: number): Token {
    const { text } = this;
    const quote = text.charCodeAt(open);
    for (let i = open + 1; i < text.length; i++) {
      const c = text.charCodeAt(i);
      if (c === BACKSLASH && kind === 'string') i++;
      else if (c === quote && text.charCodeAt(++i) !== quote) return this.token(kind, start, i);
    }
    return this.unterminated(start);
  }

  private unterminated(start: number): Token {
    return this.token('unterminated', start, this.text.length);
  }

  private token(kind: TokenKind, start: number, end: number, key = ''): Token {
    const { lineStarts } = this;
    while ((lineStarts[this.lineIndex] ?? 0) > start) this.lineIndex--;
    while (this.lineIndex + 1 < lineStarts.length && (lineStarts[this.lineIndex + 1] ?? 0) <= start) this.lineIndex++;
    return { kind, key, start, end, line: this.lineIndex + 1, column: start - (lineStarts[this.lineIndex] ?? 0) };
  }
}

export function* tokensOf(text: string): Generator<Token> {
  const lexer = new Lexer(text);
  for (let token = lexer.scan(0); token.kind !== 'end'; token = lexer.scan(token.end)) yield token;
}
