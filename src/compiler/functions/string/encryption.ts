/** AES encryption, with a key (the _RAW functions) or with a passphrase. */

import { type CipherGCMTypes, createCipheriv, createDecipheriv, pbkdf2Sync, randomBytes } from 'node:crypto';
import { SqlError } from '../../../errors/sql-error.js';
import { encryptionFailed } from '../../../errors/string.js';
import { BINARY, type DataType, VARIANT } from '../../../types/data-type.js';
import type { Value } from '../../../types/value.js';
import { encodeVariant, variantOf } from '../../../types/variant/index.js';
import { computed, type Typed } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { binary, optional, type Param } from '../params.js';
import { string, textOrBytes } from './define.js';

type Bytes = Uint8Array;

const IV_BYTES: Readonly<Record<string, number>> = { ecb: 0, cbc: 16, gcm: 12, ctr: 16, ofb: 16, cfb: 16 };
const TAG_BYTES = 16;

interface Method {
  readonly mode: string;
  readonly pads: boolean;
  readonly ivBytes: number;
  /** Whether it takes additional data and makes a tag. */
  readonly authenticates: boolean;
}

function readMethod(method: string | null | undefined): Method {
  const [whole, mode = 'gcm', padding] =
    /^aes(?:-(\w+))?(?:\/pad:(pkcs|none))?$/.exec(method?.toLowerCase() ?? 'aes') ?? [];
  const ivBytes = Object.hasOwn(IV_BYTES, mode) ? IV_BYTES[mode] : undefined;
  if (!whole || ivBytes === undefined) throw encryptionFailed(`Malformed encryption method parameter: ${method}`);
  return { mode, pads: padding !== 'none', ivBytes, authenticates: mode === 'gcm' };
}

interface Secret {
  readonly method: Method;
  readonly key: Bytes;
  readonly iv: Bytes;
  readonly additionalData: Bytes | string | null | undefined;
}

/** Node's name for the cipher. Its types single out GCM, whose extra calls are made only when it is GCM. */
function cipherName({ method, key, iv, additionalData }: Secret): CipherGCMTypes {
  const mode = method.mode.toUpperCase();
  if (![16, 24, 32].includes(key.length)) {
    throw encryptionFailed(`Key size of ${8 * key.length} bits not found for encryption algorithm AES`);
  }
  if (iv.length !== method.ivBytes) {
    throw encryptionFailed(
      `IV/Nonce of size ${8 * iv.length} bits needs to be of size of ${8 * method.ivBytes} bits for encryption mode ${mode}`,
    );
  }
  if (additionalData?.length && !method.authenticates)
    throw encryptionFailed(`Encryption mode ${mode} does not support AAD`);
  return `aes-${8 * key.length}-${method.mode}` as CipherGCMTypes;
}

function seal(plain: Bytes, secret: Secret): { ciphertext: Bytes; tag?: Bytes } {
  const { method, key, iv, additionalData } = secret;
  const cipher = createCipheriv(cipherName(secret), key, iv).setAutoPadding(method.pads);
  if (additionalData?.length) cipher.setAAD(Buffer.from(additionalData));
  try {
    const ciphertext = Buffer.concat([cipher.update(plain), cipher.final()]);
    return method.authenticates ? { ciphertext, tag: cipher.getAuthTag() } : { ciphertext };
  } catch {
    throw encryptionFailed('Data size needs to be a multiple of the block size if padding is disabled');
  }
}

function open(ciphertext: Bytes, tag: Bytes | null | undefined, secret: Secret): Bytes {
  const { method, key, iv, additionalData } = secret;
  const options = method.authenticates ? { authTagLength: TAG_BYTES } : undefined;
  const decipher = createDecipheriv(cipherName(secret), key, iv, options).setAutoPadding(method.pads);
  try {
    if (additionalData?.length) decipher.setAAD(Buffer.from(additionalData));
    if (method.authenticates) decipher.setAuthTag(tag ?? Buffer.of());
    return Buffer.concat([decipher.update(ciphertext), decipher.final()]);
  } catch {
    throw encryptionFailed('Decryption failed. Check encrypted data, key, AAD, or AEAD tag.');
  }
}

type Optional<T> = T | null | undefined;

