/** Works out the request for the next page. */

import { checkChoice, checkOptions, LoadError } from '../errors.js';
import { valueAt } from '../records/json.js';
import type { Reply, Request } from './client.js';
import { type Params, resolveUrl, withParams } from './url.js';

/** `total`, `path` and `hasMore` are paths into the response; `param` and `limitParam` name parameters of the request. */
export type Paging =
  | { readonly type: 'none' }
  | {
      readonly type: 'offset';
      readonly limit?: number;
      readonly param?: string;
      readonly limitParam?: string;
      readonly total?: string;
    }
  | { readonly type: 'page'; readonly first?: number; readonly param?: string; readonly total?: string }
  | { readonly type: 'cursor'; readonly path: string; readonly param?: string; readonly hasMore?: string }
  /** Without a path, the next page's URL comes from the Link header. */
  | { readonly type: 'link'; readonly path?: string };

const OPTIONS: Readonly<Record<Paging['type'], readonly string[]>> = {
  none: [],
  offset: ['limit', 'param', 'limitParam', 'total'],
  page: ['first', 'param', 'total'],
  cursor: ['path', 'param', 'hasMore'],
  link: ['path'],
};

export function checkPaging({ type, ...options }: Paging): void {
  checkChoice('kind of paging', String(type), Object.keys(OPTIONS));
  checkOptions(`${type} paging`, options, OPTIONS[type]);
}

/** A POST carries its paging in its body. */
const withPaging = ({ url, body }: Request, params: Params): Request =>
  body ? { url, body: { ...body, ...params } } : { url: withParams(url, params) };

function nextLink(header: string | null): string | undefined {
  const links = [...(header ?? '').matchAll(/<([^>]*)>([^<]*)/g)];
  return links.find(([, , attributes = '']) =>
    /;\s*rel\s*=\s*(?:next\b|"(?:[^"]*\s)?next[\s"])/i.test(attributes),
  )?.[1];
}

function totalOf({ body }: Reply, path: string | undefined): number {
  const total = path === undefined ? Number.POSITIVE_INFINITY : Number(valueAt(body, path) ?? Number.NaN);
  if (Number.isNaN(total)) throw new LoadError(`The response has no number at '${path}'.`);
  return total;
}

export class Pager {
  private pages = 0;
  private records = 0;

  constructor(
    private readonly paging: Paging,
    private readonly request: Request,
  ) {}

  /** The request for the first page, or for the one that follows those counted so far. */
  numbered(): Request {
    const { paging, request } = this;
    if (paging.type === 'page')
      return withPaging(request, { [paging.param ?? 'page']: (paging.first ?? 1) + this.pages });
    if (paging.type !== 'offset') return request;
    return withPaging(request, {
      [paging.param ?? 'offset']: this.records,
      [paging.limitParam ?? 'limit']: paging.limit ?? 100,
    });
  }

  /** A short page is not taken for the last, since servers cap the size of pages without saying so. */
  next(reply: Reply, count: number): Request | undefined {
    const { paging } = this;
    this.pages++;
    this.records += count;
    switch (paging.type) {
      case 'offset':
      case 'page': {
        const done = paging.type === 'offset' ? this.records : this.pages;
        return count > 0 && done < totalOf(reply, paging.total) ? this.numbered() : undefined;
      }
      case 'cursor': {
        const cursor = (valueAt(reply.body, paging.path) ?? '') as string;
        if (cursor === '' || (paging.hasMore && valueAt(reply.body, paging.hasMore) === false)) return undefined;
        return withPaging(this.request, { [paging.param ?? 'cursor']: cursor });
      }
      case 'link': {
        const link = paging.path ? valueAt(reply.body, paging.path) : nextLink(reply.header('link'));
        return link ? { url: resolveUrl(String(link), reply.url), body: this.request.body } : undefined;
      }
      default:
        return undefined;
    }
  }
}
