/** The variables and files that send a command's Snowflake clients to a local server, and nowhere else. */

import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { packagePath } from '../common/package-files.js';

type Settings = Readonly<Record<string, unknown>>;

export interface LocalLogin {
  readonly user: string;
  readonly password: string;
  readonly port: number;
}

/** Switches off what Snowflake's drivers, and the tools on top of them, would send to other hosts. */
export const OFFLINE = {
  SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true',
  SNOWFLAKE_CLI_IGNORE_NEW_VERSION_WARNING: 'true',
  AWS_EC2_METADATA_DISABLED: 'true',
  RUNTIME__DLTHUB_TELEMETRY: 'false',
  DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
  MELTANO_SEND_ANONYMOUS_USAGE_STATS: 'false',
  DO_NOT_TRACK: '1',
};

const HOST = '127.0.0.1';

/** What a connection keeps of its own settings, with the values in a new warehouse. */
const CONTEXT = { database: 'MAIN', schema: 'PUBLIC', warehouse: 'COMPUTE_WH', role: 'ACCOUNTADMIN' };

/** Variables that would take a client to another account, or past the password. */
const REMOTE_VARIABLE =
  /^SNOWFLAKE_(AUTHENTICATOR|(SESSION_|MASTER_)?TOKEN.*|PRIVATE_KEY.*|REGION|CONNECTIONS(_.*(?<!_DATABASE|_SCHEMA|_WAREHOUSE|_ROLE))?)$/;

/** Where the Python connector and the snow CLI look. */
function configFolder({ SNOWFLAKE_HOME, XDG_CONFIG_HOME }: NodeJS.ProcessEnv): string {
  const preferred = SNOWFLAKE_HOME || join(homedir(), '.snowflake');
  if (existsSync(preferred)) return preferred;
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support/snowflake');
  return join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'snowflake');
}

async function readToml(path: string): Promise<Settings | undefined> {
  if (!existsSync(path)) return undefined;
  const text = new TextDecoder().decode(await readFile(path));
  try {
    return parse(text);
  } catch {
    // The parser's own message quotes the line, which may hold a password.
    throw new Error(`${path} is not valid TOML.`);
  }
}

const contextOf = (connection: unknown): Settings =>
  Object.fromEntries(Object.entries(Object(connection)).filter(([key]) => Object.hasOwn(CONTEXT, key)));

const asVariables = (settings: Settings): Record<string, string> =>
  Object.fromEntries(Object.entries(settings).map(([key, value]) => [`SNOWFLAKE_${key.toUpperCase()}`, String(value)]));

/** Each of the user's own connections keeps its name and context, but none of its address or credentials. */
async function writeConnections(home: string, server: Settings, env: NodeJS.ProcessEnv): Promise<void> {
  const folder = configFolder(env);
  const config = (await readToml(join(folder, 'config.toml'))) ?? {};
  const own = (await readToml(join(folder, 'connections.toml'))) ?? Object(config.connections);
  const defaultName = env.SNOWFLAKE_DEFAULT_CONNECTION_NAME || String(config.default_connection_name ?? 'default');
  const sections = Object.entries({ default: CONTEXT, [defaultName]: CONTEXT, ...own })
    .filter(([, connection]) => typeof connection === 'object')
    .map(([name, connection]) => [name, { ...contextOf(connection), ...server }]);
  const write = (name: string, content: Settings) => writeFile(join(home, name), stringify(content), { mode: 0o600 });
  await write('connections.toml', Object.fromEntries(sections));
  await write('config.toml', { default_connection_name: defaultName });
}

/** Fills `home`, an empty folder, and returns the command's environment. */
export async function clientEnvironment(home: string, login: LocalLogin): Promise<NodeJS.ProcessEnv> {
  const { env } = process;
  const server = { account: 'local', host: HOST, protocol: 'http', ...login };
  await writeConnections(home, server, env);
  const unproxied = [env.no_proxy || env.NO_PROXY, HOST].filter(Boolean).join(',');
  return {
    ...asVariables(CONTEXT),
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !REMOTE_VARIABLE.test(name))),
    ...asVariables({ ...server, home }),
    ...OFFLINE,
    NO_PROXY: unproxied,
    no_proxy: unproxied,
    // The command may load its own SNOWFLAKE_* values over ours, so the Python hook reads a variable of its own.
    QUINZEE_EXEC: JSON.stringify(server),
    PYTHONPATH: [packagePath('python', 'exec_site'), env.PYTHONPATH].filter(Boolean).join(delimiter),
  };
}