function encryptRaw(
  plain: Bytes,
  key: Bytes,
  given: Bytes | null,
  additionalData?: Bytes | null,
  name?: string | null,
): Value {
  const method = readMethod(name);
  const iv = given ?? randomBytes(method.ivBytes);
  const fields = Object.entries({ ...seal(plain, { method, key, iv, additionalData }), iv: iv.length ? iv : null });
  return encodeVariant(new Map(fields.map(([field, bytes]) => [field, bytes && variantOf(bytes, BINARY)])));
}

const decryptRaw = (
  ciphertext: Bytes,
  key: Bytes,
  iv: Bytes | null,
  additionalData: Optional<Bytes>,
  name: Optional<string>,
  tag: Optional<Bytes>,
): Value => open(ciphertext, tag, { method: readMethod(name), key, iv: iv ?? Buffer.of(), additionalData });

/** Snowflake does not publish how it derives a key. This derivation is part of the stored format. */
const DERIVATION = { salt: 'quinzee', rounds: 10_000, bytes: 32, digest: 'sha256' };

let latest: { readonly passphrase: string; readonly key: Bytes } | undefined;

/** Deriving a key is slow on purpose, and a column is nearly always encrypted with one passphrase. */
function keyOf(passphrase: string): Bytes {
  const { salt, rounds, bytes, digest } = DERIVATION;
  if (latest?.passphrase !== passphrase)
    latest = { passphrase, key: pbkdf2Sync(passphrase, salt, rounds, bytes, digest) };
  return latest.key;
}

/** The result is the IV, the ciphertext, then any tag. */
function encrypt(
  plain: Bytes | string,
  passphrase: string,
  additionalData: Secret['additionalData'],
  name: Optional<string>,
): Value {
  const method = readMethod(name);
  const iv = randomBytes(method.ivBytes);
  const { ciphertext, tag = Buffer.of() } = seal(Buffer.from(plain), {
    method,
    key: keyOf(passphrase),
    iv,
    additionalData,
  });
  return Buffer.concat([iv, ciphertext, tag]);
}

function decrypt(
  sealed: Bytes,
  passphrase: string,
  additionalData: Secret['additionalData'],
  name: Optional<string>,
): Value {
  const method = readMethod(name);
  const end = sealed.length - (method.authenticates ? TAG_BYTES : 0);
  const secret = { method, key: keyOf(passphrase), iv: sealed.subarray(0, method.ivBytes), additionalData };
  return open(sealed.subarray(method.ivBytes, end), sealed.subarray(end), secret);
}

type Cipher = (...values: never[]) => Value;

/** The result is NULL if the data or the key is. Any other NULL stands for an argument that was left out. */
const cipherFunction = (name: string, params: readonly Param[], returns: DataType, run: Cipher): Entry =>
  scalar({
    names: [name],
    params,
    bind(args, site) {
      const given = (args as readonly (Typed | undefined)[]).filter((arg) => arg !== undefined);
      const apply = (...values: Value[]): Value =>
        values.slice(0, 2).includes(null) ? null : run(...(values as never[]));
      return computed(site, given, returns, apply, { seesNulls: true, volatile: name.startsWith('ENCRYPT') });
    },
  });

const orNull =
  (run: Cipher): Cipher =>
  (...values) => {
    try {
      return run(...values);
    } catch (error) {
      if (error instanceof SqlError) return null;
      throw error;
    }
  };

const PASSPHRASE = [string, optional(textOrBytes), optional(string)];
const KEY = [binary, binary, optional(binary), optional(string)];

export const encryptionFunctions: readonly Entry[] = [
  cipherFunction('ENCRYPT', [textOrBytes, ...PASSPHRASE], BINARY, encrypt),
  cipherFunction('DECRYPT', [binary, ...PASSPHRASE], BINARY, decrypt),
  cipherFunction('TRY_DECRYPT', [binary, ...PASSPHRASE], BINARY, orNull(decrypt)),
  cipherFunction('ENCRYPT_RAW', [binary, ...KEY], VARIANT, encryptRaw),
  cipherFunction('DECRYPT_RAW', [binary, ...KEY, optional(binary)], BINARY, decryptRaw),
  cipherFunction('TRY_DECRYPT_RAW', [binary, ...KEY, optional(binary)], BINARY, orNull(decryptRaw)),
];
