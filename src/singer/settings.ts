/** The tap's settings: tap-snowflake's, and those that reach a server or a folder of Quinzee's. */

import { readFile } from 'node:fs/promises';
import { parseEnv } from 'node:util';
import type { ConnectOptions } from '../dataframe/remote/options.js';
import { TapError } from './errors.js';

export interface BatchSettings {
  readonly encoding?: { readonly format?: string; readonly compression?: string | null } | null;
  readonly storage?: { readonly root?: string | null; readonly prefix?: string | null } | null;
  readonly batch_size?: number | null;
}

interface Kinds {
  string: string;
  secret: string;
  integer: number;
  boolean: boolean;
  array: string[];
  object: Readonly<Record<string, unknown>>;
}

const SETTINGS = {
  account: ['string', 'The account identifier. Required unless `data` is set.'],
  user: ['string', 'The login name. Required unless `data` is set.'],
  password: ['secret', 'Give one of `password`, `private_key` and `private_key_path`.'],
  private_key: ['secret', 'A PEM private key, as it is or in base64.'],
  private_key_path: ['string', 'A file that holds a PEM private key.'],
  private_key_passphrase: ['secret', 'Decrypts the private key.'],
  use_browser_authentication: ['boolean', 'Log in through single sign-on in a browser.'],
  database: ['string', 'The database to read.'],
  schema: ['string', "The session's first schema. It does not limit discovery."],
  warehouse: ['string', 'The warehouse that runs the queries.'],
  role: ['string', 'The role to read as.'],
  tables: ['array', 'Limits discovery to these, each written `schema.table`.'],
  host: ['string', "A server other than the account's own, such as `quinzee serve`."],
  port: ['integer', "The server's port."],
  protocol: ['string', '`https` or `http`.'],
  data: ['string', 'The folder of a local warehouse, to read without a server.'],
  start_date: ['string', 'Where an incremental stream starts, unless its bookmark is later.'],
  batch_config: ['object', 'Write `jsonl` or `arrow` files and BATCH messages in place of RECORD messages.'],
  use_singer_decimal: ['boolean', 'Write numbers as strings of the format `singer.decimal`.'],
  emit_activate_version_messages: ['boolean', 'Start each FULL_TABLE stream with ACTIVATE_VERSION.'],
  stream_maps: ['object', 'Renames, filters and changes streams and their properties.'],
  stream_map_config: ['object', 'Values that the expressions of stream maps read as `config`.'],
  flattening_enabled: ['boolean', 'Turn the members of objects into properties.'],
  flattening_max_depth: ['integer', 'How many levels to flatten.'],
  flattening_max_key_length: ['integer', 'Longer names are abbreviated. 255 by default.'],
  flattening_separator: ['string', 'Joins the parts of a flattened name. `__` by default.'],
} as const satisfies Record<string, readonly [keyof Kinds, string]>;

export type Settings = { readonly [Name in keyof typeof SETTINGS]?: Kinds[(typeof SETTINGS)[Name][0]] };

const ENTRIES = Object.entries(SETTINGS).map(([name, [kind, description]]) => ({
  name,
  description,
  type: kind === 'secret' ? 'string' : kind,
  isSecret: kind === 'secret',
  variable: `TAP_SNOWFLAKE_${name.toUpperCase()}`,
}));

const CAPABILITIES = 'catalog state discover activate-version about stream-maps schema-flattening batch'.split(' ');

