/** Reads JSON of any size: one document to a line, an array of documents, or documents one after another. */

import { faultIn, LoadError, reasonOf } from '../errors.js';
import { parseJson } from '../records/json.js';
import { Page } from '../resource.js';
import { splitText } from './text.js';

const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/.source;
/** Up to the next bracket, or to a string that is not closed. */
const FILLER = new RegExp(`[^"[\\]{}]*(?:${STRING}[^"[\\]{}]*){0,1000}`, 'y');
const CLOSED_STRING = new RegExp(STRING, 'y');
const SCALAR = new RegExp(`${STRING}|[^\\s,\\]]+|.`, 'y');
const BLANKS = /\s*/y;

function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/** Where the value that begins at `start` ends, or -1 if it goes on past the text. */
function endOfValue(text: string, start: number): number {
  if (text[start] !== '{' && text[start] !== '[') {
    const end = endOfMatch(SCALAR, text, start);
    return end === text.length || (text[start] === '"' && endOfMatch(CLOSED_STRING, text, start) < 0) ? -1 : end;
  }
  for (let at = start, depth = 0; at < text.length; at = endOfMatch(FILLER, text, at)) {
    const char = text[at];
    if (char !== '"') {
      depth += char === '{' || char === '[' ? 1 : -1;
      at++;
      if (depth === 0) return at;
    } else if (endOfMatch(CLOSED_STRING, text, at) < 0) return text.indexOf('\n', at);
  }
  return -1;
}

class JsonSplitter {
  line = 1;
  private isInArray = false;
  /** So far each document has been a line, which is much quicker to find than its closing brace. */
  private isByLine = true;

  constructor(private readonly name: string) {}

  split(text: string, isLast: boolean): { taken: Page; length: number } {
    const records: unknown[] = [];
    const lines: number[] = [];
    let at = 0;
    let lineEnd = text.indexOf('\n');
    const moveTo = (position: number): void => {
      for (at = position; lineEnd >= 0 && lineEnd < at; lineEnd = text.indexOf('\n', lineEnd + 1)) this.line++;
    };
    for (moveTo(endOfMatch(BLANKS, text, 0)); at < text.length; moveTo(endOfMatch(BLANKS, text, at))) {
      if (this.isPunctuation(text[at])) {
        at++;
        continue;
      }
      let end = lineEnd;
      let record = this.isByLine && lineEnd >= 0 ? this.wholeLine(text.slice(at, end)) : undefined;
      if (record === undefined) {
        end = endOfValue(text, at);
        if (end < 0 && !isLast) break;
        if (end < 0) end = text.length;
        record = this.parse(text.slice(at, end));
      }
      records.push(record);
      lines.push(this.line);
      at = end;
    }
    if (isLast && this.isInArray)
      throw new LoadError(`${this.name}: the file ends inside its array, so it may be cut short`);
    return { taken: new Page(records, { place: (index) => `${this.name}, line ${lines[index]}` }), length: at };
  }

  private isPunctuation(char: string | undefined): boolean {
    if (char === (this.isInArray ? ']' : '[')) this.isInArray = !this.isInArray;
    else if (char !== ',') return false;
    this.isByLine = false;
    return true;
  }

  private wholeLine(line: string): unknown {
    try {
      return parseJson(line);
    } catch {
      this.isByLine = false;
      return undefined;
    }
  }

  private parse(document: string): unknown {
    try {
      return parseJson(document);
    } catch (error) {
      throw faultIn(
        `${this.name}, line ${this.line}`,
        `the record that starts here is not valid JSON (${reasonOf(error).replace(/\s+/g, ' ')})`,
      );
    }
  }
}

export function readJson(name: string, text: AsyncIterable<string>): AsyncGenerator<Page> {
  const splitter = new JsonSplitter(name);
  return splitText(
    text,
    (part, isLast) => splitter.split(part, isLast),
    () => `${name}, line ${splitter.line}`,
  );
}
