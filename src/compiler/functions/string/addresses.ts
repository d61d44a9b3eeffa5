/** PARSE_URL and PARSE_IP, which take an address apart into an OBJECT. */

import { isIP } from 'node:net';
import type { SqlError } from '../../../errors/sql-error.js';
import { invalidArgumentValue, invalidIpAddress, invalidUrl } from '../../../errors/string.js';
import { OBJECT } from '../../../types/data-type.js';
import { encodeVariant, type Variant } from '../../../types/variant/index.js';
import type { Entry } from '../entry.js';
import { integer, optional } from '../params.js';
import { define, string } from './define.js';

type Parts = Readonly<Record<string, Variant>>;

/** The parts as an OBJECT. A fault, given in their place, fails the statement unless the call is permissive. */
function objectOf(result: Parts | string, permissive: bigint, error: (fault: string) => SqlError): string | null {
  if (typeof result === 'string' && !permissive) throw error(result);
  return encodeVariant(new Map(Object.entries(typeof result === 'string' ? { error: result } : result)));
}

const URL_PARTS = /^([A-Za-z][A-Za-z\d+.-]*):(?:\/\/([^/?#]*)\/?)?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s;

function queryParameters(query: string): Variant {
  const pairs = query.split('&').filter((pair) => pair !== '');
  return new Map(
    pairs.map((pair) => {
      const [name = '', ...value] = pair.split('=');
      return [name, value.length > 0 ? value.join('=') : null];
    }),
  );
}

/** Unlike a browser, Snowflake neither decodes nor normalises any part, and leaves the user's name in the host. */
function urlParts(url: string): Parts | string {
  const [, scheme, authority, path, query = null, fragment = null] = URL_PARTS.exec(url) ?? [];
  if (!scheme) return 'scheme not specified';
  const port = authority?.match(/:(\d+)$/)?.[1] ?? null;
  const host = port ? authority?.slice(0, -port.length - 1) : authority;
  return { scheme, host: host || null, port, path, query, parameters: query ? queryParameters(query) : null, fragment };
}

const parseUrl = define({
  names: ['PARSE_URL'],
  params: [string, optional(integer)],
  returns: OBJECT,
  compute: (url: string, permissive = 0n) => objectOf(urlParts(url), permissive, invalidUrl),
});

export interface Network {
  readonly family: 4 | 6;
  readonly host: string;
  readonly address: bigint;
  readonly prefixLength: number | undefined;
  readonly first: bigint;
  readonly last: bigint;
}

function hexDigits(host: string): string {
  const digits = (group: string): string =>
    group.includes('.') ? Buffer.from(group.split('.').map(Number)).toString('hex') : group.padStart(4, '0');
  const [head = '', tail] = host.split('::').map((half) => (half === '' ? '' : half.split(':').map(digits).join('')));
  return tail === undefined ? head : head + tail.padStart(32 - head.length, '0');
}

/** An IPv4 or IPv6 address with an optional prefix length, or undefined if the text is not one. */
export function readNetwork(text: string): Network | undefined {
  const [, host = '', prefix] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const family = isIP(host);
  const bits = family === 4 ? 32 : 128;
  const prefixLength = prefix === undefined ? undefined : Number(prefix);
  if ((family !== 4 && family !== 6) || (prefixLength ?? 0) > bits) return undefined;
  const address = BigInt(`0x${hexDigits(host)}`);
  const hostMask = (1n << BigInt(bits - (prefixLength ?? bits))) - 1n;
  return { family, host, address, prefixLength, first: address & ~hostMask, last: address | hostMask };
}

function ipParts(text: string, type: string): Parts | string {
  const network = readNetwork(text);
  if (!network) return `invalid IP address: '${text}'`;
  const { family, host, address, prefixLength, first, last } = network;
  if (type === 'cidr' && address !== first) return `'${text}' has bits set to the right of its mask`;
  const name = family === 4 ? 'ipv4' : 'hex_ipv6';
  const shown = (value: bigint): Variant => (family === 4 ? value : value.toString(16).toUpperCase().padStart(32, '0'));
  const fields =
    family === 4 ? [address, 0n, 0n, 0n] : [96n, 64n, 32n, 0n].map((by) => BigInt.asUintN(32, address >> by));
  return {
    family: BigInt(family),
    host,
    ip_fields: fields,
    ip_type: type,
    [name]: shown(address),
    netmask_prefix_length: prefixLength === undefined ? null : BigInt(prefixLength),
    snowflake$type: 'ip_address',
    ...(prefixLength !== undefined && { [`${name}_range_start`]: shown(first), [`${name}_range_end`]: shown(last) }),
  };
}

const parseIp = define({
  names: ['PARSE_IP'],
  params: [string, string, optional(integer)],
  returns: OBJECT,
  compute(text: string, type: string, permissive = 0n) {
    if (!/^(inet|cidr)$/i.test(type)) throw invalidArgumentValue(type, 'Type must be INET or CIDR');
    return objectOf(ipParts(text, type.toLowerCase()), permissive, invalidIpAddress);
  },
});

export const addressFunctions: readonly Entry[] = [parseUrl, parseIp];
