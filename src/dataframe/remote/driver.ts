/** Loads snowflake-sdk. Most of its start goes to the three clouds' libraries, so those wait until they are used. */

import { createRequire, Module } from 'node:module';
import { dirname, join } from 'node:path';
import type * as sdk from 'snowflake-sdk';
import { interceptChunks } from './whole-chunks.js';

type Driver = Pick<typeof sdk, 'createConnection'>;

/** What only file transfers, some logins, pools or the log need. */
const SELDOM_USED = [
  /^(?:@azure\/|@aws-|@smithy\/|google-auth-library$)/,
  /^(?:jsonwebtoken|winston|toml|generic-pool|form-data|@techteamer\/ocsp|asn1\.js-rfc2560)$/,
  /\/file_transfer_agent$/,
];

/** Acts as the module's exports, which it loads when they are first touched. */
function standIn(load: () => FunctionConstructor): unknown {
  // A bound function can be called and constructed, and has no fixed member that a proxy would have to report.
  return new Proxy(Object.bind(null), {
    get: (_, key) => Reflect.get(load(), key),
    has: (_, key) => Reflect.has(load(), key),
    ownKeys: () => Reflect.ownKeys(load()),
    getOwnPropertyDescriptor(_, key) {
      const found = Reflect.getOwnPropertyDescriptor(load(), key);
      return found && { ...found, configurable: true };
    },
    apply: (_, self, args) => Reflect.apply(load(), self, args),
    construct: (_, args) => Reflect.construct(load(), args),
  });
}

function requireSparingly(path: string): typeof sdk {
  const { prototype } = Module;
  const { require: plain } = prototype;
  prototype.require = function (this: Module, id: string): unknown {
    const load = () => plain.call(this, id);
    return SELDOM_USED.some((pattern) => pattern.test(id)) ? standIn(load) : load();
  };
  try {
    return createRequire(path)(path);
  } finally {
    prototype.require = plain;
  }
}

function find(): string {
  try {
    return createRequire(import.meta.url).resolve('snowflake-sdk');
  } catch (cause) {
    throw new Error("A remote session needs Snowflake's driver. Run: npm install snowflake-sdk", { cause });
  }
}

let loaded: typeof sdk | undefined;

export function loadDriver(): Driver {
  if (loaded) return loaded;
  // Without this, loading the driver sends requests to the clouds' metadata addresses.
  process.env.SNOWFLAKE_DISABLE_PLATFORM_DETECTION ??= 'true';
  const path = find();
  loaded = requireSparingly(path);
  const chunks = createRequire(path).cache[join(dirname(path), 'lib/connection/result/chunk.js')];
  if (chunks) interceptChunks(chunks.exports.prototype);
  // By default it writes snowflake.log into the current folder, and to the standard output.
  loaded.configure({ logLevel: 'OFF' });
  return loaded;
}
