/** Draws a result as a table for people to read. */

import type { Result } from '../../connection/connection.js';
import { eachRow } from '../../connection/rows.js';
import { isNumeric } from '../../types/data-type.js';
import { formatValue } from '../../types/format.js';

const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\uFF01-\uFF60]/gu;

const PLAIN = /^[ -~]*$/;

const widthOf = (text: string): number =>
  PLAIN.test(text) ? text.length : [...text.replace(/\p{M}/gu, '').replace(WIDE, '  ')].length;

/** A terminal would obey control characters, so they are shown as escapes. */
export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\n]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);

export function textTable(
  { columns, rows, parameters }: Pick<Result, 'columns' | 'rows' | 'parameters'>,
  limit = Number.POSITIVE_INFINITY,
): string {
  const formats = { ...parameters, JSON_INDENT: 0 };
  const cells = [columns.map(({ name }) => printable(name).split('\n'))];
  for (const row of eachRow(rows)) {
    if (cells.length > limit) break;
    cells.push(columns.map(({ type }, i) => printable(formatValue(row[i] ?? null, type, formats)).split('\n')));
  }
  const widths = columns.map((_, i) =>
    cells.flatMap((row) => row[i] ?? []).reduce((widest, line) => Math.max(widest, widthOf(line)), 0),
  );
  const rule = (left: string, middle: string, right: string): string =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const draw = (row: readonly string[][]): string[] =>
    Array.from({ length: Math.max(...row.map((lines) => lines.length)) }, (_, line) => {
      const padded = columns.map(({ type }, i) => {
        const text = row[i]?.[line] ?? '';
        const gap = ' '.repeat((widths[i] ?? 0) - widthOf(text));
        return isNumeric(type) ? gap + text : text + gap;
      });
      return `│ ${padded.join(' │ ')} │`;
    });
  const [header = [], ...body] = cells.map(draw);
  return [rule('┌', '┬', '┐'), ...header, rule('├', '┼', '┤'), ...body.flat(), rule('└', '┴', '┘')].join('\n');
}