export function about(version: string, format: string | undefined): string {
  const description = 'A Singer tap for Snowflake and Quinzee';
  if (format !== 'json') {
    const rows = ENTRIES.map((setting) => `| ${setting.name} | ${setting.type} | ${setting.description} |`);
    const head = [`# quinzee-tap ${version}`, description, `Capabilities: ${CAPABILITIES.join(', ')}`];
    return [...head, ['| Setting | Type | Description |', '|---|---|---|', ...rows].join('\n')].join('\n\n');
  }
  const properties = ENTRIES.map(({ name, type, description, isSecret }) => [
    name,
    {
      type: [type, 'null'],
      description,
      ...(type === 'array' && { items: { type: ['string'] } }),
      ...(isSecret && { secret: true, writeOnly: true }),
    },
  ]);
  const settings = { type: 'object', properties: Object.fromEntries(properties) };
  return JSON.stringify({ name: 'quinzee-tap', description, version, capabilities: CAPABILITIES, settings }, null, 2);
}

const typeOf = (value: unknown): string =>
  Array.isArray(value) ? 'array' : Number.isInteger(value) ? 'integer' : typeof value;

/** The parser's message is left out, since it quotes text that may hold a password. */
export async function readJsonFile(
  path: string,
  parse: (text: string) => unknown = JSON.parse,
): Promise<Record<string, unknown>> {
  const bytes = await readFile(path).catch((error: Error) => Promise.reject(new TapError(error.message)));
  const value = parsed(new TextDecoder().decode(bytes).trim() || '{}', parse);
  if (typeOf(value) !== 'object' || value === null) throw new TapError(`${path} does not hold a JSON object.`);
  return value as Record<string, unknown>;
}

function parsed(text: string, parse: (text: string) => unknown = JSON.parse): unknown {
  try {
    return parse(text);
  } catch {
    return text;
  }
}

function fromText(text: string, type: string): unknown {
  if (type === 'string') return text;
  if (type === 'boolean') return /^(?:true|1|yes|on)$/i.test(text);
  return type === 'array' && !text.trim().startsWith('[') ? text.split(',') : parsed(text);
}

async function fromEnvironment(): Promise<Record<string, unknown>> {
  const file = await readFile('.env').catch(() => undefined);
  const variables: Record<string, string | undefined> = { ...parseEnv(new TextDecoder().decode(file)), ...process.env };
  return Object.fromEntries(
    ENTRIES.flatMap(({ name, type, variable }) =>
      variables[variable] ? [[name, fromText(variables[variable], type)]] : [],
    ),
  );
}

/** Each source is a file or `ENV`. Later files take precedence, and the environment over all of them. */
export async function readSettings(sources: readonly string[]): Promise<Settings> {
  const files = await Promise.all(sources.filter((source) => source !== 'ENV').map((path) => readJsonFile(path)));
  const given = Object.assign({}, ...files, sources.includes('ENV') ? await fromEnvironment() : {});
  const settings: Record<string, unknown> = {};
  for (const { name, type } of ENTRIES) {
    const value = typeof given[name] === 'string' && type === 'integer' ? parsed(given[name]) : (given[name] ?? null);
    if (value === null) continue;
    if (typeOf(value) !== type) throw new TapError(`The setting ${name} must be of the type ${type}.`);
    settings[name] = value;
  }
  return settings;
}

export function loginOf(settings: Settings): ConnectOptions {
  const { account, user, password, private_key: key, private_key_path: privateKeyPath, protocol } = settings;
  const { host, port, database, schema, warehouse, role, use_browser_authentication: inBrowser } = settings;
  if (!account || !user)
    throw new TapError('Set account and user, or data for a local folder. Pass them with --config.');
  if (!inBrowser && [password, key, privateKeyPath].filter(Boolean).length !== 1) {
    throw new TapError('Set exactly one of password, private_key and private_key_path.');
  }
  if (protocol !== undefined && protocol !== 'http' && protocol !== 'https')
    throw new TapError('The protocol is http or https.');
  return {
    ...{ account, user, password, privateKeyPath, host, port, protocol, database, schema, warehouse, role },
    privateKey: key && (key.includes('-----BEGIN') ? key : Buffer.from(key, 'base64').toString()),
    privateKeyPass: settings.private_key_passphrase,
    authenticator: inBrowser ? 'EXTERNALBROWSER' : undefined,
  };
}
