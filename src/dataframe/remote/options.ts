/** Finds a connection's settings: those given, over a section of connections.toml or else SNOWFLAKE_* variables. */

import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Any further option goes to snowflake-sdk as it is. */
export interface ConnectOptions {
  /** A section of `connections.toml`, in `~/.snowflake` or the folder that SNOWFLAKE_HOME names. */
  readonly connectionName?: string | undefined;
  readonly account?: string | undefined;
  readonly user?: string | undefined;
  readonly password?: string | undefined;
  /** PEM text. */
  readonly privateKey?: string | undefined;
  readonly privateKeyPath?: string | undefined;
  readonly privateKeyPass?: string | undefined;
  /** A programmatic access token, or another kind if `authenticator` says so. */
  readonly token?: string | undefined;
  readonly authenticator?: string | undefined;
  readonly role?: string | undefined;
  readonly warehouse?: string | undefined;
  readonly database?: string | undefined;
  readonly schema?: string | undefined;
  readonly host?: string | undefined;
  readonly port?: number | undefined;
  readonly protocol?: 'http' | 'https' | undefined;
  readonly [option: string]: unknown;
}

type Settings = Record<string, unknown>;

/** Spellings of Snowflake's other tools. */
const DRIVER_NAMES: Readonly<Record<string, string>> = {
  user: 'username',
  privateKeyFile: 'privateKeyPath',
  privateKeyRaw: 'privateKey',
  privateKeyFilePwd: 'privateKeyPass',
  privateKeyPassphrase: 'privateKeyPass',
};

const VARIABLES = `account user password token authenticator role warehouse database schema host port protocol
  private_key_file private_key_path private_key_raw private_key_file_pwd private_key_passphrase`.split(/\s+/);

const WRITABLE_BY_OTHERS = 0o022;

function inDriverNames(settings: Settings): Settings {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined && value !== '');
  const camel = (key: string): string => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(given.map(([key, value]) => [DRIVER_NAMES[camel(key)] ?? camel(key), value]));
}

async function section(name: string): Promise<Settings> {
  const path = join(process.env.SNOWFLAKE_HOME || join(homedir(), '.snowflake'), 'connections.toml');
  const { mode } = await stat(path).catch((cause: unknown) => {
    throw new Error(`The connection '${name}' cannot be read: there is no ${path}.`, { cause });
  });
  if (process.platform !== 'win32' && mode & WRITABLE_BY_OTHERS) {
    throw new Error(`Others may write to ${path}. Run: chmod 600 ${path}`);
  }
  const { parse, TomlError } = await import('smol-toml');
  let sections: Settings;
  try {
    sections = parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    // The parser's own message quotes the line, which may hold a password.
    throw error instanceof TomlError ? new Error(`${path}:${error.line}:${error.column} is not valid TOML.`) : error;
  }
  if (Object.hasOwn(sections, name)) return sections[name] as Settings;
  throw new Error(`${path} has no connection '${name}'. It has: ${Object.keys(sections).join(', ') || 'none'}.`);
}

/** The variables describe one account, so their secrets are never sent to another that the program names. */
async function baseSettings(name: string | undefined, given: Settings): Promise<Settings> {
  const { env } = process;
  if (name !== undefined) return section(name);
  if (given.account || given.host || given.accessUrl) return {};
  if (!env.SNOWFLAKE_ACCOUNT) return section(env.SNOWFLAKE_DEFAULT_CONNECTION_NAME || 'default');
  return Object.fromEntries(VARIABLES.map((key) => [key, env[`SNOWFLAKE_${key.toUpperCase()}`]]));
}

function authenticatorFor({ privateKey, privateKeyPath, token, password }: Settings): string {
  if (privateKey || privateKeyPath) return 'SNOWFLAKE_JWT';
  return token && !password ? 'PROGRAMMATIC_ACCESS_TOKEN' : 'SNOWFLAKE';
}

export async function driverOptions({ connectionName, ...options }: ConnectOptions): Promise<Settings> {
  const given = inDriverNames(options);
  const settings = { ...inDriverNames(await baseSettings(connectionName, given)), ...given };
  if (settings.privateKey) {
    // The driver takes a key as text only when it is plain PKCS #8.
    const { createPrivateKey } = await import('node:crypto');
    const key = createPrivateKey({
      key: String(settings.privateKey),
      passphrase: String(settings.privateKeyPass ?? ''),
    });
    settings.privateKey = key.export({ type: 'pkcs8', format: 'pem' });
  }
  return { ...settings, authenticator: String(settings.authenticator ?? authenticatorFor(settings)).toUpperCase() };
}
