/** Cuts a file into JSON documents, which may be separated by white space or commas, and parses each. */

import { invalidCharacters, recordSpansLines } from '../errors/files.js';
import { DocumentError } from '../errors/variant.js';
import { parseJson, type Variant } from '../types/variant/index.js';
import type { JsonFormat } from './format.js';
import {
  countLines,
  eachBlock,
  type Fault,
  fromBytes,
  isValidText,
  maySkim,
  type Skimmer,
  showBytes,
  type TextFile,
  type Visitor,
} from './text-file.js';

const SEPARATORS = /[ \t\r\n,]*/y;
const STRING = String.raw`"[^"\\\n]*(?:\\[^\n][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[^\n][^'\\\n]*)*'?`;
const STRUCTURE = new RegExp(String.raw`${STRING}|\n(?=\{)|[[\]{}]`, 'g');
const ELEMENT = new RegExp(String.raw`${STRING}|[^,\]\n]+`, 'y');
const REST_OF_LINE = /[^\n]*/y;

/** Whether a value may come next. If not, an object at the start of a line is a new document, after a broken one. */
function expectsValue(text: string, position: number, open: readonly string[]): boolean {
  let last = position;
  while (last > 0 && text.charAt(last) <= ' ') last--;
  return ':['.includes(text.charAt(last)) || (text.charAt(last) === ',' && open.at(-1) === '[');
}

/** Where the document that starts here ends, or the end of the text if it is not closed. */
function documentEnd(text: string, start: number, isElement: boolean): number {
  if (!'[{'.includes(text.charAt(start))) {
    const scalar = isElement ? ELEMENT : REST_OF_LINE;
    scalar.lastIndex = start;
    return scalar.test(text) ? scalar.lastIndex : start + 1;
  }
  const open: string[] = [];
  STRUCTURE.lastIndex = start;
  for (let match = STRUCTURE.exec(text); match; match = STRUCTURE.exec(text)) {
    const [token] = match;
    if (token === '{' || token === '[') open.push(token);
    else if (token === '}' || token === ']') open.pop();
    else if (token === '\n' && !expectsValue(text, match.index, open)) return match.index;
    if (open.length === 0) return STRUCTURE.lastIndex;
  }
  return text.length;
}

function withoutNulls(variant: Variant): Variant {
  if (variant instanceof Map) {
    return new Map(
      [...variant].filter(([, member]) => member !== null).map(([key, member]) => [key, withoutNulls(member)]),
    );
  }
  if (!Array.isArray(variant)) return variant;
  const kept = variant.slice(0, variant.findLastIndex((member) => member !== null) + 1);
  return kept.map((member) => (member === null ? undefined : withoutNulls(member)));
}

function parse(source: string, format: JsonFormat): { content: Variant; fault?: Fault } {
  const faulty = (error: Fault['error']) => ({ content: undefined, fault: { error } });
  const replaces = format.REPLACE_INVALID_CHARACTERS || format.IGNORE_UTF8_ERRORS;
  if (!replaces && !isValidText(source)) return faulty(invalidCharacters(showBytes(source), 'UTF8'));
  if (!format.MULTI_LINE && source.includes('\n')) return faulty(recordSpansLines());
  try {
    const content = parseJson(fromBytes(source), { allowDuplicates: format.ALLOW_DUPLICATE });
    return { content: format.STRIP_NULL_VALUES ? withoutNulls(content) : content };
  } catch (error) {
    if (error instanceof DocumentError) return faulty(error);
    throw error;
  }
}

/** Visits the documents, but for those that the skimmer takes. */
export async function readJson(
  file: TextFile,
  format: JsonFormat,
  visit: Visitor<Variant>,
  skimmer?: Skimmer,
): Promise<void> {
  let [line, inOuterArray] = [1, false];
  await eachBlock(file, (bytes, offset, isLast) => {
    const text = bytes.toString('latin1');
    const isSound = skimmer && maySkim(bytes, isLast);
    let counted = 0;
    const reach = (position: number): number => {
      line += countLines(text.slice(counted, position));
      counted = position;
      return position;
    };
    for (let position = 0; ; ) {
      SEPARATORS.lastIndex = position;
      SEPARATORS.test(text);
      position = SEPARATORS.lastIndex;
      if (position === text.length) {
        if (isLast && inOuterArray) throw new DocumentError('JSON', 'incomplete array value');
        return reach(position);
      }
      if (format.STRIP_OUTER_ARRAY && text.charAt(position) === (inOuterArray ? ']' : '[')) {
        inOuterArray = !inOuterArray;
        position++;
        continue;
      }
      if (isSound) {
        const { pattern } = skimmer.plain;
        pattern.lastIndex = position;
        if (pattern.test(text) && skimmer.take(text, position, pattern.lastIndex, offset)) {
          position = pattern.lastIndex;
          continue;
        }
      }
      const end = documentEnd(text, reach(position), inOuterArray);
      if (end === text.length && !isLast) return position;
      const source = text.slice(position, end);
      const { content, fault } = parse(source, format);
      if (visit({ content, fault, source, line, offset: offset + position }) === false) return undefined;
      position = end;
    }
  });
}
