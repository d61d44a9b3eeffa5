/** The tap's bookmarks. Numbers in them keep every digit. */

import { DEFAULT_PARAMETERS } from '../types/parameters.js';
import { parseJson } from '../types/variant/parse.js';
import { type Datum, jsonOf, type Members } from './datum.js';
import { readJsonFile } from './settings.js';
import { documentOf } from './values.js';

function memberOf(holder: Members, key: string): Members {
  const member = holder.get(key);
  return member instanceof Map ? member : (holder.set(key, new Map()).get(key) as Members);
}

export class State {
  private constructor(private readonly bookmarks: Members) {}

  static async read(path: string | undefined): Promise<State> {
    const parse = (text: string): Datum => documentOf(parseJson(text), DEFAULT_PARAMETERS);
    const given: unknown = path && (await readJsonFile(path, parse));
    return new State(given instanceof Map ? memberOf(given, 'bookmarks') : new Map());
  }

  /** Null if the stream has none for this key. The stream is listed in the state from now on. */
  bookmark(stream: string, key: string | undefined): Datum {
    const saved = memberOf(this.bookmarks, stream);
    return key !== undefined && saved.get('replication_key') === key
      ? (saved.get('replication_key_value') ?? null)
      : null;
  }

  advance(stream: string, key: string | undefined, value: Datum): void {
    if (key !== undefined && value !== null)
      memberOf(this.bookmarks, stream).set('replication_key', key).set('replication_key_value', value);
  }

  get message(): string {
    return `{"type":"STATE","value":{"bookmarks":${jsonOf(this.bookmarks)}}}\n`;
  }
}
