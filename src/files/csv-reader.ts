/** Reads delimited text by Snowflake's rules. This is the definition; `csv-plain.ts` finds the records that need less. */

import {
  carriageReturnsOnly,
  invalidCharacters,
  recordSpansLines,
  textAfterEnclosure,
  unclosedField,
} from '../errors/files.js';
import type { CsvFormat } from './format.js';
import {
  asBytes,
  countLines,
  eachBlock,
  type Fault,
  fromBytes,
  isValidText,
  maySkim,
  type Skimmer,
  showBytes,
  type TextFile,
  type TextRecord,
  type Visitor,
} from './text-file.js';

export type Fields = readonly (string | null)[];

/** A pattern for exactly these bytes, which is also safe inside a character class. */
export const literally = (bytes: string): string =>
  Buffer.from(bytes, 'latin1').toString('hex').replace(/../g, '\\x$&');

/** The characters that a format gives a meaning, as bytes. One that it lacks is empty. */
export const dialectOf = (format: CsvFormat) => {
  const quote = asBytes(format.FIELD_OPTIONALLY_ENCLOSED_BY);
  return {
    quote,
    field: asBytes(format.FIELD_DELIMITER),
    /** Either kind of new line is written as a line feed. */
    record: asBytes(format.RECORD_DELIMITER.replace(/^\r\n$/, '\n')),
    bareEscape: asBytes(format.ESCAPE_UNENCLOSED_FIELD),
    quotedEscape: [asBytes(format.ESCAPE)].find((character) => character !== quote) ?? '',
  };
};

const NEVER = '(?!)';
const either = (bytes: string): string => (bytes ? literally(bytes) : NEVER);

function grammarOf(format: CsvFormat) {
  const { quote, field, record, bareEscape, quotedEscape } = dialectOf(format);
  const recordEnd = record === '\n' ? '\\r?\\n' : either(record);
  const end = `${either(field)}|${recordEnd}`;
  const starters = literally(field.charAt(0) + (record === '\n' ? '\r\n' : record.charAt(0)) + bareEscape);
  const escapable = `${end}|[\\r\\n${literally(bareEscape + quote)}]`;
  const inside = `[^${literally(quote + quotedEscape)}]*`;
  const [q, x] = [either(quote), either(quotedEscape)];
  const blanks = `[${literally([' ', '\t'].filter((blank) => !field.startsWith(blank)).join(''))}]*`;
  const space = format.TRIM_SPACE ? blanks : '';
  return {
    bare: new RegExp(
      `[^${starters}]*(?:(?:${either(bareEscape)}(?:${escapable})|(?!${end})[${starters}])[^${starters}]*)*`,
      'y',
    ),
    bareEscapes: new RegExp(`${either(bareEscape)}(${escapable})`, 'g'),
    enclosed: new RegExp(`${space}${q}(${inside}(?:(?:${x}[^]|${q}${q})${inside})*)(${q})?${space}`, 'y'),
    enclosedEscapes: new RegExp(`${x}([${literally(quote + quotedEscape)}\\r\\n]|${end})|${q}(${q})`, 'g'),
    recordEnd: new RegExp(recordEnd, 'y'),
  };
}

interface Field {
  readonly value: string | null;
  readonly end: number;
  readonly error?: Fault['error'] | undefined;
}

export class CsvReader {
  hasSkimmedMultiLine = false;
  private readonly dialect: ReturnType<typeof dialectOf>;
  private readonly grammar: ReturnType<typeof grammarOf>;
  private readonly nulls: ReadonlySet<string>;

  constructor(private readonly format: CsvFormat) {
    this.dialect = dialectOf(format);
    this.grammar = grammarOf(format);
    this.nulls = new Set(format.NULL_IF.map(asBytes));
  }

  /** Visits the records that hold data, but for those that the skimmer takes. */
  async read(file: TextFile, visit: Visitor<Fields>, skimmer?: Skimmer): Promise<void> {
    const { SKIP_HEADER: skipped, SKIP_BLANK_LINES: skipsBlanks, ENCODING: encoding } = this.format;
    let [line, awaitsHeader] = [1, this.format.PARSE_HEADER];
    await eachBlock(file, (bytes, offset, isLast) => {
      const text = bytes.toString('latin1');
      if (offset === file.start) this.checkLineEnds(text);
      let position = 0;
      for (; line <= skipped; line++) {
        const end = text.indexOf('\n', position);
        if (end < 0) return position;
        position = end + 1;
      }
      const isSound = skimmer && maySkim(bytes, isLast) && (encoding === 'UTF8' || !text.includes(REPLACEMENT));
      const wholeLines = isLast ? text : text.slice(0, text.lastIndexOf('\n') + 1);
      while (position < text.length) {
        if (isSound && !awaitsHeader) {
          const { end, lines } = this.skim(wholeLines, position, offset, skimmer);
          [line, position] = [line + lines, end];
        }
        const record = position < text.length && this.record(text, position, isLast);
        if (!record) break;
        const { content, source, starts, fault } = record;
        if (source !== '' || !skipsBlanks) {
          if (!awaitsHeader && visit({ content, source, starts, fault, line, offset: offset + position }) === false)
            return undefined;
          awaitsHeader = false;
        }
        line += countLines(text.slice(position, record.end));
        position = record.end;
      }
      return position;
    });
  }

