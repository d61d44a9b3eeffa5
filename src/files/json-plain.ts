/**
 * Finds out whether DuckDB's own readers give Snowflake's answer for a JSON file. They round long numbers and allow
 * repeated keys, so each line must match a pattern, learnt from the lines so far, that has its keys in one order.
 */

import { DocumentError } from '../errors/variant.js';
import { type DataType, isTimestamp, numberType, VARCHAR } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import { encodeDecimal } from '../types/variant/encoding.js';
import { encodeVariant, parseJson, type Variant } from '../types/variant/index.js';
import { literally } from './csv-reader.js';
import { type PlainForm, plainForm } from './plain-forms.js';
import { asBytes, eachBlock, fromBytes, maySkim, NO_RECORD, type TextFile } from './text-file.js';

const CHARACTERS = String.raw`[^"\\\x00-\x1f\x7f]*`;
const HEX = '[0-9a-fA-F]';
const ESCAPE = String.raw`\\(?:["\\/bfnrt]|u(?!007[fF]|0000|[dD][89a-fA-F])${HEX}{4}|u[dD][89abAB]${HEX}{2}\\u[dD][c-fC-F]${HEX}{2})`;
const STRING = `"${CHARACTERS}(?:${ESCAPE}${CHARACTERS})*"`;
const ANY_NUMBER = String.raw`-?(?:0|[1-9]\d{0,37})(?:\.\d{1,40})?(?:[eE][+-]?\d\d?)?`;

/** Numbers that pass through a double unchanged, with at most so many digits before and after the point. */
function shortNumber(whole = 18, scale = 6): string {
  const digits = (most: number): string => String.raw`(?:0|[1-9]\d{0,${Math.min(whole, most) - 1}})`;
  const decimal = scale > 0 ? String.raw`${digits(9)}\.\d{1,${Math.min(scale, 6)}}|` : '';
  return String.raw`(?:-(?!0(?:\.0+)?[^\d.]))?(?:${decimal}${digits(18)})`;
}

/** The spelling of a member that DuckDB can read straight into a column. */
export function memberForm(type: DataType, parameters: SessionParameters): PlainForm | undefined {
  if (type.kind === 'text') return { type: VARCHAR, pattern: STRING };
  if (type.kind === 'boolean') return { type, pattern: 'true|false' };
  if (type.kind === 'float') return { type, pattern: `(?!-0(?:\\.0+)?[^\\d.])${ANY_NUMBER}` };
  const form = plainForm(type, parameters);
  if (!form || type.kind !== 'number')
    return form && (type.kind === 'date' || isTimestamp(type)) ? { ...form, pattern: `"${form.pattern}"` } : undefined;
  const scale = Math.min(type.scale, 6);
  return {
    type: numberType(type.precision - type.scale + scale, scale),
    pattern: shortNumber(type.precision - type.scale, scale),
  };
}

const MAX_DEPTH = 16;

/** The white space that may come after a comma or colon, and anywhere else. */
interface Spacing {
  readonly after: string;
  readonly around: string;
}

const TIGHT: Spacing = { after: ' ?', around: '' };

/** The objects and arrays that have been seen at one place in the documents. A scalar may stand anywhere. */
class Shape {
  members: [key: string, shape: Shape][] | undefined;
  private element: Shape | undefined;

  /** Says whether the value held anything new. */
  learn(value: Variant, depth = 0): boolean {
    if (depth > MAX_DEPTH) return false;
    if (Array.isArray(value)) {
      const isNew = !this.element;
      const element = this.element ?? new Shape();
      this.element = element;
      return value.filter((item) => element.learn(item, depth + 1)).length > 0 || isNew;
    }
    if (!(value instanceof Map)) return false;
    let [isNew, next] = [!this.members, 0];
    this.members ??= [];
    for (const [key, member] of value) {
      const known = this.members.findIndex(([name]) => name === key);
      if (known < 0) this.members.splice(next, 0, [key, new Shape()]);
      next = (known < 0 ? next : known) + 1;
      isNew = (this.members[next - 1]?.[1].learn(member, depth + 1) ?? false) || known < 0 || isNew;
    }
    return isNew;
  }

  object(patternFor: (key: string, shape: Shape) => string, { around, after }: Spacing = TIGHT): string {
    // DuckDB refuses half of a surrogate pair.
    const members = (this.members ?? [])
      .filter(([key]) => !JSON.stringify(key).includes('\\u'))
      .map(([key, shape]) => {
        const member = `${literally(asBytes(JSON.stringify(key)))}${around}:${after}(?:${patternFor(key, shape)})`;
        return `(?:${member}${around}(?:,${after}(?=")|(?=\\})))?`;
      });
    return `\\{${around}${members.join('')}\\}`;
  }

  value(number: string, spacing: Spacing = TIGHT): string {
    const { around, after } = spacing;
    const object = this.members ? `|${this.object((_, shape) => shape.value(number, spacing), spacing)}` : '';
    const element = this.element?.value(number, spacing);
    const array = element ? `|\\[${around}(?:(?:${element})${around}(?:,${after}(?![\\]\\s])|(?=\\])))*\\]` : '';
    return `${STRING}|${number}|true|false|null${object}${array}`;
  }
}

/** What is hoped of a key's values: a form, short numbers throughout, or nothing since no column takes them. */
export type Hope = PlainForm | 'short' | 'any';

