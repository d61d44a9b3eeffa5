/**
 * Reads JSON as leniently as Snowflake does: single quotes, bare keys, holes in arrays, keywords in any case, NaN,
 * hexadecimal. Numbers stay exact unless they have an exponent or more than 38 digits.
 */

import { DocumentError, faultAt } from '../../errors/variant.js';
import { MAX_PRECISION } from '../data-type.js';
import { decimalOf, MAX_DEPTH, type Variant, type VariantObject } from './tree.js';

export interface ParseOptions {
  /** Keeps the last of an object's equal keys, where the default is an error. */
  readonly allowDuplicates?: boolean;
  /** Maps each string that is not a key. */
  readonly revive?: (text: string) => Variant;
  readonly maxDepth?: number;
}

const KEYWORDS = new Map<string, Variant>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['undefined', undefined],
  ['nan', Number.NaN],
  ...['inf', 'infinity'].flatMap((word): [string, Variant][] => [
    [word, Number.POSITIVE_INFINITY],
    [`+${word}`, Number.POSITIVE_INFINITY],
    [`-${word}`, Number.NEGATIVE_INFINITY],
  ]),
]);

const ESCAPES: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '\n': '' };

const WORD = /[+-]?[A-Za-z_]\w*/y;
const NUMERIC_TOKEN = /[\w.+-]+/y;
const CODE_ESCAPE = /u[\da-fA-F]{4}|x[\da-fA-F]{2}/y;
const SHORT_INTEGER = /^-?\d{1,38}$/;
const DECIMAL = /^([+-]?)(?=\.?\d)0*(\d*)(?:\.(\d*))?([eE][+-]?\d+)?$/;
const HEXADECIMAL = /^([+-]?)(0x[\da-f]{1,31})$/i;

function numberOf(token: string): Variant {
  if (SHORT_INTEGER.test(token)) return BigInt(token);
  const decimal = DECIMAL.exec(token);
  if (!decimal) {
    const [, sign, digits] = HEXADECIMAL.exec(token) ?? [];
    return digits ? BigInt(digits) * (sign === '-' ? -1n : 1n) : undefined;
  }
  const [, sign, whole = '', decimals = '', exponent] = decimal;
  const fraction = decimals.slice(0, decimals.search(/(?<!0)0*$/));
  const fits = whole.length + fraction.length <= MAX_PRECISION && fraction.length < MAX_PRECISION;
  if (exponent || !fits) return Number(token);
  return fraction ? decimalOf(`${sign}0${whole}.${fraction}`) : BigInt(`${sign}0${whole}`);
}

