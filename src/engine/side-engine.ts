/**
 * Computes a value from constants and waits for it, for code inside a callback, which can neither await nor use the
 * engine that called it. A second, empty DuckDB does the work, in a thread that starts on first use.
 */

import { createRequire } from 'node:module';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { resourceExhausted } from '../errors/engine.js';
import { fail, unsupported } from '../errors/sql-error.js';
import { type DataType, typeName } from '../types/data-type.js';
import { storageType } from '../types/storage.js';
import type { Value } from '../types/value.js';
import type { duckdb as bindings } from './duckdb.js';
import { translateFailure } from './failure.js';
import { type Sql, sql } from './sql.js';

const TIMEOUT_MS = 10_000;

interface Channel {
  readonly port: MessagePort;
  /** Counts the replies. */
  readonly replies: Int32Array;
}

type Reply = { readonly text: string } | { readonly failure: string };

/** The thread's whole program. It travels as text, so it may use nothing from this module. */
async function serve(duckdb: typeof bindings, { port, replies }: Channel): Promise<void> {
  const config = duckdb.create_config();
  duckdb.set_config(config, 'threads', '1');
  duckdb.set_config(config, 'enable_external_access', 'false');
  duckdb.set_config(config, 'autoload_known_extensions', 'false');
  const connection = await duckdb.connect(await duckdb.open(':memory:', config));
  await duckdb.query(connection, "SET TimeZone = 'UTC'");
  const firstText = async (query: string): Promise<Reply> => {
    const chunk = await duckdb.fetch_chunk(await duckdb.query(connection, query));
    if (!chunk) return { failure: '' };
    // A string's header holds its length, then up to twelve bytes or else a prefix and a pointer.
    const header = Buffer.from(duckdb.vector_get_data(duckdb.data_chunk_get_vector(chunk, 0), 16));
    const length = header.readUInt32LE();
    const bytes =
      length <= 12
        ? header.subarray(4, 4 + length)
        : duckdb.get_data_from_pointer(header.buffer, header.byteOffset + 8, length);
    return { text: Buffer.from(bytes).toString() };
  };
  port.on('message', async (query: string) => {
    port.postMessage(await firstText(query).catch((error: Error) => ({ failure: error.message })));
    Atomics.add(replies, 0, 1);
    Atomics.notify(replies, 0);
  });
}

function start(): Channel {
  const { port1, port2 } = new MessageChannel();
  const replies = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { library: createRequire(import.meta.url).resolve('@duckdb/node-bindings'), port: port2, replies };
  const program = `const { workerData } = require('node:worker_threads'); (${serve})(require(workerData.library), workerData)`;
  new Worker(program, { eval: true, execArgv: [], workerData, transferList: [port2] }).unref();
  return { port: port1, replies };
}

let channel: Channel | undefined;

function ask(query: Sql): string {
  channel ??= start();
  const { port, replies } = channel;
  const answered = Atomics.load(replies, 0);
  port.postMessage(query);
  if (Atomics.wait(replies, 0, answered, TIMEOUT_MS) === 'timed-out') {
    // A late reply must not be taken for that of the next query.
    port.close();
    channel = undefined;
    throw resourceExhausted('an expression took too long');
  }
  const reply: Reply = receiveMessageOnPort(port)?.message;
  return 'text' in reply ? reply.text : fail(translateFailure(new Error(reply.failure)));
}

function decode(text: string, type: DataType): Value {
  if (type.kind === 'number') return BigInt(text.replace('.', ''));
  if (type.kind === 'float') return Number(text.replace('inf', 'Infinity'));
  if (type.kind === 'boolean') return text === 'true';
  return storageType(type) === 'VARCHAR'
    ? text
    : fail(unsupported(`computing this ${typeName(type)} inside a function`));
}

/** The expression may use no table, callback or relation. */
export function computeNow(expression: Sql, type: DataType): Value {
  const text = ask(sql`SELECT coalesce('=' || CAST(${expression} AS VARCHAR), '')`);
  return text === '' ? null : decode(text.slice(1), type);
}