export interface PlainJson {
  readonly rows: number;
  /** What held for each key of the documents. */
  readonly members: ReadonlyMap<string, Hope>;
}

/** Past these the pattern costs more than it saves. */
const MAX_LESSONS = 100;
const MAX_PATTERN_LENGTH = 200_000;

function parsedLine(line: string): Variant {
  try {
    return parseJson(fromBytes(line), { maxDepth: MAX_DEPTH });
  } catch (error) {
    if (error instanceof DocumentError) return undefined;
    throw error;
  }
}

/** `hopes` lists what will do for a key, the best first. */
export async function inspectJson(
  file: TextFile,
  hopes: (key: string) => readonly Hope[],
): Promise<PlainJson | undefined> {
  const root = new Shape();
  const dashed = new Map<string, number>();
  const hopeFor = (key: string): Hope | undefined => hopes(key)[dashed.get(key) ?? 0];
  const patternFor = (key: string, shape: Shape, hope = hopeFor(key)): string =>
    typeof hope === 'object' ? `${hope.pattern}|null` : shape.value(hope === 'short' ? shortNumber() : ANY_NUMBER);
  let [rows, lessons, pattern] = [0, 0, NO_RECORD];

  /** Widens the pattern for a line that it does not match, if it can be widened. */
  const learn = (line: string): boolean => {
    const document = parsedLine(line);
    if (!(document instanceof Map) || ++lessons > MAX_LESSONS) return false;
    if (!root.learn(document)) {
      const fitsAlone = (key: string): boolean =>
        new RegExp(
          `^${root.object((other, shape) => patternFor(other, shape, other === key ? undefined : 'any'))}`,
        ).test(line);
      const misfit = [...document.keys()].find((key) => !fitsAlone(key));
      if (misfit === undefined) return false;
      dashed.set(misfit, (dashed.get(misfit) ?? 0) + 1);
      if (!hopeFor(misfit)) return false;
    }
    const source = `${root.object(patternFor)}(?:\\r?\\n)+`;
    if (source.length > MAX_PATTERN_LENGTH) return false;
    pattern = new RegExp(source, 'y');
    return true;
  };

  const isPlain = await eachBlock(file, (bytes, _, isLast) => {
    const text = bytes.toString('latin1') + (isLast ? '\n' : '');
    let position = text.search(/[^\r\n]|$/);
    for (;;) {
      for (pattern.lastIndex = position; pattern.test(text); rows++) position = pattern.lastIndex;
      const end = text.indexOf('\n', position);
      if (end < 0) break;
      if (!learn(text.slice(position, end))) return undefined;
    }
    return maySkim(bytes, isLast) ? position : undefined;
  });
  const members = new Map(root.members?.map(([key]) => [key, hopeFor(key) ?? 'any']));
  return isPlain && rows > 0 ? { rows, members } : undefined;
}

/** Learning from a larger document could cost more than reading the whole file. */
const MAX_LESSON_BYTES = 100_000;

/** Passes over all that DuckDB reads as it stands, up to a number that it would change. */
const UNCHANGED = new RegExp(String.raw`(?:[^"\d-]+|"[^"\\]*(?:\\.[^"\\]*)*"|${shortNumber()}(?![\d.eE]))*`, 'y');
const NUMBER = /[\d.eE+-]+/y;
const TRIM_DECIMAL = /^-?\d{1,18}\.\d{0,19}[1-9]$/;
const CONTROLS = /[\t\r\n]+/g;

/** Objects that repeat no key, however they are laid out and whatever their numbers. */
export class SteadyObjects {
  pattern = NO_RECORD;
  private readonly root = new Shape();
  private readonly spacing: Spacing;
  private lessons = 0;

  constructor(maySpanLines: boolean) {
    const space = maySpanLines ? '[ \\t\\r\\n]*' : '[ \\t\\r]*';
    this.spacing = { after: space, around: space };
  }

  matches(source: string): boolean {
    this.pattern.lastIndex = 0;
    return this.pattern.test(source) && this.pattern.lastIndex === source.length;
  }

  /** Widens the pattern for a document that was read exactly. */
  learn(document: Variant, source: string): void {
    if (this.lessons >= MAX_LESSONS || source.length > MAX_LESSON_BYTES) return;
    if (!(document instanceof Map) || !this.root.learn(document)) return;
    this.lessons++;
    const widened = this.root.object((_, shape) => shape.value(ANY_NUMBER, this.spacing), this.spacing);
    if (widened.length <= MAX_PATTERN_LENGTH) this.pattern = new RegExp(widened, 'y');
  }
}

/** A steady object on one line, with the numbers that DuckDB would change already in their stored form. */
export function asOrdinary(source: string): string {
  const text = source.replace(CONTROLS, '');
  let result = '';
  for (let position = 0; ; position = NUMBER.lastIndex) {
    UNCHANGED.lastIndex = position;
    UNCHANGED.test(text);
    const end = UNCHANGED.lastIndex;
    result += text.slice(position, end);
    NUMBER.lastIndex = end;
    if (!NUMBER.test(text)) return result;
    const number = text.slice(end, NUMBER.lastIndex);
    result += TRIM_DECIMAL.test(number) ? encodeDecimal(number) : encodeVariant(parseJson(number));
  }
}
