/** Compiles the Python expressions of stream maps. What lies outside the common subset is refused by name. */

import type { Datum } from '../datum.js';
import { TapError } from '../errors.js';
import { arithmetic, type Callable, COMPARISONS, FUNCTIONS, isTrue, itemAt, METHODS, slice } from './operators.js';

export type Names = (name: string) => Datum;
export type Expression = (names: Names) => Datum;

const TOKEN =
  /[a-z]{0,2}(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|\d+\.?\d*(?:e[+-]?\d+)?|not\s+in\b|is\s+not\b|[\p{L}_][\p{L}\w]*|[=!<>]=|\/\/|\*\*|\S/giu;
const CONSTANTS = new Map<string, Datum>([
  ['None', null],
  ['True', true],
  ['False', false],
]);
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r', '\\': '\\', "'": "'", '"': '"' };

function unsupported(what: string): never {
  throw new TapError(`${what} is not supported`);
}

class Parser {
  private readonly tokens: string[];
  private at = 0;

  constructor(
    text: string,
    private readonly isKnown: (name: string) => boolean,
  ) {
    this.tokens = (text.match(TOKEN) ?? []).map((token) => token.replace(/^(not|is)\s+/, '$1 '));
  }

  whole(): Expression {
    const expression = this.conditional();
    return this.at < this.tokens.length ? unsupported(`'${this.tokens[this.at]}'`) : expression;
  }

  private take(...choices: string[]): string | undefined {
    return choices.includes(this.tokens[this.at] ?? '') ? this.tokens[this.at++] : undefined;
  }

  private expect(token: string): void {
    if (!this.take(token)) unsupported(`'${this.tokens[this.at] ?? 'the end'}' in place of '${token}'`);
  }

  private conditional(): Expression {
    const value = this.logical('or', () => this.logical('and', () => this.negation()));
    if (!this.take('if')) return value;
    const condition = this.conditional();
    this.expect('else');
    const otherwise = this.conditional();
    return (names) => (isTrue(condition(names)) ? value : otherwise)(names);
  }

  private logical(word: 'and' | 'or', operand: () => Expression): Expression {
    const left = operand();
    if (!this.take(word)) return left;
    const right = this.logical(word, operand);
    return (names) => {
      const value = left(names);
      return isTrue(value) === (word === 'or') ? value : right(names);
    };
  }

  private negation(): Expression {
    if (!this.take('not')) return this.comparison(this.sum());
    const operand = this.negation();
    return (names) => !isTrue(operand(names));
  }

  /** `a < b < c` means `a < b and b < c`. */
  private comparison(left: Expression): Expression {
    const holds = COMPARISONS[this.take(...Object.keys(COMPARISONS)) ?? ''];
    if (!holds) return left;
    const right = this.sum();
    const rest = this.comparison(right);
    return (names) => holds(left(names), right(names)) && (rest === right || rest(names));
  }

  private sum(): Expression {
    return this.chain(['+', '-'], () => this.chain(['*', '/', '//', '%'], () => this.signed()));
  }

  private chain(operators: string[], operand: () => Expression, left = operand()): Expression {
    const operator = this.take(...operators);
    if (!operator) return left;
    const right = operand();
    return this.chain(operators, operand, (names) => arithmetic(operator, left(names), right(names)));
  }

  private signed(): Expression {
    if (!this.take('-')) return this.suffixed(this.atom());
    const operand = this.signed();
    return (names) => arithmetic('-', 0n, operand(names));
  }

  private suffixed(subject: Expression): Expression {
    if (this.take('.')) {
      const name = this.tokens[this.at++] ?? '';
      if (this.take('(')) return this.suffixed(this.call(METHODS, name, [subject]));
      return this.suffixed((names) => itemAt(subject(names), name));
    }
    if (!this.take('[')) return subject;
    const bound = (end: string): Expression => (this.tokens[this.at] === end ? () => null : this.conditional());
    const start = bound(':');
    const end = this.take(':') && bound(']');
    this.expect(']');
    return this.suffixed((names) =>
      end ? slice(subject(names), start(names), end(names)) : itemAt(subject(names), start(names)),
    );
  }

  private call(known: ReadonlyMap<string, Callable>, name: string, subject: Expression[]): Expression {
    const { arity, call } = known.get(name) ?? unsupported(`${name}()`);
    const args = [...subject, ...this.list(')')];
    if (args.length > arity || args.length === 0) unsupported(`${name}() with these arguments`);
    return (names) => call(...args.map((arg) => arg(names)));
  }

  private list(end: string): Expression[] {
    const items: Expression[] = [];
    while (!this.take(end)) {
      items.push(this.conditional());
      if (!this.take(',') && this.tokens[this.at] !== end) this.expect(end);
    }
    return items;
  }

  private atom(): Expression {
    const token = this.tokens[this.at++] ?? unsupported('an unfinished expression');
    if (token === '(' || token === '[') {
      const items = this.list(token === '(' ? ')' : ']');
      const [only] = items;
      const isGroup = token === '(' && only && items.length === 1 && this.tokens[this.at - 2] !== ',';
      return isGroup ? only : (names) => items.map((item) => item(names));
    }
    const constant = this.constant(token);
    if (constant !== undefined) return () => constant;
    if (this.take('(')) return this.call(FUNCTIONS, token, []);
    if (!this.isKnown(token))
      throw new TapError(`'${token}' is no property of the stream, and nothing else that is supported`);
    return (names) => names(token);
  }

  private constant(token: string): Datum | undefined {
    if (/^\d/.test(token)) return /^\d+$/.test(token) ? BigInt(token) : Number(token);
    if (!/.['"]$/.test(token)) return CONSTANTS.get(token);
    if (!/^['"]/.test(token)) unsupported(`the string prefix ${token[0]}`);
    return token.slice(1, -1).replace(/\\(.)/g, (sequence, letter) => ESCAPES[letter] ?? unsupported(sequence));
  }
}

/** A fault, whether found now or in a record, names the `place` and the expression. */
export function compile(text: string, place: string, isKnown: (name: string) => boolean): Expression {
  const placed = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw new TapError(`The stream map for ${place}, \`${text}\`: ${(error as Error).message}.`);
    }
  };
  const expression = placed(() => new Parser(text, isKnown).whole());
  return (names) => placed(() => expression(names));
}
