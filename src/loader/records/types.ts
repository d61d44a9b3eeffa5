/** The loader's column types, which are dlt's, and the Snowflake types that hold them. */

export const COLUMN_TYPES = [
  'text',
  'bigint',
  'double',
  'decimal',
  'bool',
  'timestamp',
  'date',
  'time',
  'binary',
  'json',
] as const;

export type ColumnType = (typeof COLUMN_TYPES)[number];

export interface TypeSpec {
  readonly type: ColumnType;
  /** Digits of a decimal or of a second, or the characters of a text. */
  readonly precision?: number | undefined;
  readonly scale?: number | undefined;
  /** False makes a timestamp a TIMESTAMP_NTZ, which then holds UTC. */
  readonly timezone?: boolean | undefined;
}

const BIGINT_DIGITS = 19;
export const DECIMAL_DIGITS = 38;
export const DECIMAL_SCALE = 9;

export function sqlType({ type, precision, scale = DECIMAL_SCALE, timezone = true }: TypeSpec): string {
  const size = precision === undefined ? '' : `(${Number(precision)})`;
  return {
    text: `VARCHAR${size}`,
    bigint: `NUMBER(${BIGINT_DIGITS},0)`,
    double: 'FLOAT',
    decimal: `NUMBER(${Number(precision ?? DECIMAL_DIGITS)},${Number(scale)})`,
    bool: 'BOOLEAN',
    timestamp: `TIMESTAMP_${timezone ? 'LTZ' : 'NTZ'}${size}`,
    date: 'DATE',
    time: `TIME${size}`,
    binary: 'BINARY',
    json: 'VARIANT',
  }[type];
}

const TYPES_BY_NAME: Readonly<Record<string, ColumnType>> = {
  TEXT: 'text',
  FLOAT: 'double',
  BOOLEAN: 'bool',
  DATE: 'date',
  TIME: 'time',
  BINARY: 'binary',
  TIMESTAMP_LTZ: 'timestamp',
  TIMESTAMP_TZ: 'timestamp',
  TIMESTAMP_NTZ: 'timestamp',
};

/** Reads a type as INFORMATION_SCHEMA.COLUMNS reports it. */
export function typeSpecOf(name: string, precision: number | undefined, scale: number | undefined): TypeSpec {
  if (name === 'NUMBER')
    return { type: precision === BIGINT_DIGITS && !scale ? 'bigint' : 'decimal', precision, scale };
  return { type: TYPES_BY_NAME[name] ?? 'json', precision, timezone: name !== 'TIMESTAMP_NTZ' };
}
