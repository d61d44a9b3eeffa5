/** As much of URLs as paging needs, since a procedure has no URL class. */

import { LoadError } from '../errors.js';

export type Params = Readonly<
  Record<string, string | number | bigint | boolean | readonly string[] | null | undefined>
>;

/** Strict, so that no parser could read another host into it: it takes no user name and no backslash. */
const ORIGIN = /^(https?):\/\/([\w.-]+|\[[\da-f:]+\])(?::(\d+))?(?=[/?#]|$)/i;

/** Without the query, which may hold a key. */
export const shownUrl = (url: string): string => url.replace(/[?#].*/s, '').replace(/\/\/[^/]*@/, '//');

export function originOf(url: string): string {
  const [, scheme, host, port] = ORIGIN.exec(url.toLowerCase()) ?? [];
  if (!scheme) throw new LoadError(`'${shownUrl(url)}' is not a plain http or https URL.`);
  return `${scheme}://${host}:${port ?? (scheme === 'https' ? 443 : 80)}`;
}

/** Resolves a link against the page that gave it. */
export function resolveUrl(link: string, base: string): string {
  if (/^[a-z][a-z\d+.-]*:/i.test(link)) return link;
  if (link.startsWith('//')) return base.slice(0, base.indexOf('//')) + link;
  const origin = ORIGIN.exec(base)?.[0] ?? '';
  if (link.startsWith('/')) return origin + link;
  const path = base.slice(origin.length).replace(/[?#].*/s, '') || '/';
  return origin + (link.startsWith('?') ? path : path.slice(0, path.lastIndexOf('/') + 1)) + link;
}

export const queryText = (params: Params): string =>
  Object.entries(params)
    .flatMap(([name, value]) =>
      [value ?? []].flat().map((one) => [name, one].map((part) => encodeURIComponent(String(part))).join('=')),
    )
    .join('&');

/** The parameters replace any of the same name. */
export function withParams(url: string, params: Params): string {
  const [, address, query = ''] = /^([^?#]*)(?:\?([^#]*))?/.exec(url) ?? [];
  const names = Object.keys(params).map(encodeURIComponent);
  const kept = query.split('&').filter((pair) => !names.includes(pair.split('=')[0] ?? ''));
  const pairs = [...kept, queryText(params)].filter(Boolean);
  return pairs.length > 0 ? `${address}?${pairs.join('&')}` : `${address}`;
}
