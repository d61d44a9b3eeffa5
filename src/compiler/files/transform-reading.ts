/** Finds the fields that a COPY's transform only stores or casts, which a reader may then give in their final types. */

import type { TableColumn } from '../../catalog/objects.js';
import type { Format } from '../../files/format.js';
import type { Reading } from '../../files/scan.js';
import type { Expr } from '../../sql/ast/expression.js';
import type { Alias, Select } from '../../sql/ast/query.js';
import { nodesOf } from '../../sql/walk.js';
import { type DataType, isContainer } from '../../types/data-type.js';
import type { Environment } from '../environment.js';
import { resolveType } from '../values/type-names.js';
import { readingFor } from './staged-files.js';

export interface Transform {
  readonly select: Select;
  readonly alias: Alias | undefined;
}

/** An item such as `$2`, `$1:name` or `$1:name::type`, and the type that it is converted to first. */
interface DirectRead {
  readonly position: number;
  readonly member: string | undefined;
  readonly type: DataType;
  readonly isCast: boolean;
}

export function directRead(item: Expr, column: TableColumn, env: Environment): DirectRead | undefined {
  const isCast = item.kind === 'cast' && !item.lenient && !item.fields;
  const value = isCast ? item.operand : item;
  const key = value.kind === 'path' && value.key.kind === 'literal' ? value.key.literal : undefined;
  const member = key?.type === 'string' ? key.value : undefined;
  const field = value.kind === 'path' && member !== undefined ? value.operand : value;
  if (field.kind !== 'position') return undefined;
  return { position: field.position, member, isCast, type: isCast ? resolveType(item.type, env) : column.type };
}

export function transformReading(
  { select, alias }: Transform,
  columns: readonly TableColumn[],
  format: Format,
  env: Environment,
): Reading {
  const reading = readingFor(select, env);
  const hidesUses = alias?.columns.length || select.items.some(({ kind }) => kind === 'star');
  if (reading.effort === 'exact' || hidesUses) return reading;
  const reads = select.items.flatMap((item, i) =>
    item.kind !== 'star' && columns[i] ? (directRead(item.expr, columns[i], env) ?? []) : [],
  );
  const uses = [...nodesOf(select)].flatMap((node) => (node.kind === 'position' ? node.position : []));
  if (format.TYPE === 'CSV') {
    const typed = reading.columns.map((column, i) => {
      const read = reads.find(({ position, member }) => position === i + 1 && member === undefined);
      const isOnlyUse = read && uses.indexOf(read.position) === uses.lastIndexOf(read.position);
      return isOnlyUse ? { ...column, type: read.type } : column;
    });
    return { ...reading, columns: typed, effort: 'hopeful' };
  }
  // A member that is read by itself loses the difference between null and none, which only a container keeps.
  const members = reads.flatMap(({ position, member, type }) =>
    position === 1 && member !== undefined && !isContainer(type) ? { name: member, type } : [],
  );
  return members.length > 0 && members.length === uses.length ? { ...reading, members } : reading;
}
