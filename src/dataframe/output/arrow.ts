/** Turns a result into an Arrow table. */

import * as arrow from '@uwdata/flechette';
import type { Result } from '../../connection/connection.js';
import { type DataType, isTimestamp } from '../../types/data-type.js';
import { formatValue } from '../../types/format.js';
import type { SessionParameters } from '../../types/parameters.js';
import type { Timestamp, Value } from '../../types/value.js';
import { DataFrameError } from '../errors.js';
import { toNative } from '../values/native.js';
import { uniqueNames } from './results.js';

/** Integers and decimals are read as bigints, the decimals unscaled. */
const EXACT = { useBigInt: true, useDecimalInt: true };

const fitsInt64 = (value: bigint | null): boolean => value === null || BigInt.asIntN(64, value) === value;

/** Flechette builds timestamps from milliseconds alone, so they are built as integers and then relabelled. */
function timestamps(values: readonly Value[], type: DataType): arrow.Column<unknown> {
  const nanos = values.map((value) => (value as Timestamp | null)?.nanos ?? null);
  const isFine = nanos.some((value) => value !== null && value % 1000n !== 0n);
  const counts = isFine ? nanos : nanos.map((value) => value && value / 1000n);
  if (!counts.every(fitsInt64))
    throw new DataFrameError('Arrow cannot hold nanoseconds outside the years 1678 to 2261.');
  const unit = isFine ? arrow.TimeUnit.NANOSECOND : arrow.TimeUnit.MICROSECOND;
  const labelled = arrow.timestamp(unit, type.kind === 'timestamp_ntz' ? null : 'UTC');
  const Batch = arrow.batchType(labelled, {});
  const { data } = arrow.columnFromArray(counts, arrow.int64(), EXACT);
  return new arrow.Column(
    data.map((batch) => new Batch({ ...batch, type: labelled })),
    labelled,
  );
}

function arrowColumn(values: Value[], type: DataType, parameters: SessionParameters): arrow.Column<unknown> {
  const build = (as: arrow.DataType, convert: (value: Value) => unknown = (value) => value) =>
    arrow.columnFromArray(
      values.map((value) => (value === null ? null : convert(value))),
      as,
      EXACT,
    );
  if (isTimestamp(type)) return timestamps(values, type);
  switch (type.kind) {
    case 'number':
      return build(
        type.scale === 0 && (values as bigint[]).every(fitsInt64) ? arrow.int64() : arrow.decimal(38, type.scale),
      );
    case 'float':
      return build(arrow.float64());
    case 'boolean':
      return build(arrow.bool());
    case 'binary':
      return build(arrow.binary());
    case 'date':
      return build(arrow.dateDay(), (value) => toNative(value, type));
    case 'time':
      return build(arrow.timeNanosecond());
    default: {
      const formats = { ...parameters, JSON_INDENT: 0 };
      return build(arrow.utf8(), (value) => formatValue(value, type, formats));
    }
  }
}

export function arrowTable({
  columns,
  rows,
  parameters,
}: Pick<Result, 'columns' | 'rows' | 'parameters'>): arrow.Table {
  const names = uniqueNames(columns.map(({ name }) => name));
  const built = columns.map(({ type }, i): [string, arrow.Column<unknown>] => [
    names[i] ?? '',
    arrowColumn(rows.batches.flatMap((batch) => batch.column(i)) as Value[], type, parameters),
  ]);
  return arrow.tableFromColumns(built);
}
