/** Reads a CSV file twice: first to learn its columns from all of their cells, and then for its records. */

import { LoadError } from '../errors.js';
import type { ColumnHint, TableHints } from '../hints.js';
import type { Fields } from '../records/json.js';
import { nameOf } from '../records/naming.js';
import { Page } from '../resource.js';
import { CsvColumn } from './csv-column.js';
import { findLayout, type Layout, type LayoutOptions, readRows } from './csv-rows.js';
import type { DateOrder, DecimalMark, Spelling } from './spellings.js';

export interface CsvOptions extends LayoutOptions {
  /** Needed only where the cells leave it open, as `1,234` does. */
  readonly decimalMark?: DecimalMark | undefined;
  /** Needed only where the cells leave it open, as `01/02/2024` does. */
  readonly dateOrder?: DateOrder | undefined;
}

interface Settled {
  readonly key: string;
  readonly index: number;
  /** Undefined for text, and for a column without a value. */
  readonly spelling: Spelling | undefined;
  readonly hint: ColumnHint | undefined;
}

export interface CsvFile {
  readonly layout: Layout;
  readonly columns: readonly Settled[];
  /** What was assumed about it. */
  readonly notes: readonly string[];
}

const TEXT: ColumnHint = { type: 'text' };
const HAS_UNIT = /^-?[$€£¥] ?-?[\d.,]+$|^-?[\d.,]+\s?[$€£%]$/;

/** The choices that some column leaves no doubt about. */
function evidentChoices(columns: readonly CsvColumn[]): Set<Spelling['choice']> {
  return new Set(
    columns.flatMap(({ readings: [only, other], misfit }) => (only && !other && !misfit ? [only.spelling.choice] : [])),
  );
}

/** Undefined if the cells are text. */
function readingOf(
  key: string,
  column: CsvColumn,
  evident: ReadonlySet<Spelling['choice']>,
  layout: Layout,
  options: CsvOptions,
): CsvColumn['readings'][number] | undefined {
  const { doubt, readings, values } = column;
  const isNumber = readings[0]?.spelling.kind === 'number';
  const given = isNumber ? options.decimalMark : options.dateOrder;
  const allowed = readings.filter(({ spelling: { choice } }) => !given || !choice || choice === given);
  if (values === 0 || column.misfit) return undefined;
  if (!doubt || allowed.length < 2) return allowed[0];
  const likely = allowed.filter(({ spelling }) => evident.has(spelling.choice));
  if (likely.length === 1) return likely[0];
  // Where decimals follow a comma, cells are separated by semicolons.
  const plain = allowed.find(({ isRespelled }) => !isRespelled);
  if (plain && likely.length === 0 && layout.delimiter !== ';') return plain;
  const advice = isNumber ? 'Give the decimal mark, . or ,' : 'Give the date order, dmy or mdy';
  throw new LoadError(`${layout.path}, row ${doubt.row}: '${doubt.cell}' in ${key} can be read in two ways. ${advice}`);
}

/** Says why a column that looks like numbers or dates is text. */
function textNotes(path: string, key: string, { misfit, readings, values }: CsvColumn): string[] {
  if (!misfit || !((readings.length > 0 && values > 1) || HAS_UNIT.test(misfit.cell))) return [];
  return [`${path}: ${key} is text, because of '${misfit.cell.slice(0, 40)}' in row ${misfit.row}`];
}

/** The row has something under the columns of numbers, dates and booleans, but nothing that fits them. */
function isUnits(row: readonly string[], columns: readonly CsvColumn[]): boolean {
  const filled = columns.flatMap(({ readings, values }, i) => {
    const cell = row[i]?.trim();
    return cell && values > 0 && readings.length > 0 ? { cell, readings } : [];
  });
  return (
    filled.length > 0 && filled.every(({ cell, readings }) => readings.every(({ spelling }) => !spelling.read(cell)))
  );
}

function checkHeader({ path, header, headerRow }: Layout, columns: readonly Settled[], options: CsvOptions): void {
  const names = columns.map(({ key }) => nameOf(key));
  const repeat = names.findIndex((name, i) => names.indexOf(name) !== i);
  if (repeat >= 0) {
    const keys = columns.filter((_, i) => names[i] === names[repeat]).map(({ key }) => `'${key}'`);
    throw new LoadError(
      `${path}, row ${headerRow}: the headers ${keys.join(' and ')} both become the column ${names[repeat]}`,
    );
  }
  const typed = columns.filter(({ spelling }) => spelling);
  if (
    options.headerRow === undefined &&
    typed.length > 0 &&
    typed.every(({ spelling, index }) => spelling?.read(header[index] ?? ''))
  ) {
    throw new LoadError(
      `${path}, row ${headerRow} looks like data, not a header. Give the header's row, or 0 if there is none.`,
    );
  }
}

/** The columns named in `textual` are kept exactly as they are written. */
export async function inspectCsv(path: string, options: CsvOptions, textual: ReadonlySet<string>): Promise<CsvFile> {
  const layout = await findLayout(path, options);
  const keys = layout.header.map((name, i) => name || `column_${i + 1}`);
  const seen = keys.map(() => new CsvColumn());
  const free = [...seen.entries()].filter(([i]) => !textual.has(nameOf(keys[i] ?? '')));
  let firstRow: string[] | undefined;
  let lastRow: string[] = [];
  for await (const { cells, numbers } of readRows(layout)) {
    firstRow ??= cells[0];
    lastRow = cells.at(-1) ?? lastRow;
    for (const [i, column] of free)
      for (let row = 0; row < cells.length; row++) column.see(cells[row]?.[i] ?? '', numbers[row] ?? 0);
  }
  const evident = evidentChoices(seen);
  const notes =
    layout.headerRow > 1 && options.headerRow === undefined
      ? [`${path}: row ${layout.headerRow} was taken as the header`]
      : [];
  if (/^\s*(?:grand )?(?:totals?|sum):?\s*$/i.test(lastRow.find(Boolean) ?? '')) {
    notes.push(`${path}: the last row looks like a total, but was loaded like the others`);
  }
  if (firstRow && isUnits(firstRow, seen)) {
    notes.push(`${path}: the row under the header looks like units, but was loaded like the others`);
  }
  const columns = seen.map((column, index): Settled => {
    const key = keys[index] ?? '';
    const reading = readingOf(key, column, evident, layout, options);
    notes.push(...textNotes(path, key, column));
    if (reading && column.nullWords > 0)
      notes.push(`${path}: in ${key}, words such as N/A were taken as NULL (${column.nullWords} in all)`);
    return {
      key,
      index,
      spelling: reading?.spelling,
      hint: reading?.hint ?? (column.misfit || column.values + column.nullWords > 0 ? TEXT : undefined),
    };
  });
  checkHeader(layout, columns, options);
  return { layout, columns, notes };
}

/** Every value is text, in the plain form that its column's type reads. An empty cell is NULL. */
export async function* readCsv({ layout, columns }: CsvFile, hints: TableHints): AsyncGenerator<Page> {
  const blank: Fields = Object.fromEntries(columns.map(({ key }) => [key, null]));
  for await (const { cells, numbers } of readRows(layout)) {
    const records = cells.map((row) => {
      const record = { ...blank };
      for (const { key, index, spelling } of columns) {
        const cell = row[index];
        if (cell?.trim()) record[key] = spelling ? (spelling.read(cell.trim()) ?? null) : cell;
      }
      return record;
    });
    yield new Page(records, { hints, place: (index) => `${layout.path}, row ${numbers[index]}` });
  }
}
