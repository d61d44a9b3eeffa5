/** Looks at every cell of a CSV column, to learn its type and how its values are spelled. */

import type { ColumnHint } from '../hints.js';
import { hasTimeOfDay } from '../records/timestamps.js';
import { DECIMAL_DIGITS } from '../records/types.js';
import { isNullWord, SPELLINGS, type Spelling } from './spellings.js';

const INT64_DIGITS = 18;
const DOUBLE_DIGITS = 15;

const significant = (digits: string): string => digits.replace(/e.*|\./gi, '').replace(/^[-0]+|0+$/g, '');

/** What the cells would be if one spelling is theirs. */
class Reading {
  /** Some cell is not in its plain form. */
  isRespelled = false;
  private hasFraction = false;
  private hasClock = false;
  private fitsDouble = true;
  private wholeDigits = 0;
  private scale = 0;

  constructor(readonly spelling: Spelling) {}

  see(cell: string): string | undefined {
    const plain = this.spelling.read(cell);
    if (plain === undefined) return undefined;
    this.isRespelled ||= plain !== cell;
    if (this.spelling.kind === 'time') this.hasClock ||= hasTimeOfDay(plain);
    if (this.spelling.kind !== 'number') return plain;
    const point = plain.indexOf('.');
    this.hasFraction ||= point >= 0 || /e/i.test(plain);
    this.wholeDigits = Math.max(this.wholeDigits, point < 0 ? plain.length : point);
    if (point >= 0) this.scale = Math.max(this.scale, plain.length - point - 1);
    if (plain.length > DOUBLE_DIGITS) this.fitsDouble &&= significant(String(Number(plain))) === significant(plain);
    return plain;
  }

  get hint(): ColumnHint {
    const { kind } = this.spelling;
    if (kind !== 'number') return { type: kind === 'bool' ? 'bool' : this.hasClock ? 'timestamp' : 'date' };
    if (!this.hasFraction && this.wholeDigits <= INT64_DIGITS) return { type: 'bigint' };
    if (this.hasFraction && this.fitsDouble) return { type: 'double' };
    return this.wholeDigits + this.scale < DECIMAL_DIGITS ? { type: 'decimal', scale: this.scale } : { type: 'text' };
  }
}

interface Cell {
  readonly cell: string;
  readonly row: number;
}

export class CsvColumn {
  /** The readings that have fitted every cell so far. */
  readings = SPELLINGS.map((spelling) => new Reading(spelling));
  /** The first cell on which they differ. */
  doubt: Cell | undefined;
  /** The first cell that is of no type, or of another than those before it. */
  misfit: Cell | undefined;
  values = 0;
  nullWords = 0;

  see(given: string, row: number): void {
    if (this.readings.length === 0) return;
    const cell = given.trim();
    if (cell === '') return;
    const plain = this.readings.map((reading) => reading.see(cell));
    if (plain.includes(undefined)) {
      if (isNullWord(cell)) {
        this.nullWords++;
        return;
      }
      // One misfit makes the column text, but it is worth a note if it stays the only one.
      if (!this.misfit && plain.every((text) => text === undefined)) {
        this.misfit = { cell, row };
        return;
      }
      this.readings = this.readings.filter((_, i) => plain[i] !== undefined);
    }
    this.values++;
    if (!this.doubt && this.readings.length > 1 && new Set(plain.filter(Boolean)).size > 1) this.doubt = { cell, row };
  }
}

/** The type that holds the values of two files' columns. */
export function widened(a: ColumnHint, b: ColumnHint): ColumnHint {
  const types = new Set([a.type, b.type]);
  if (types.has('decimal') && [...types].every((type) => type === 'decimal' || type === 'bigint')) {
    return { type: 'decimal', scale: Math.max(a.scale ?? 0, b.scale ?? 0) };
  }
  if (types.size === 1) return a;
  if (types.has('bigint') && types.has('double')) return { type: 'double' };
  return { type: types.has('date') && types.has('timestamp') ? 'timestamp' : 'text' };
}
