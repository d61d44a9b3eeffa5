/** The types that a routine can take and return: those that Snowflake's JavaScript has. */

import type { Native, Row } from '../values/native.js';

export interface Values {
  string: string;
  float: number;
  /** A whole number that a double holds exactly. Any other is an error. */
  integer: number;
  boolean: boolean;
  binary: Uint8Array;
  /** Midnight in UTC. */
  date: Date;
  /** An instant, to the millisecond. */
  timestamp: Date;
  variant: Native;
  array: Native[];
  object: Row;
}

export type ValueType = keyof Values;
export type ArgumentType = ValueType | `${ValueType}?`;

export const SQL_TYPES: Readonly<Record<ValueType, string>> = {
  string: 'VARCHAR',
  float: 'FLOAT',
  integer: 'FLOAT',
  boolean: 'BOOLEAN',
  binary: 'BINARY',
  date: 'DATE',
  timestamp: 'TIMESTAMP_LTZ',
  variant: 'VARIANT',
  array: 'ARRAY',
  object: 'OBJECT',
};

export const valueTypeOf = (type: ArgumentType): ValueType => type.replace(/\?$/, '') as ValueType;
