/**
 * Finds out whether DuckDB's own reader gives Snowflake's answer for a CSV file. Its rules differ on blank lines, stray
 * quotes, escapes and more, so every record must match a pattern that allows none of those. That takes a fraction of
 * the time that reading does, and also counts the rows.
 */

import { isUtf8 } from 'node:buffer';
import { quote as quoted, type Sql, sql } from '../engine/sql.js';
import { BLOCK_BYTES } from './compression.js';
import { CsvReader, dialectOf, literally, REPLACEMENT } from './csv-reader.js';
import type { CsvFormat } from './format.js';
import type { PlainForm } from './plain-forms.js';
import { asBytes, eachBlock, isValidText, type TextFile, type TextRecord } from './text-file.js';

type Forms = readonly (PlainForm | undefined)[];

export interface PlainFile {
  readonly rows: number;
  /** Those of the hoped-for forms that every value of their column has. */
  readonly forms: Forms;
  /** The options for DuckDB's reader, but for the columns. */
  readonly options: Sql;
}

/** Where the data starts. */
type Body = Pick<TextRecord<unknown>, 'offset' | 'line'>;

function nullSpellings(format: CsvFormat): string[] {
  const { ESCAPE_UNENCLOSED_FIELD: escaper } = format;
  const escaped = escaper ? format.NULL_IF.map((text) => text.replaceAll(escaper, escaper + escaper)) : [];
  return [...new Set(['', ...format.NULL_IF, ...escaped])];
}

function suitsEngine(format: CsvFormat): boolean {
  const { quote, field, record } = dialectOf(format);
  const isSymbol = (character: string): boolean => /^[^\w\r\n .:+\-\\\0\x80-\xff]$/.test(character);
  const nullsAreSimple = nullSpellings(format).every(
    (text) => ![...`\r\n${field}${quote}`].some((c) => text.includes(c)),
  );
  const hasSymbols = isSymbol(field) && (!quote || (isSymbol(quote) && quote !== field));
  return hasSymbols && record === '\n' && nullsAreSimple && format.EMPTY_FIELD_AS_NULL && format.SKIP_BYTE_ORDER_MARK;
}

const matchesWhole = (pattern: string, text: string): boolean => new RegExp(`^(?:${pattern})$`).test(text);

/** No two spellings of a field may overlap, or a record that fails would be tried in every combination of them. */
function recordPattern(format: CsvFormat, forms: Forms, newLine: string): RegExp {
  const { quote, field, bareEscape, quotedEscape } = dialectOf(format);
  const q = literally(quote);
  const nulls = nullSpellings(format).map(asBytes);
  const plain = `[^${literally(`\0\r\n${field}${quote}${bareEscape}`)}]`;
  const bare = format.TRIM_SPACE ? `(?![ \\t])${plain}+(?<![ \\t])` : `${plain}*`;
  const inside = `[^${literally(`\0${quote}${quotedEscape}${format.MULTI_LINE ? '' : '\n'}`)}]*`;
  const notNull = nulls.map((text) => (text ? `(?!${literally(text)}${q})` : '')).join('');
  const fields = forms.map((form) => {
    const usual = form?.pattern ?? bare;
    const enclosed = form ? `(?:${usual})` : `${notNull}${inside}(?:${q}${q}${inside})*`;
    const others = nulls.filter((text) => !matchesWhole(usual, text)).map(literally);
    return `(?:${[usual, ...(quote ? [q + enclosed + q] : []), ...others].join('|')})`;
  });
  return new RegExp(`(?![\\r\\n])${fields.join(literally(field))}${literally(newLine)}`, 'y');
}

/** DuckDB heeds quotes and blank lines while it skips lines, which Snowflake does not. */
function isPlainHeading(heading: string, format: CsvFormat, newLine: string): boolean {
  const { quote } = dialectOf(format);
  const isPlain = (line: string): boolean => /^[^\r\n]+$/.test(line) && (!quote || line.split(quote).length % 2 === 1);
  const lines = heading.split(newLine);
  return lines.pop() === '' && lines.every(isPlain) && isValidText(heading);
}

function readerOptions(format: CsvFormat, body: Body, newLine: string): Sql {
  const { FIELD_OPTIONALLY_ENCLOSED_BY: quote, FIELD_DELIMITER: delimiter, NULL_IF: nulls } = format;
  return sql`delim = ${quoted(delimiter)}, quote = ${quoted(quote)}, escape = ${quoted(quote)}, skip = ${body.line - 1},
    new_line = ${quoted(newLine === '\n' ? '\\n' : '\\r\\n')}, nullstr = [${nullSpellings(format).map(quoted)}],
    allow_quoted_nulls = ${nulls.includes('') ? sql`true` : sql`false`}`;
}

/** DuckDB's binder and the pattern's compiler both slow down on very wide records. */
const MAX_WIDTH = 500;

/** `hoped` has an entry for each field of a record. */
export async function inspectCsv(
  file: TextFile,
  format: CsvFormat,
  body: Body,
  hoped: Forms,
): Promise<PlainFile | undefined> {
  if (!suitsEngine(format) || hoped.length > MAX_WIDTH) return undefined;
  let forms: Forms = hoped.map((form) =>
    format.NULL_IF.some((text) => matchesWhole(form?.pattern ?? '', text)) ? undefined : form,
  );
  let [rows, newLine] = [0, ''];
  let pattern: RegExp | undefined;

  /** Gives up the forms that a record's fields do not have, and says whether there were any. */
  const relax = (text: string, position: number): boolean => {
    const fields = new CsvReader(format).record(text, position, true)?.content ?? [];
    const kept = forms.map((form, i) =>
      form && (fields[i] === null || matchesWhole(form.pattern, fields[i] ?? '')) ? form : undefined,
    );
    const hasChanged = kept.some((form, i) => form !== forms[i]);
    forms = hasChanged ? kept : forms.map(() => undefined);
    return hasChanged || kept.some(Boolean);
  };

  const isPlain = await eachBlock(file, (bytes, offset, isLast) => {
    let text = bytes.toString('latin1');
    newLine ||= /\r?\n/.exec(text)?.[0] ?? '\n';
    let position = offset === file.start ? body.offset - offset : 0;
    if (position > text.length || !isPlainHeading(text.slice(0, position), format, newLine)) return undefined;
    if (isLast && position < text.length && !text.endsWith('\n')) text += newLine;
    for (;;) {
      pattern ??= recordPattern(format, forms, newLine);
      for (pattern.lastIndex = position; pattern.test(text); rows++) position = pattern.lastIndex;
      const isCutShort = !isLast && !new CsvReader(format).record(text, position, false);
      if (position === text.length || isCutShort) break;
      if (!relax(text, position)) return undefined;
      pattern = undefined;
    }
    const isValid = format.ENCODING === 'UTF8' ? isUtf8(bytes.subarray(0, position)) : !text.includes(REPLACEMENT);
    return isValid && bytes.length <= BLOCK_BYTES ? position : undefined;
  });
  return isPlain ? { rows, forms, options: readerOptions(format, body, newLine) } : undefined;
}
