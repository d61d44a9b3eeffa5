/** Finds the layout of a CSV file (its separator, and its header below any title) and reads the rows under it. */

import Papa from 'papaparse';
import { LoadError } from '../errors.js';
import { readText, splitText } from './text.js';

export interface LayoutOptions {
  readonly encoding?: string | undefined;
  readonly delimiter?: string | undefined;
  /** The row that names the columns, from 1. With 0 there is none, and they are `column_1` and so on. */
  readonly headerRow?: number | undefined;
}

export interface Layout {
  readonly path: string;
  readonly encoding: string | undefined;
  readonly delimiter: string;
  readonly newline: '\n' | '\r';
  readonly headerRow: number;
  /** Empty for a column without a name. */
  readonly header: readonly string[];
  /** The cells are set off with spaces, as in `a, b`, which are then no part of them. */
  readonly isSpaced: boolean;
}

export interface Rows {
  readonly cells: string[][];
  /** As a spreadsheet would number them. */
  readonly numbers: number[];
}

interface Parsed {
  readonly data: string[][];
  readonly errors: Papa.ParseError[];
  readonly meta: { readonly cursor: number };
}

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 100;

const isFilled = (cell: string): boolean => cell.trim() !== '';
const extentOf = (row: readonly string[]): number => row.findLastIndex(isFilled) + 1;

/** The most common number, and the largest of those on a tie. */
function usual(numbers: readonly number[]): number {
  const count = (wanted: number): number => numbers.filter((number) => number === wanted).length;
  return [...new Set(numbers)].sort((a, b) => count(b) - count(a) || b - a)[0] ?? 0;
}

/** A separator is as likely as the number of rows that it cuts into equally many cells. */
function likelihood(rows: readonly string[][]): number {
  const widths = rows.map(({ length }) => length).filter((width) => width > 1);
  const width = usual(widths);
  const matching = widths.filter((other) => other === width).length;
  return matching < Math.min(2, rows.length) ? 0 : matching + width / (width + 1);
}

/** A title, or a line such as `Exported,Monday`, fills far fewer cells than the rows under it. */
function findHeader(rows: readonly string[][]): number {
  const width = usual(rows.map(extentOf).filter((extent) => extent > 1));
  const isHeader = (row: string[]): boolean => {
    const filled = row.filter(isFilled).length;
    return (
      filled > 0 &&
      !(row[0]?.startsWith('# ') && extentOf(row) !== width) &&
      (extentOf(row) >= width || filled * 2 > width)
    );
  };
  return rows.findIndex(isHeader) + 1;
}

export async function findLayout(path: string, { encoding, ...given }: LayoutOptions): Promise<Layout> {
  let start = '';
  for await (const part of readText(path, encoding)) {
    start += part;
    if (start.length > 100_000) break;
  }
  if (start.includes('\0')) throw new LoadError(`${path}: it holds NUL bytes. If it is UTF-16, name that encoding.`);
  const newline = /^[^\n]*\r(?!\n)/.test(start) && !start.includes('\r\n') ? '\r' : '\n';
  const sample = (delimiter: string): string[][] =>
    Papa.parse<string[]>(start, { delimiter, newline, preview: SAMPLE_ROWS + (given.headerRow ?? 0) }).data;
  const scores = DELIMITERS.map((candidate) => likelihood(sample(candidate).filter(extentOf)));
  // Excel reads and writes a first line such as `sep=;`.
  const delimiter =
    given.delimiter ?? /^"?sep=(.)/i.exec(start)?.[1] ?? DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ',';
  const rows = sample(delimiter);
  const headerRow = given.headerRow ?? findHeader(rows);
  const names = headerRow > 0 ? rows[headerRow - 1] : rows.find(extentOf)?.map(() => '');
  if (!names && headerRow > 0) throw new LoadError(`${path} has no row ${headerRow}.`);
  const isSpaced =
    names !== undefined &&
    names.length > 1 &&
    names.slice(1).every((name) => name.startsWith(' ') || !isFilled(name)) &&
    extentOf(names) > 1;
  const header = (names ?? []).map((name) => unspaced(name));
  return { path, encoding, delimiter, newline, headerRow, header, isSpaced };
}

/** The parser takes a quote that follows a space for plain text. */
const unspaced = (cell: string): string =>
  cell.replace(/^ +"(.*)"\s*$/s, (_, inner: string) => inner.replaceAll('""', '"')).trim();

/** The rows under the header, without the empty ones. */
export function readRows({
  path,
  encoding,
  delimiter,
  newline,
  headerRow,
  header,
  isSpaced,
}: Layout): AsyncGenerator<Rows> {
  const named = extentOf(header);
  let number = 0;
  const place = (): string => `${path}, row ${number + 1}`;
  const split = (text: string, isLast: boolean): { taken: Rows; length: number } => {
    const { data, errors, meta }: Parsed = new Papa.Parser({ delimiter, newline }).parse(text, 0, !isLast);
    const taken: Rows = { cells: [], numbers: [] };
    data.forEach((row, index) => {
      if (errors[0]?.row === index)
        throw new LoadError(`${place()}: a quoted cell is not closed, or goes on after its quote`);
      if (number >= headerRow && row.some(isFilled)) {
        if (row.length < named || (row.length > header.length && extentOf(row) > header.length)) {
          throw new LoadError(
            `${place()}: it has ${row.length} cells, but the header in row ${headerRow} has ${header.length}`,
          );
        }
        const last = row.at(-1) ?? '';
        if (last.endsWith('\r')) row[row.length - 1] = last.slice(0, -1);
        taken.cells.push(isSpaced ? row.map(unspaced) : row);
        taken.numbers.push(number + 1);
      }
      number++;
    });
    return { taken, length: meta.cursor };
  };
  return splitText(readText(path, encoding), split, place);
}
