/** Writes a result as the SQL API's ResultSet, in partitions. */

import type { Result } from '../../connection/connection.js';
import type { Batch } from '../../connection/rows.js';
import { noPartition } from '../../errors/protocol.js';
import { at, fail } from '../../errors/sql-error.js';
import { type DataType, isTimestamp } from '../../types/data-type.js';
import { formatValue } from '../../types/format.js';
import type { SessionParameters } from '../../types/parameters.js';
import type { Value } from '../../types/value.js';
import { jsonReply, type Reply } from '../http.js';
import { changeStats } from '../replies.js';
import { type Chunk, divide } from '../results/chunks.js';
import { wireTexts } from '../results/json.js';
import { rowType } from '../results/row-type.js';
import type { ScriptResult } from '../script.js';

/** How the request asked for values to be shown. */
export interface Style {
  /** Output formats count only if the request itself set them. */
  readonly requested: Partial<SessionParameters>;
  readonly nullAs: 'null' | null;
}

export const PLAIN: Style = { requested: {}, nullAs: null };

export const statusUrl = (handle: string): string => `/api/v2/statements/${handle}`;

const isFormatted = (type: DataType, { requested }: Style): boolean =>
  `${type.kind.toUpperCase()}_OUTPUT_FORMAT` in requested ||
  (isTimestamp(type) && 'TIMESTAMP_OUTPUT_FORMAT' in requested);

function texts(values: readonly Value[], type: DataType, parameters: SessionParameters, style: Style) {
  if (type.kind === 'boolean') return values.map((value) => (value === null ? null : String(value)));
  if (isFormatted(type, style))
    return values.map((value) => (value === null ? null : formatValue(value, type, parameters)));
  return wireTexts(values, type.kind === 'time' || isTimestamp(type) ? { ...type, scale: 9 } : type, parameters);
}

function rowsOf({ columns, parameters }: Result, batch: Batch, style: Style): (string | null)[][] {
  const cells = columns.map(({ type }, i) => texts(batch.column(i), type, parameters, style));
  return Array.from({ length: batch.length }, (_, row) => cells.map((column) => column[row] ?? style.nullAs));
}

function links(handle: string, index: number, last: number): string {
  const targets = Object.entries({ first: 0, prev: index - 1, next: index + 1, last });
  return targets
    .filter(([, partition]) => partition >= 0 && partition <= last)
    .map(([relation, partition]) => `<${statusUrl(handle)}?partition=${partition}>; rel="${relation}"`)
    .join(',');
}

function metadata(result: Result | ScriptResult, partitions: readonly Chunk[], createdOn: number | undefined): object {
  const { queryId, columns, rows } = result;
  return {
    resultSetMetaData: {
      numRows: rows.count,
      format: 'jsonv2',
      rowType: rowType(columns),
      partitionInfo: partitions.map(({ rowCount, bytes }) => ({ rowCount, uncompressedSize: bytes })),
    },
    code: '090001',
    sqlState: '00000',
    message: 'Statement executed successfully.',
    statementHandle: queryId,
    statementHandles: 'children' in result ? result.children.map((child) => child.queryId) : undefined,
    statementStatusUrl: statusUrl(queryId),
    createdOn,
    stats: changeStats(result, 'numDuplicateRowsUpdated'),
  };
}

/** Only the first partition carries the metadata. The others are always compressed, and some clients count on that. */
export function resultSet(result: Result, index: number, style: Style, createdOn: number | undefined): Reply {
  const chunks = divide(result, 'json');
  const partitions = chunks.length > 1 && at(chunks, 0).rowCount === 0 ? chunks.slice(1) : chunks;
  const { batches } = partitions[index] ?? fail(noPartition(partitions.length));
  const data = batches.flatMap((batch) => rowsOf(result, batch, style));
  return {
    ...jsonReply({ ...(index === 0 && metadata(result, partitions, createdOn)), data }),
    headers: { Link: links(result.queryId, index, partitions.length - 1) },
    isGzipped: index > 0,
  };
}
