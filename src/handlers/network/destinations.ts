/** Connects a handler to the hosts that its network rules name, and to no others. */

import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { BlockList, connect, type Socket } from 'node:net';
import { accessRefused } from '../../errors/handlers.js';

interface Destination {
  readonly host: string;
  /** Zero means any. */
  readonly port: number;
}

const DEFAULT_PORT = 443;
const ANY_HOST = '0.0.0.0';

export function parseDestination(text: string): Destination | undefined {
  const [, host, port = DEFAULT_PORT] = /^([\w*.-]+)(?::(\d{1,5}))?$/.exec(text.toLowerCase()) ?? [];
  return host && Number(port) < 65_536 && host.split('*').length <= 2 ? { host, port: Number(port) } : undefined;
}

/** An asterisk stands for part or all of one label. */
const covers = (pattern: string, host: string): boolean =>
  pattern === ANY_HOST || new RegExp(`^${pattern.replaceAll('.', '\\.').replace('*', '[\\w-]+')}$`).test(host);

const PRIVATE_SUBNETS = `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16
  ::/127 fc00::/7 fe80::/10`;

const familyOf = (address: string): 'ipv4' | 'ipv6' => (address.includes(':') ? 'ipv6' : 'ipv4');

function isPrivate(address: string): boolean {
  const subnets = new BlockList();
  for (const subnet of PRIVATE_SUBNETS.split(/\s+/)) {
    const [network = '', prefix] = subnet.split('/');
    subnets.addSubnet(network, Number(prefix), familyOf(network));
  }
  return subnets.check(address, familyOf(address));
}

/** A wildcard means the internet, as it does on Snowflake. This machine and its network must be named outright. */
export async function dial(allowed: readonly string[], written: string, port: number): Promise<Socket> {
  const host = written.toLowerCase();
  const matches = allowed
    .flatMap((text) => parseDestination(text) ?? [])
    .filter((rule) => (rule.port || port) === port && covers(rule.host, host));
  if (matches.length === 0) throw accessRefused(`No external access integration allows ${host}:${port}.`);
  try {
    const addresses = await lookup(host, { all: true });
    const isNamed = host !== ANY_HOST && matches.some((rule) => rule.host === host);
    if (!isNamed && addresses.some(({ address }) => isPrivate(address)))
      throw new Error('a private address must be named in a network rule');
    // The addresses that were checked are the ones used.
    const socket = connect({ host, port, autoSelectFamily: true, lookup: (_, __, found) => found(null, addresses) });
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw accessRefused(`Cannot connect to ${host}:${port}: ${code ?? message}.`);
  }
}
