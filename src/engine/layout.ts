/** DuckDB's type objects for the storage types, and how a vector of each lies in memory. */

import type { LogicalType } from '@duckdb/node-bindings';
import { intervalOutsideQuery } from '../errors/temporal.js';
import { type DataType, typeName } from '../types/data-type.js';
import { isStructTimestamp, storageType } from '../types/storage.js';
import { duckdb } from './duckdb.js';
import { decimalWidth } from './raw-column.js';

const { Type } = duckdb;

export type Layout =
  | { readonly kind: 'null' | 'string' }
  | { readonly kind: 'fixed' | 'list'; readonly width: number }
  | { readonly kind: 'struct'; readonly fields: readonly Layout[] };

const WIDTHS = new Map([
  [Type.BOOLEAN, 1],
  [Type.TINYINT, 1],
  [Type.SMALLINT, 2],
  [Type.INTEGER, 4],
  [Type.DATE, 4],
  [Type.FLOAT, 4],
  [Type.BIGINT, 8],
  [Type.DOUBLE, 8],
  [Type.TIMESTAMP, 8],
  [Type.HUGEINT, 16],
]);

const INTEGERS = new Set([Type.TINYINT, Type.SMALLINT, Type.INTEGER, Type.BIGINT, Type.HUGEINT]);

const fieldsOf = (struct: LogicalType): LogicalType[] =>
  Array.from({ length: duckdb.struct_type_child_count(struct) }, (_, i) => duckdb.struct_type_child_type(struct, i));

/** The type as `storageType` would write it. */
function nameOf(actual: LogicalType): string {
  const id = duckdb.get_type_id(actual);
  if (id === Type.DECIMAL) return `DECIMAL(${duckdb.decimal_width(actual)},${duckdb.decimal_scale(actual)})`;
  if (id === Type.LIST) return `${nameOf(duckdb.list_type_child_type(actual))}[]`;
  if (id !== Type.STRUCT) return Type[id];
  const fields = fieldsOf(actual).map((field, i) => `${duckdb.struct_type_child_name(actual, i)} ${nameOf(field)}`);
  return `STRUCT(${fields.join(', ')})`;
}

function describe(actual: LogicalType): Layout {
  const id = duckdb.get_type_id(actual);
  if (id === Type.DECIMAL) return { kind: 'fixed', width: decimalWidth(duckdb.decimal_width(actual)) };
  if (id === Type.LIST) return { kind: 'list', width: 4 };
  if (id === Type.STRUCT) return { kind: 'struct', fields: fieldsOf(actual).map(describe) };
  const width = WIDTHS.get(id);
  return width ? { kind: 'fixed', width } : { kind: 'string' };
}

/** Any exact type of the right scale holds a NUMBER, so a count needs no cast. */
function holds(actual: LogicalType, type: DataType): boolean {
  if (type.kind !== 'number') return nameOf(actual) === storageType(type);
  const id = duckdb.get_type_id(actual);
  return id === Type.DECIMAL ? duckdb.decimal_scale(actual) === type.scale : INTEGERS.has(id) && type.scale === 0;
}

/** Fails unless DuckDB's type is the one expected, since its bytes would otherwise be misread. */
export function layoutOf(actual: LogicalType, type: DataType): Layout {
  if (type.kind === 'null' || duckdb.get_type_id(actual) === Type.SQLNULL) return { kind: 'null' };
  if (type.kind === 'interval') throw intervalOutsideQuery();
  if (!holds(actual, type)) throw new Error(`A ${typeName(type)} was computed as ${nameOf(actual)}`);
  return describe(actual);
}

const named = (name: string): LogicalType => duckdb.create_logical_type(Type[name as keyof typeof Type]);

export function logicalType(type: DataType): LogicalType {
  if (type.kind === 'number') return duckdb.create_decimal_type(type.precision, type.scale);
  if (type.kind === 'vector') return duckdb.create_list_type(named(type.element === 'int' ? 'INTEGER' : 'FLOAT'));
  if (!isStructTimestamp(type)) return named(storageType(type));
  const fields = type.kind === 'timestamp_tz' ? ['us', 'ns', 'tz'] : ['us', 'ns'];
  return duckdb.create_struct_type(
    fields.map((field) => named(field === 'us' ? 'TIMESTAMP' : 'SMALLINT')),
    fields,
  );
}
