/** A `fetch` that blocks, for a routine that has an external access integration. Snowflake has none. */

import type { Outside } from '../bridge.js';

interface Options {
  readonly method?: string;
  readonly headers?: Readonly<Record<string, unknown>>;
  readonly body?: unknown;
}

/** The response's methods return their values, not promises, so code that awaits them works as well. */
export const fetchThrough =
  (outside: Outside) =>
  (resource: unknown, { method = 'GET', headers = {}, body }: Options = {}): object => {
    const sent = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)]));
    const fetched = outside.fetch(String(resource), String(method), sent, body);
    if ('message' in fetched) throw new TypeError(fetched.message);
    const { url, status, statusText } = fetched;
    const received = new Map(Object.entries(fetched.headers));
    return {
      url,
      status,
      statusText,
      ok: status >= 200 && status < 300,
      headers: {
        get: (name: string) => received.get(name.toLowerCase()) ?? null,
        has: (name: string) => received.has(name.toLowerCase()),
        entries: () => received.entries(),
        [Symbol.iterator]: () => received.entries(),
      },
      text: () => fetched.text(),
      json: () => JSON.parse(fetched.text()),
      bytes: () => new Uint8Array(fetched.bytes),
      arrayBuffer: () => new Uint8Array(fetched.bytes).buffer,
    };
  };
