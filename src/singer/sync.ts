/** Writes the messages of a run. A bookmark is written only after the rows that it covers. */

import type { Session } from '../dataframe/session.js';
import { BatchFile, type BatchPlan, batchPlanOf, cutAt } from './batches.js';
import { type CatalogEntry, isSelected } from './catalog.js';
import { discover, listRelations } from './discover.js';
import { TapError } from './errors.js';
import type { Settings } from './settings.js';
import type { State } from './state.js';
import { type Chunk, Stream } from './stream.js';

export interface SyncOptions {
  readonly settings: Settings;
  /** Without one, every stream that discovery finds is read in full. */
  readonly catalog: readonly CatalogEntry[] | undefined;
  readonly state: State;
  /** A trial: the schemas alone, or with one record of each stream. */
  readonly test: 'schema' | 'all' | undefined;
  /** Resolves once the reader has taken the text. */
  write(text: string | Buffer): Promise<void>;
  log(line: string): void;
}

const RECORDS_PER_STATE = 10_000;

const line = (message: object): string => `${JSON.stringify(message)}\n`;

async function writeRecords(
  stream: Stream,
  chunks: AsyncIterable<Chunk>,
  version: number | undefined,
  { state, write }: SyncOptions,
): Promise<number> {
  let count = 0;
  for await (const { chunk, fills } of cutAt(RECORDS_PER_STATE, chunks)) {
    const extracted = new Date().toISOString().replace('Z', '000+00:00');
    const after = `${version === undefined ? '' : `,"version":${version}`},"time_extracted":"${extracted}"}\n`;
    for (const output of stream.outputs) {
      await write(
        stream.render(chunk, output, `{"type":"RECORD","stream":${JSON.stringify(output.stream)},"record":`, after),
      );
    }
    count += chunk.batch.length;
    state.advance(stream.name, stream.replicationKey, stream.bookmarkAfter(chunk));
    if (fills && stream.replicationKey) await write(state.message);
  }
  return count;
}

async function writeBatches(
  stream: Stream,
  chunks: AsyncIterable<Chunk>,
  plan: BatchPlan,
  { state, write }: SyncOptions,
): Promise<number> {
  let count = 0;
  let files: BatchFile[] = [];
  const announce = async (): Promise<void> => {
    for (const file of files)
      await write(
        line({ type: 'BATCH', stream: file.output.stream, encoding: plan.encoding, manifest: [await file.close()] }),
      );
    files = [];
  };
  for await (const { chunk, fills } of cutAt(plan.size, chunks)) {
    if (files.length === 0) files = stream.outputs.map((output) => new BatchFile(plan, stream, output));
    for (const file of files) await file.add(chunk);
    count += chunk.batch.length;
    state.advance(stream.name, stream.replicationKey, stream.bookmarkAfter(chunk));
    if (!fills) continue;
    await announce();
    await write(state.message);
  }
  await announce();
  return count;
}

export async function sync(session: Session, options: SyncOptions): Promise<void> {
  const { settings, catalog, state, test, write, log } = options;
  const plan = test ? undefined : batchPlanOf(settings.batch_config);
  // A catalog of tap-snowflake's may list a stream twice.
  const entries = new Map(
    (catalog?.filter(isSelected) ?? (await discover(session, settings))).map((entry) => [entry.tap_stream_id, entry]),
  );
  const relations = await listRelations(session);
  const streams = [...entries.values()]
    .map((entry) => new Stream(entry, relations, settings))
    .filter(({ outputs }) => outputs.length > 0);
  const changed = streams.find(
    ({ outputs, deselected }) =>
      plan?.encoding.format === 'arrow' && (outputs.some(({ transform }) => transform) || deselected.flat().length > 0),
  );
  if (changed)
    throw new TapError(
      `Arrow batches cannot be mapped, flattened or stripped of members, as ${changed.name} would be. Use jsonl.`,
    );
  if (streams.length === 0)
    log('No stream is selected. In the catalog, set "selected": true under the empty breadcrumb.');
  const startedAt = Math.floor(Date.now() / 1000);

  for (const stream of streams) {
    const { name, outputs, replicationKey } = stream;
    const bookmarked = replicationKey ? { bookmark_properties: [replicationKey] } : {};
    for (const { stream: alias, schema, keyProperties } of outputs) {
      await write(
        line({ type: 'SCHEMA', stream: alias, schema, key_properties: keyProperties ?? undefined, ...bookmarked }),
      );
    }
    if (test === 'schema') continue;
    // After a trial's ACTIVATE_VERSION, a target would drop all but the one record.
    const version = settings.emit_activate_version_messages && !replicationKey && !test ? startedAt : undefined;
    if (version)
      for (const output of outputs) await write(line({ type: 'ACTIVATE_VERSION', stream: output.stream, version }));
    const chunks = stream.chunks(session, state.bookmark(name, replicationKey), test && 1);
    const count = await (plan
      ? writeBatches(stream, chunks, plan, options)
      : writeRecords(stream, chunks, version, options));
    await write(state.message);
    log(`${name}: ${count} rows read`);
  }
}
