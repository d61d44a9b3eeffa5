/** Describes a result's columns as Snowflake's protocol does. */

import type { ResultColumn } from '../../connection/connection.js';
import { type DataType, FLOAT, INTEGER, isTimestamp, maxTextBytes, type TypeKind } from '../../types/data-type.js';

export interface WireType {
  readonly type: string;
  readonly length: number | null;
  readonly byteLength: number | null;
  readonly precision: number | null;
  readonly scale: number | null;
  readonly collation: string | null;
  readonly vectorDimension?: number;
  readonly fields?: readonly (WireType & { readonly nullable: boolean })[];
}

/** Structured values travel as the semi-structured ones do, as JSON text. */
const RENAMED: Partial<Record<TypeKind, string>> = { number: 'fixed', float: 'real', map: 'object', null: 'text' };

function sizesOf(type: DataType): Partial<WireType> {
  if (isTimestamp(type)) return { precision: 0, scale: type.scale };
  switch (type.kind) {
    case 'number':
      return { precision: type.precision, scale: type.scale };
    case 'time':
      return { precision: 0, scale: type.scale };
    case 'text': {
      const byteLength = maxTextBytes(type.length);
      return { length: type.length, byteLength, collation: type.collation ?? null };
    }
    case 'binary':
      return { length: type.length, byteLength: type.length };
    case 'null':
      return { length: 0, byteLength: 0 };
    case 'vector': {
      const element = wireType(type.element === 'int' ? INTEGER : FLOAT);
      return { vectorDimension: type.dimension, fields: [{ ...element, nullable: false }] };
    }
    default:
      return {};
  }
}

export const wireType = (type: DataType): WireType => ({
  type: RENAMED[type.kind] ?? type.kind,
  length: null,
  byteLength: null,
  precision: null,
  scale: null,
  collation: null,
  ...sizesOf(type),
});

export const rowType = (columns: readonly ResultColumn[]): object[] =>
  columns.map(({ name, type, nullable }) => ({
    name,
    database: '',
    schema: '',
    table: '',
    nullable,
    ...wireType(type),
  }));
