/** A selected stream: the query that reads it, and the rows that it gives. */

import type { ResultColumn } from '../connection/connection.js';
import type { Page } from '../dataframe/actions.js';
import { partOf } from '../dataframe/remote/wire-cells.js';
import type { Session } from '../dataframe/session.js';
import { quoteIdentifier, quoteString } from '../sql/identifiers.js';
import { baseTypeName, type DataType, isTimestamp, MAX_PRECISION } from '../types/data-type.js';
import { type CatalogEntry, deselectedMembers, metadataOf, type Schema, selectedSchema } from './catalog.js';
import { type Datum, jsonOf } from './datum.js';
import type { Relation } from './discover.js';
import { TapError } from './errors.js';
import type { Output } from './maps/output.js';
import { outputsOf } from './maps/stream-maps.js';
import { findName } from './names.js';
import { type Field, mappedRecords, plainRecords } from './records.js';
import type { Settings } from './settings.js';
import { readerFor, withoutMembers } from './values.js';
import { wireRecordWriter } from './wire-records.js';

/** Some of a stream's rows. The selected properties are the first columns. */
export type Chunk = Page;

function relationOf(entry: CatalogEntry, relations: readonly Relation[]): string {
  const { tap_stream_id: id, table_name: table } = entry;
  const schema = metadataOf(entry)['schema-name'];
  const found = relations.find(({ schemaName, tableName }) =>
    schema && table ? schemaName === schema && tableName === table : `${schemaName}-${tableName}` === id,
  );
  if (!found) throw new TapError(`The role sees no table for the stream ${id}. Run --discover again.`);
  return `${quoteIdentifier(found.schema)}.${quoteIdentifier(found.table)}`;
}

function replicationKeyOf(entry: CatalogEntry): string | undefined {
  const metadata = metadataOf(entry);
  const key = entry.replication_key || metadata['replication-key'];
  const method =
    entry.replication_method ||
    metadata['forced-replication-method'] ||
    metadata['replication-method'] ||
    (key ? 'INCREMENTAL' : 'FULL_TABLE');
  if (method === 'FULL_TABLE') return undefined;
  if (method === 'INCREMENTAL' && key) return key;
  throw new TapError(
    `The stream ${entry.tap_stream_id} must be FULL_TABLE, or INCREMENTAL with a replication key; it is ${method}.`,
  );
}

/** Text is cast, so that the bookmark loses no digit on its way. */
function bookmarkLiteral(bookmark: Datum, type: DataType): string {
  const text = quoteString(typeof bookmark === 'string' ? bookmark : jsonOf(bookmark));
  return `${text}::${type.kind === 'number' ? `NUMBER(${MAX_PRECISION}, ${type.scale})` : baseTypeName(type)}`;
}

export class Stream {
  readonly name: string;
  readonly replicationKey: string | undefined;
  readonly outputs: readonly Output[];
  readonly properties: readonly [string, Schema][];
  /** For each property, the members of its documents that are not selected. */
  readonly deselected: readonly (readonly string[][])[];
  private readonly table: string;
  private readonly startDate: Datum;
  private writeWire: ReturnType<typeof wireRecordWriter> | undefined;

  constructor(entry: CatalogEntry, relations: readonly Relation[], settings: Settings) {
    this.name = entry.tap_stream_id;
    this.table = relationOf(entry, relations);
    this.startDate = settings.start_date ?? null;
    this.replicationKey = replicationKeyOf(entry);
    const schema = selectedSchema(entry);
    this.properties = Object.entries(schema.properties ?? {});
    if (this.properties.length === 0) throw new TapError(`No property of the stream ${this.name} is selected.`);
    this.deselected = this.properties.map(([name]) => deselectedMembers(entry, name));
    const keyProperties = entry.key_properties?.length
      ? entry.key_properties
      : (metadataOf(entry)['table-key-properties'] ?? []);
    this.outputs = outputsOf({ stream: this.name, schema, keyProperties }, settings);
  }

  /** As in Meltano's SDK, a timestamp key starts at the later of its bookmark and the start date. */
  private whereFrom({ name, type }: ResultColumn, bookmark: Datum): string {
    const starts = isTimestamp(type) ? [bookmark, this.startDate] : [bookmark ?? this.startDate];
    const tests = starts
      .filter((start) => start !== null)
      .map((start) => `t.${quoteIdentifier(name)} >= ${bookmarkLiteral(start, type)}`);
    return tests.length > 0 ? `WHERE ${tests.join(' AND ')}` : '';
  }

  /** In the order of the replication key, so that each row's key is a safe bookmark once the row is out. */
  async *chunks(session: Session, bookmark: Datum, limit: number | undefined): AsyncGenerator<Chunk> {
    const stored = await session.sql(`SELECT * FROM ${this.table}`).schema();
    const columnOf = (property: string): ResultColumn => {
      const name = findName(
        property,
        stored.map((column) => column.name),
      );
      const column = stored.find((candidate) => candidate.name === name);
      if (!column)
        throw new TapError(`The table of the stream ${this.name} has no column ${property}. Run --discover again.`);
      return column;
    };
    const names = this.properties.map(([name]) => name);
    const key = this.replicationKey === undefined ? undefined : columnOf(this.replicationKey);
    if (this.replicationKey && !names.includes(this.replicationKey)) names.push(this.replicationKey);
    const clauses = [
      `SELECT ${names.map((name) => `t.${quoteIdentifier(columnOf(name).name)} AS ${quoteIdentifier(name)}`).join(', ')} FROM ${this.table} t`,
      key && this.whereFrom(key, bookmark),
      // Later runs never see a NULL key, so those rows must be out before any bookmark is.
      key && `ORDER BY t.${quoteIdentifier(key.name)} ASC NULLS FIRST`,
      limit && `LIMIT ${limit}`,
    ];
    yield* session.sql(clauses.filter(Boolean).join(' ')).pages();
  }

  /** The replication key of the chunk's last row. */
  bookmarkAfter({ columns, batch, parameters }: Chunk): Datum {
    const index = columns.findIndex(({ name }) => name === this.replicationKey);
    const column = columns[index];
    const value = column ? (partOf(batch, columns, batch.length - 1, 1).column(index)[0] ?? null) : null;
    const bookmark = column && value !== null ? readerFor(column.type, {}, parameters)(value) : null;
    return typeof bookmark === 'number' && !Number.isFinite(bookmark) ? null : bookmark;
  }

  /** The chunk's records as JSON, each between `before` and `after`. Bytes are overwritten by the next call. */
  render({ columns, batch, parameters }: Chunk, { transform }: Output, before: string, after: string): string | Buffer {
    const fields = this.properties.map(([name, schema], i): Field => {
      const { type } = columns[i] as ResultColumn;
      return {
        name,
        type,
        schema,
        read: withoutMembers(readerFor(type, schema, parameters), this.deselected[i] ?? []),
      };
    });
    if (transform) return mappedRecords(batch, fields, transform, before, after);
    if (!batch.wire) return plainRecords(batch, fields, before, after);
    this.writeWire ??= wireRecordWriter(fields);
    return this.writeWire(batch.wire, before, after);
  }
}