class JsonReader {
  private at = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly options: ParseOptions = {},
  ) {}

  /** The next character that is not white space, or undefined at the end. */
  peek(): string | undefined {
    while (this.text.charCodeAt(this.at) <= 0x20) this.at++;
    return this.text[this.at];
  }

  value(): Variant {
    const first = this.peek() ?? '';
    if (first === '"' || first === "'") {
      const text = this.string(first);
      return this.options.revive ? this.options.revive(text) : text;
    }
    if (first !== '{' && first !== '[') return this.bareValue(first);
    if (++this.depth > (this.options.maxDepth ?? MAX_DEPTH)) this.fail('document is nested too deeply');
    this.at++;
    const container = first === '{' ? this.object() : this.array();
    this.at++;
    this.depth--;
    return container;
  }

  private fail(fault: string, index = this.at, offset = 1): never {
    throw new DocumentError('JSON', faultAt(fault, this.text, index, offset));
  }

  /** Fails at a character that cannot stand here. `missing` names what it would have had to follow. */
  private unexpected(char: string, missing?: string): never {
    if ('}]'.includes(char) || (char === '[' && missing === 'colon')) this.fail(`misplaced ${char}`);
    if (char === ',' || char === ':') this.fail(`misplaced ${char === ',' ? 'comma' : 'colon'}`);
    if (missing && /[\w"'{[.+-]/.test(char)) this.fail(`missing ${missing}`);
    const code = this.text.codePointAt(this.at) as number;
    const shown =
      code < 0x80 ? `'${char.replace('\\', '\\\\')}'` : `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
    return this.fail(
      `invalid character outside of a string: ${shown}`,
      this.at,
      Buffer.byteLength(String.fromCodePoint(code)),
    );
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return undefined;
    const start = this.at;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  private inside(container: 'array' | 'object'): string {
    return this.peek() ?? this.fail(`incomplete ${container} value`);
  }

  private array(): Variant[] {
    const elements: Variant[] = [];
    if (this.inside('array') === ']') return elements;
    for (;;) {
      const first = this.inside('array');
      elements.push(first === ',' || first === ']' ? undefined : this.value());
      const next = this.inside('array');
      if (next === ']') return elements;
      if (next !== ',') this.unexpected(next, 'comma');
      this.at++;
    }
  }

  private object(): VariantObject {
    const members: VariantObject = new Map();
    while (this.inside('object') !== '}') {
      const key = this.key();
      if (members.has(key) && !this.options.allowDuplicates) {
        this.fail(`duplicate object attribute "${key}"`, this.at - 1);
      }
      const colon = this.inside('object');
      if (colon !== ':') this.unexpected(colon, 'colon');
      this.at++;
      this.inside('object');
      members.set(key, this.value() ?? null);
      const next = this.inside('object');
      if (next === ',') this.at++;
      else if (next !== '}') this.unexpected(next, 'comma');
    }
    return members;
  }

  private key(): string {
    const first = this.inside('object');
    if (first === '"' || first === "'") return this.string(first);
    if (/[\d+-]/.test(first)) this.fail('object attribute name cannot be a number');
    return this.take(WORD) ?? this.unexpected(first);
  }

  private string(quote: string): string {
    let result = '';
    let start = ++this.at;
    for (;;) {
      const char = this.text[this.at];
      if (char === quote) return result + this.text.slice(start, this.at++);
      if (char === undefined) this.fail('unfinished string', this.text.length);
      if (char === '\r') this.fail('unterminated string');
      if (char === '\n') this.fail('unterminated string', this.at + 1, 0);
      if (char === '\\') {
        result += this.text.slice(start, this.at++) + this.escaped();
        start = this.at;
      } else this.at++;
    }
  }

  private escaped(): string {
    const code = this.take(CODE_ESCAPE);
    if (code) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    const char = this.text[this.at++] ?? '';
    if (char === '\r' || char === 'u') this.fail('bad escape sequence in the string');
    return ESCAPES[char] ?? char;
  }

  private bareValue(first: string): Variant {
    const word = this.take(WORD);
    if (word) {
      const keyword = word.toLowerCase();
      return KEYWORDS.has(keyword) ? KEYWORDS.get(keyword) : this.fail(`unknown keyword "${word}"`);
    }
    const token = this.take(NUMERIC_TOKEN) ?? this.unexpected(first);
    return numberOf(token) ?? this.badNumber(token);
  }

  private badNumber(token: string): never {
    const afterSign = this.at - token.length + 1;
    if (/^[+-]$/.test(token) && this.peek() === undefined) this.fail('no number after a sign');
    if (/^[+-](?:[+-]|$)/.test(token)) this.fail('stray minus sign', afterSign);
    if (/^[+-]?[\d.]+e[+-]?$/i.test(token)) this.fail(`missing decimal exponent digits: '${token}'`);
    return this.fail(`garbage in the numeric literal: ${token}${this.text[this.at] ?? ' '}`);
  }
}

/** The one document in the text. Blank text is SQL NULL. */
export function parseJson(text: string, options?: ParseOptions): Variant {
  const reader = new JsonReader(text, options);
  const first = reader.peek();
  const document = first === undefined || first === ',' ? undefined : reader.value();
  const next = reader.peek();
  if (next === undefined) return document;
  const fault = '{["'.includes(next) ? 'more than one document in the input' : 'garbage after valid input document';
  throw new DocumentError('JSON', fault);
}