  private skim(text: string, start: number, offset: number, skimmer: Skimmer): { end: number; lines: number } {
    const { pattern } = skimmer.plain;
    let [end, records] = [start, 0];
    pattern.lastIndex = start;
    for (; pattern.test(text) && skimmer.take(text, end, pattern.lastIndex, offset); records++) end = pattern.lastIndex;
    if (!this.dialect.quote || records === 0) return { end, lines: records };
    // The file's last record may lack its new line.
    const lines = countLines(text.slice(start, end - 1)) + 1;
    this.hasSkimmedMultiLine ||= lines > records;
    return { end, lines };
  }

  /** The record that starts here, or nothing if it may go on past the text. */
  private record(
    text: string,
    start: number,
    isLast: boolean,
  ): (Omit<TextRecord<Fields>, 'line' | 'offset'> & { end: number }) | undefined {
    const { field: delimiter } = this.dialect;
    const { recordEnd } = this.grammar;
    const [content, starts]: [(string | null)[], number[]] = [[], []];
    let fault: Fault | undefined;
    for (let position = start; ; position += delimiter.length) {
      const { value, end, error = this.characterError(value) } = this.field(text, position);
      if (error) fault ??= { error, field: content.length };
      content.push(value === null ? null : fromBytes(value));
      starts.push(position - start);
      position = end;
      if (delimiter && text.startsWith(delimiter, end)) continue;
      recordEnd.lastIndex = end;
      const isEnded = recordEnd.test(text);
      if (!isEnded && !isLast) return undefined;
      return { content, starts, fault, source: text.slice(start, end), end: isEnded ? recordEnd.lastIndex : end };
    }
  }

  private field(text: string, start: number): Field {
    const { enclosed, enclosedEscapes } = this.grammar;
    const { quote, field, record } = this.dialect;
    enclosed.lastIndex = start;
    const match = quote ? enclosed.exec(text) : null;
    if (!match) return this.bareField(text, start);
    const [, inner = '', closing] = match;
    const after = enclosed.lastIndex;
    const { end } = this.bareField(text, after);
    const value = inner.replace(enclosedEscapes, '$1$2');
    let error = closing ? undefined : unclosedField(quote);
    if (end > after) error ??= textAfterEnclosure(showBytes(text.charAt(after)), this.format.FIELD_DELIMITER);
    if (!this.format.MULTI_LINE && record && value.includes(record)) error ??= recordSpansLines();
    return { value: this.nulls.has(value) ? null : value, end: field || record ? end : text.length, error };
  }

  private bareField(text: string, start: number): Field {
    const { bare, bareEscapes } = this.grammar;
    const { bareEscape } = this.dialect;
    bare.lastIndex = start;
    bare.test(text);
    const end = bare.lastIndex;
    let value = text.slice(start, end);
    if (this.format.TRIM_SPACE) value = trimmed(value);
    if (this.nulls.has(value) || (value === '' && this.format.EMPTY_FIELD_AS_NULL)) return { value: null, end };
    if (bareEscape && value.includes(bareEscape)) value = value.replace(bareEscapes, '$1');
    return { value: this.nulls.has(value) ? null : value, end };
  }

  private characterError(value: string | null): Fault['error'] | undefined {
    const { REPLACE_INVALID_CHARACTERS: lenient, ENCODING: encoding } = this.format;
    if (value === null || lenient) return undefined;
    // Bytes that were not valid in another encoding have become the replacement character.
    const isValid = encoding === 'UTF8' ? isValidText(value) : !value.includes(REPLACEMENT);
    return isValid ? undefined : invalidCharacters(showBytes(value), encoding);
  }

  /** Such a file would be one long line, which SKIP_HEADER would skip whole. */
  private checkLineEnds(start: string): void {
    if (this.dialect.record === '\n' && !start.includes('\n') && start.slice(0, -1).includes('\r'))
      throw carriageReturnsOnly();
  }
}

const REPLACEMENT = asBytes('\uFFFD');

/** JavaScript's own trimming would take the bytes 0x85 and 0xA0 out of longer characters. */
const trimmed = (bytes: string): string => bytes.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, '');
