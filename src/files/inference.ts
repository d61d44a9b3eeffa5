/** Finds the columns of staged files and their types, for INFER_SCHEMA and for schema evolution. */

import { DATE, type DataType, MAX_PRECISION, TIME, TIMESTAMP_NTZ } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import { tryParseTemporal } from '../types/temporal/input.js';
import type { Variant } from '../types/variant/index.js';
import { exactDigits } from '../types/variant/tree.js';
import { csvHeader } from './csv.js';
import { CsvReader } from './csv-reader.js';
import type { StagedFile } from './folder.js';
import type { Format } from './format.js';
import { readJson } from './json-reader.js';
import { openParquet } from './parquet.js';
import type { ScanField, Workbench } from './scan.js';
import { openText, pinned } from './text-file.js';

/** A type as INFER_SCHEMA names it, or a NUMBER by its digits before and after the point. */
type Guess = string | readonly [whole: number, scale: number];

export interface InferredColumn {
  readonly name: string;
  readonly type: string;
  readonly nullable: boolean;
  readonly files: readonly StagedFile[];
  /** Its place among a CSV file's fields, from 0. */
  readonly position: number;
}

export interface Inference {
  readonly ignoreCase?: boolean;
  readonly maxRecords?: number | undefined;
  readonly parameters: SessionParameters;
}

const DECIMAL = /^[+-]?(?=\.?\d)0*(\d*)(?:\.(\d*))?$/;
const SCIENTIFIC = /^[+-]?(?:\d+\.?\d*|\.\d+)e[+-]?\d+$/i;

function guessNumber(text: string): Guess | undefined {
  const [, whole, fraction = ''] = DECIMAL.exec(text) ?? [];
  return whole === undefined ? undefined : [Math.max(whole.length, 1), fraction.length];
}

function guessTemporal(text: string, parameters: SessionParameters): Guess {
  const reads = (type: DataType): boolean => tryParseTemporal(text, type, parameters) !== null;
  if (!/\d[-/:]\w/.test(text)) return 'TEXT';
  if (!text.includes(':')) return reads(DATE) ? 'DATE' : 'TEXT';
  if (reads(TIMESTAMP_NTZ)) return 'TIMESTAMP_NTZ';
  return reads(TIME) ? 'TIME' : 'TEXT';
}

function guessField(text: string, parameters: SessionParameters): Guess {
  if (/^(?:true|false)$/i.test(text)) return 'BOOLEAN';
  return guessNumber(text) ?? (SCIENTIFIC.test(text) ? 'REAL' : guessTemporal(text, parameters));
}

function guessMember(member: Variant, parameters: SessionParameters): Guess | undefined {
  if (member === null || member === undefined) return undefined;
  if (typeof member === 'string') return guessTemporal(member, parameters);
  if (typeof member === 'boolean') return 'BOOLEAN';
  if (member instanceof Map) return 'OBJECT';
  return Array.isArray(member) ? 'ARRAY' : (guessNumber(exactDigits(member) ?? '') ?? 'REAL');
}

function guessColumn({ type, json, isUntyped }: ScanField): Guess | undefined {
  if (isUntyped) return undefined;
  if (type.kind === 'number') return [type.precision - type.scale, type.scale];
  return json ? 'VARIANT' : type.kind.replace('float', 'real').toUpperCase();
}

/** The narrowest type that holds both. */
function widened(a: Guess | undefined, b: Guess | undefined, otherwise: string): Guess | undefined {
  if (a === undefined || b === undefined || a === b) return a ?? b;
  if (typeof a !== 'string' && typeof b !== 'string') return [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
  const pair = [a, b]
    .map((guess) => (typeof guess === 'string' ? guess : 'NUMBER'))
    .sort()
    .join();
  return { 'NUMBER,REAL': 'REAL', 'DATE,TIMESTAMP_NTZ': 'TIMESTAMP_NTZ' }[pair] ?? otherwise;
}

function spelling(guess: Guess = 'TEXT'): string {
  if (typeof guess === 'string') return guess;
  const [whole, scale] = guess;
  return whole + scale > MAX_PRECISION ? 'REAL' : `NUMBER(${whole + scale}, ${scale})`;
}

type Observer = (name: string, guess: Guess | undefined, position: number, isRequired?: boolean) => void;

async function observeFile(
  file: StagedFile,
  format: Format,
  inference: Inference,
  bench: Workbench,
  observe: Observer,
): Promise<void> {
  const { parameters, maxRecords = Number.POSITIVE_INFINITY } = inference;
  if (format.TYPE === 'PARQUET') {
    const { source } = await openParquet(await pinned(file, bench), { ...format, BINARY_AS_TEXT: false }, bench);
    for (const [i, field] of source?.scan.fields.entries() ?? [])
      observe(field.name ?? '', guessColumn(field), i, field.isRequired);
    return;
  }
  const text = await openText(file, format, bench);
  let records = 0;
  if (format.TYPE === 'JSON') {
    return readJson(text, format, ({ content, fault }) => {
      if (fault) throw fault.error;
      if (content instanceof Map) for (const [key, member] of content) observe(key, guessMember(member, parameters), 0);
      return ++records < maxRecords;
    });
  }
  const header = await csvHeader(text, format);
  for (const [i, name] of header?.entries() ?? []) observe(name, undefined, i);
  return new CsvReader(format).read(text, ({ content, fault }) => {
    if (fault) throw fault.error;
    for (const [i, field] of content.slice(0, header?.length).entries()) {
      observe(header?.[i] ?? `c${i + 1}`, field === null ? undefined : guessField(field, parameters), i);
    }
    return ++records < maxRecords;
  });
}

/** `blame` adds the file to an error in its contents. */
export async function inferColumns(
  files: readonly StagedFile[],
  format: Format,
  inference: Inference,
  bench: Workbench,
  blame: (error: unknown, file: StagedFile) => void,
): Promise<InferredColumn[]> {
  const columns = new Map<
    string,
    { guess: Guess | undefined; nullable: boolean; files: Set<StagedFile>; position: number }
  >();
  const otherwise = format.TYPE === 'PARQUET' ? 'VARIANT' : 'TEXT';
  for (const file of files) {
    const observe: Observer = (written, guess, position, isRequired) => {
      const name = inference.ignoreCase ? written.toUpperCase() : written;
      const column = columns.get(name) ?? { guess, nullable: false, files: new Set(), position };
      column.guess = widened(column.guess, guess, otherwise);
      column.nullable ||= !isRequired;
      column.files.add(file);
      columns.set(name, column);
    };
    await observeFile(file, format, inference, bench, observe).catch((error) => blame(error, file));
  }
  return [...columns].map(([name, { guess, files: holders, ...rest }]) => ({
    ...rest,
    name,
    type: spelling(guess),
    files: [...holders],
  }));
}
