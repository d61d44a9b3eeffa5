/**
 * The CSV that DuckDB's own reader takes just as Snowflake would. Its rules differ on blank lines, stray quotes, escapes
 * and more, so a record is plain only if it matches a pattern that allows none of those. Others are spelt anew.
 */

import { quote as quoted, raw, type Sql, sql } from '../engine/sql.js';
import { dialectOf, type Fields, literally } from './csv-reader.js';
import type { CsvFormat } from './format.js';
import type { PlainForm } from './plain-forms.js';
import { asBytes, isValidText, NO_RECORD } from './text-file.js';

type Forms = readonly (PlainForm | undefined)[];

/** Encloses the fields that are spelt anew, if the format has no character for that. */
const SPARE_QUOTE = '\x01';

/** How records are spelt anew when none of a format's can be plain. */
const STANDARD = { FIELD_DELIMITER: ',', FIELD_OPTIONALLY_ENCLOSED_BY: '"', NULL_IF: [] };

/** The pattern's compiler slows down on very wide records. */
const MAX_WIDTH = 1000;

/** Where DuckDB must take `""` for NULL, it takes every spelling so in quotes, and none may be a possible value. */
function nullSpellings({ NULL_IF: nulls, ESCAPE_UNENCLOSED_FIELD: escaper }: CsvFormat): string[] {
  const escaped =
    escaper && !nulls.includes('') ? nulls.map((text) => text.replaceAll(escaper, escaper + escaper)) : [];
  return [...new Set(['', ...nulls, ...escaped])];
}

function suitsEngine(format: CsvFormat): boolean {
  const { quote, field, record } = dialectOf(format);
  const isSymbol = (character: string): boolean =>
    /^[^\w\r\n .:+\-\\\0\x80-\xff]$/.test(character) && character !== SPARE_QUOTE;
  const nullsAreSimple = nullSpellings(format).every(
    (text) => ![...`\r\n${field}${quote || SPARE_QUOTE}`].some((c) => text.includes(c)),
  );
  const hasSymbols = isSymbol(field) && (!quote || (isSymbol(quote) && quote !== field));
  return hasSymbols && record === '\n' && nullsAreSimple && format.EMPTY_FIELD_AS_NULL && format.SKIP_BYTE_ORDER_MARK;
}

const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);

/** No two spellings of a field may overlap, or a record that fails would be tried in every combination of them. */
function recordPattern(format: CsvFormat, forms: Forms, newLine: string): RegExp {
  const { quote, field, bareEscape, quotedEscape } = dialectOf(format);
  const q = literally(quote);
  const nulls = nullSpellings(format).map(asBytes);
  const plain = `[^${literally(`\0\r\n${field}${quote || SPARE_QUOTE}${bareEscape}`)}]`;
  const bare = format.TRIM_SPACE ? `(?![ \\t])${plain}+(?<![ \\t])` : `${plain}*`;
  const inside = `[^${literally(`\0${quote}${quotedEscape}${format.MULTI_LINE ? '' : '\n'}`)}]*`;
  const notNull = nulls.map((text) => (text ? `(?!${literally(text)}${q})` : '')).join('');
  const emptyIsNull = quote && format.NULL_IF.includes('');
  const fields = forms.map((form) => {
    const usual = form?.pattern ?? bare;
    const enclosed = form ? `(?:${usual})${emptyIsNull ? '?' : ''}` : `${notNull}${inside}(?:${q}${q}${inside})*`;
    const others = nulls.filter((text) => !whole(usual).test(text)).map(literally);
    return `(?:${[usual, ...(quote ? [q + enclosed + q] : []), ...others].join('|')})`;
  });
  return new RegExp(`(?![\\r\\n]|$)${fields.join(literally(field))}(?:${literally(newLine)}|$)`, 'y');
}

export class PlainCsv {
  pattern = NO_RECORD;
  /** Those of the hoped-for forms that every value of their column has had so far. */
  forms: Forms;
  readonly delimiter: string;
  private readonly format: CsvFormat;
  private readonly isSuited: boolean;
  private readonly quote: string;
  private readonly tests: readonly (RegExp | undefined)[];

  /** `hoped` has an entry for each field of a record. */
  constructor(
    format: CsvFormat,
    hoped: Forms,
    readonly newLine: string,
  ) {
    this.isSuited = suitsEngine(format) && hoped.length <= MAX_WIDTH;
    this.format = this.isSuited ? format : { ...format, ...STANDARD };
    this.delimiter = this.format.FIELD_DELIMITER;
    this.quote = this.format.FIELD_OPTIONALLY_ENCLOSED_BY || SPARE_QUOTE;
    this.tests = hoped.map((form) => form && whole(form.pattern));
    this.forms = hoped.map((form, i) => (format.NULL_IF.some((text) => this.tests[i]?.test(text)) ? undefined : form));
    this.compile();
  }

  /** Gives up the forms that a record's fields do not have. */
  allow(fields: Fields): void {
    const fits = (_: unknown, i: number): boolean =>
      !this.forms[i] || typeof fields[i] !== 'string' || this.tests[i]?.test(fields[i]) === true;
    if (this.forms.every(fits)) return;
    this.forms = this.forms.map((form, i) => (fits(form, i) ? form : undefined));
    this.compile();
  }

  /** The bytes of a line that DuckDB reads as these fields, cut or padded to the usual number. */
  spell(fields: Fields): string {
    const { quote, delimiter } = this;
    let line = '';
    for (let i = 0; i < this.forms.length; i++) {
      const text = fields[i];
      if (i > 0) line += delimiter;
      if (typeof text === 'string')
        line += quote + (text.includes(quote) ? text.replaceAll(quote, quote + quote) : text) + quote;
    }
    return asBytes(line) + this.newLine;
  }

  /** Whether DuckDB can skip these lines. It heeds quotes and blank lines among them, which Snowflake does not. */
  canSkip(heading: string): boolean {
    const isPlain = (line: string): boolean => /^[^\r\n]+$/.test(line) && line.split(this.quote).length % 2 === 1;
    const lines = heading.split(this.newLine);
    return this.isSuited && lines.pop() === '' && lines.every(isPlain) && isValidText(heading);
  }

  /** The options for DuckDB's reader, but for the columns. */
  options(skip: number): Sql {
    const { format, quote, delimiter, newLine } = this;
    return sql`header = false, delim = ${quoted(delimiter)}, quote = ${quoted(quote)}, escape = ${quoted(quote)},
      skip = ${skip}, new_line = ${quoted(newLine === '\n' ? '\\n' : '\\r\\n')},
      nullstr = [${nullSpellings(format).map(quoted)}], allow_quoted_nulls = ${raw(`${format.NULL_IF.includes('')}`)}`;
  }

  private compile(): void {
    if (this.isSuited) this.pattern = recordPattern(this.format, this.forms, this.newLine);
  }
}
