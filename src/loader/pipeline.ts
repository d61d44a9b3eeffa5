/**
 * Runs a load. DDL commits by itself, so the order is: read and stage every row, add the missing tables and columns,
 * and then change the data and the state in one transaction.
 */

import type { Session } from '../dataframe/session.js';
import { Dataset } from './destination/dataset.js';
import { FamilyWriter } from './destination/family-writer.js';
import { Ledger } from './destination/ledger.js';
import { checkOptions, LoadError } from './errors.js';
import { extract, type PipelineState } from './extract.js';
import { Load, type Observer } from './load.js';
import { documentDigest } from './records/digest.js';
import { nameOf } from './records/naming.js';
import { type Resource, type Source, source } from './resource.js';
import { type LoadSummary, summarize } from './summary.js';

export interface PipelineOptions {
  /** Its state is kept under this name. */
  readonly name: string;
  /** The schema to load into, made if it is missing. By default, the session's current one. */
  readonly dataset?: string | undefined;
}

export interface RunOptions extends Observer {
  /** Forgets the cursors and state of these resources, so that they are read from the start. */
  readonly reset?: boolean | undefined;
}

export interface Pipeline {
  run(data: Source | Resource | readonly Resource[], options?: RunOptions): Promise<LoadSummary>;
  /** The cursors and state as the last load left them. */
  state(): Promise<PipelineState>;
}

/** One load's DDL would commit another's transaction half way. */
const busy = new WeakSet<Session>();

async function commit(load: Load, dataset: Dataset, ledger: Ledger, schemaName: string): Promise<void> {
  const families = [...load.families.values()];
  const changesData = families.some(({ root, clears }) => clears || root.rowCount > 0);
  if (!changesData && !ledger.hasChanged) return;
  const writers = families.map((family) => new FamilyWriter(family, dataset, load.stages, load.ids));
  await ledger.createTables(load.stored);
  for (const writer of writers) await writer.prepare(load.stored);
  await dataset.session.transaction(async () => {
    await ledger.claim();
    // Another load may have added tables or columns since this one began.
    const stored = await dataset.readTables();
    for (const writer of writers) await writer.write(stored);
    const names = families.flatMap(({ tables }) => tables.map(({ name }) => name));
    const layout = Object.fromEntries(names.map((name) => [name, Object.fromEntries(stored.get(name) ?? [])]));
    await ledger.record(load.ids.loadId, schemaName, documentDigest(layout));
  });
}

async function run(
  session: Session,
  pipeline: PipelineOptions,
  data: Source,
  options: RunOptions,
): Promise<LoadSummary> {
  const started = Date.now();
  if (await session.inTransaction()) {
    throw new LoadError(
      'A load cannot run inside a transaction, which its DDL would commit. End the transaction first.',
    );
  }
  const dataset = await Dataset.open(session, pipeline.dataset);
  const stored = await dataset.readTables();
  if (stored.size === 0) await dataset.create();
  const ledger = await Ledger.read(dataset, pipeline.name, stored);
  const load = new Load(dataset, stored, options);
  try {
    await extract(data, ledger.state, load, session, options.reset ?? false);
    await load.sent();
    load.report('committing');
    await commit(load, dataset, ledger, nameOf(data.name));
  } finally {
    // The stages are temporary, so a failure to drop them must hide neither a commit nor an earlier error.
    await load.sent().catch(() => undefined);
    await load.stages.drop().catch(() => undefined);
  }
  return summarize(load, dataset.schema, Date.now() - started);
}

export function pipeline(session: Session, options: PipelineOptions): Pipeline {
  checkOptions('a pipeline', options, ['name', 'dataset']);
  if (!options.name) throw new LoadError('A pipeline needs a name.');
  return {
    async run(data, runOptions = {}) {
      checkOptions('a run', runOptions, ['reset', 'onProgress', 'signal']);
      if (busy.has(session)) throw new LoadError('This session is already running a load. Give each load its own.');
      busy.add(session);
      try {
        return await run(
          session,
          options,
          'resources' in data ? data : source(options.name, [data].flat()),
          runOptions,
        );
      } finally {
        busy.delete(session);
      }
    },
    async state() {
      const dataset = await Dataset.open(session, options.dataset);
      return (await Ledger.read(dataset, options.name, await dataset.readTables())).state;
    },
  };
}
