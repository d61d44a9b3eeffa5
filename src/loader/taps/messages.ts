/** Turns a Singer tap's messages into pages for the streams' tables, and keeps its state with theirs. */

import { fileURLToPath } from 'node:url';
import { LoadError } from '../errors.js';
import { readJson } from '../files/json.js';
import { readText } from '../files/text.js';
import type { TableHints } from '../hints.js';
import { type Fields, isObject } from '../records/json.js';
import { Page } from '../resource.js';
import { hintsOf } from '../shape.js';
import { fieldsOf, type JsonSchema } from './json-schema.js';

interface Message {
  readonly type?: string;
  readonly stream?: string;
  readonly schema?: JsonSchema;
  readonly key_properties?: string[] | null;
  readonly record?: unknown;
  readonly value?: unknown;
  readonly version?: number;
  readonly encoding?: { readonly format?: string };
  readonly manifest?: string[];
}

/** A stream with key properties is merged on them. */
function streamHints({ schema = {}, key_properties: key }: Message, { disposition }: TableHints): TableHints {
  const isMerged = key?.length && (disposition ?? 'merge') === 'merge';
  return { ...hintsOf(fieldsOf(schema)), ...(isMerged && { disposition: 'merge', primaryKey: key }) };
}

async function* readBatch({ encoding, manifest = [] }: Message, place: string): AsyncGenerator<Page> {
  const format = encoding?.format;
  if (format !== 'jsonl' && format !== 'parquet')
    throw new LoadError(`${place}: a BATCH must be jsonl or parquet, not ${format}`);
  for (const url of manifest) {
    // Taps also write `file://relative/path`, which is no URL.
    const path = url.startsWith('file:///') ? fileURLToPath(url) : url.replace(/^file:\/\//, '');
    yield* format === 'jsonl'
      ? readJson(path, readText(path))
      : (await import('../files/parquet.js')).readParquet(path);
  }
}

export async function* readMessages(
  name: string,
  text: AsyncIterable<string>,
  state: Fields,
  given: TableHints,
): AsyncGenerator<Page> {
  const streams = new Map<string, TableHints>();
  const versions = new Map(Object.entries(state.versions ?? {}));
  for await (const page of readJson(name, text)) {
    const messages = page.records.map((message): Message => (isObject(message) ? message : {}));
    const place = (index: number): string => page.options.place?.(index) ?? name;
    for (let at = 0; at < messages.length; at++) {
      const message = messages[at] as Message;
      const { type, stream: table = '' } = message;
      if (type === 'SCHEMA') streams.set(table, streamHints(message, given));
      const hints = streams.get(table);
      if (type === 'STATE') state.tap = message.value;
      else if (type === 'ACTIVATE_VERSION') {
        // A new version of a table holds all of its rows.
        if (hints && versions.get(table) !== message.version) {
          yield new Page([], { table, hints, clears: true });
          state.versions = Object.fromEntries(versions.set(table, message.version));
        }
      } else if (type !== 'SCHEMA' && type !== 'RECORD' && type !== 'BATCH') {
        throw new LoadError(`${place(at)}: it is no Singer message`);
      } else if (!hints) throw new LoadError(`${place(at)}: the stream '${table}' has had no SCHEMA`);
      else if (type === 'BATCH') {
        for await (const { records, options } of readBatch(message, place(at)))
          yield new Page(records, { ...options, table, hints });
      } else if (type === 'RECORD') {
        const first = at;
        while (messages[at + 1]?.type === type && messages[at + 1]?.stream === table) at++;
        const records = messages.slice(first, at + 1).map(({ record }) => record);
        yield new Page(records, { table, hints, place: (index) => place(first + index) });
      }
    }
  }
}
