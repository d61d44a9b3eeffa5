/** Opens the warehouse that the tap's settings name, and keeps the standard output for its messages. */

import { existsSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { connect } from '../dataframe/remote/connect.js';
import { Session } from '../dataframe/session.js';
import type { CatalogEntry } from '../singer/catalog.js';
import { discover } from '../singer/discover.js';
import { TapError } from '../singer/errors.js';
import { about, loginOf, readJsonFile, readSettings, type Settings } from '../singer/settings.js';
import { State } from '../singer/state.js';
import { sync } from '../singer/sync.js';
import { openInstance } from './warehouse.js';

export interface TapOptions {
  readonly config?: string[];
  readonly data?: string;
  readonly discover?: boolean;
  readonly catalog?: string;
  readonly properties?: string;
  readonly state?: string;
  readonly test?: 'all' | 'schema';
  readonly about?: boolean;
  readonly format?: string;
}

const write = (text: string | Buffer): Promise<void> =>
  new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => (error ? reject(error) : resolve()));
  });

async function withSession(settings: Settings, work: (session: Session) => Promise<void>): Promise<void> {
  const { data, database, schema, role } = settings;
  if (data === undefined) {
    const session = await connect(loginOf(settings));
    return work(session).finally(() => session.close());
  }
  if (!existsSync(data)) throw new TapError(`There is no warehouse in ${data}.`);
  const instance = await openInstance({ data });
  try {
    await work(new Session(instance.connect({ database, schema, role })));
  } finally {
    await instance.close();
  }
}

async function readCatalog(path: string): Promise<CatalogEntry[]> {
  const { streams } = await readJsonFile(path);
  if (Array.isArray(streams) && streams.every((entry) => entry?.tap_stream_id && entry.schema)) return streams;
  throw new TapError(`${path} is no catalog: it needs streams, each with a tap_stream_id and a schema.`);
}

export async function tap(options: TapOptions, version: string): Promise<void> {
  if (options.about) return write(`${about(version, options.format)}\n`);
  // Parts of a result come and go, and V8 would let both its heaps grow to several times what they hold.
  setFlagsFromString('--heap-growing-percent=50 --semi-space-growth-factor=1');
  // The driver's browser login prints its instructions.
  console.log = console.error;
  const settings = { ...(await readSettings(options.config ?? [])), ...(options.data && { data: options.data }) };
  const catalogPath = options.catalog ?? options.properties;
  const catalog = catalogPath === undefined ? undefined : await readCatalog(catalogPath);
  const state = await State.read(options.state);
  await withSession(settings, async (session) => {
    if (options.discover) await write(`${JSON.stringify({ streams: await discover(session, settings) }, null, 2)}\n`);
    else await sync(session, { settings, catalog, state, test: options.test, write, log: console.error });
  });
}
