/**
 * Finds out whether DuckDB's own readers give Snowflake's answer for a JSON file. They round long numbers and allow
 * repeated keys, so each line must match a pattern, learnt from the lines so far, that has its keys in one order.
 */

import { isUtf8 } from 'node:buffer';
import { DocumentError } from '../errors/variant.js';
import { type DataType, isTimestamp, numberType, VARCHAR } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import { parseJson, type Variant } from '../types/variant/index.js';
import { BLOCK_BYTES } from './compression.js';
import { literally } from './csv-reader.js';
import { type PlainForm, plainForm } from './plain-forms.js';
import { asBytes, eachBlock, fromBytes, type TextFile } from './text-file.js';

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

/** The objects and arrays that have been seen at one place in the documents. A scalar may stand anywhere. */
class Shape {
  members: [key: string, shape: Shape][] | undefined;
  private element: Shape | undefined;

  /** Says whether the value held anything new. */
  learn(value: Variant): boolean {
    if (Array.isArray(value)) {
      const isNew = !this.element;
      const element = this.element ?? new Shape();
      this.element = element;
      return value.filter((item) => element.learn(item)).length > 0 || isNew;
    }
    if (!(value instanceof Map)) return false;
    let [isNew, next] = [!this.members, 0];
    this.members ??= [];
    for (const [key, member] of value) {
      const known = this.members.findIndex(([name]) => name === key);
      if (known < 0) this.members.splice(next, 0, [key, new Shape()]);
      next = (known < 0 ? next : known) + 1;
      isNew = (this.members[next - 1]?.[1].learn(member) ?? false) || known < 0 || isNew;
    }
    return isNew;
  }

  object(patternFor: (key: string, shape: Shape) => string): string {
    const members = (this.members ?? []).map(
      ([key, shape]) =>
        `(?:${literally(asBytes(JSON.stringify(key)))}: ?(?:${patternFor(key, shape)})(?:, ?(?=")|(?=\\})))?`,
    );
    return `\\{${members.join('')}\\}`;
  }

  value(number: string): string {
    const object = this.members ? `|${this.object((_, shape) => shape.value(number))}` : '';
    const array = this.element ? `|\\[(?:(?:${this.element.value(number)})(?:, ?(?!\\])|(?=\\])))*\\]` : '';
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
    return parseJson(fromBytes(line), { maxDepth: 16 });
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
  let [rows, lessons, pattern] = [0, 0, /(?!)/y];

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
    return isUtf8(bytes.subarray(0, position)) && bytes.length <= BLOCK_BYTES ? position : undefined;
  });
  const members = new Map(root.members?.map(([key]) => [key, hopeFor(key) ?? 'any']));
  return isPlain && rows > 0 ? { rows, members } : undefined;
}
