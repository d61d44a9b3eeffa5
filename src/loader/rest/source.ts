/** A source that is described, not programmed: the endpoints of a JSON API. */

import { type Input, toJson } from '../../dataframe/values/literals.js';
import { checkChoice, checkOptions, LoadError } from '../errors.js';
import { type Fields, isObject, valueAt } from '../records/json.js';
import {
  type Context,
  Page,
  type Resource,
  type ResourceOptions,
  resource,
  type Source,
  source,
  transformer,
} from '../resource.js';
import { type ClientOptions, type Reply, type Request, RestClient } from './client.js';
import { checkPaging, Pager, type Paging } from './paging.js';
import { type Params, shownUrl, withParams } from './url.js';

export interface Endpoint extends ResourceOptions {
  /** After the base URL; by default, the name. `{id}` stands for a field of the parent's record. */
  readonly path?: string;
  /** In these and in the body, `{since}` stands for the cursor. A value that needs it is left out until there is one. */
  readonly params?: Params;
  /** Makes the request a POST. */
  readonly body?: Fields;
  /** The path of the records in the response, or `.` for all of it. Needed unless the response is an array. */
  readonly records?: string;
  readonly paging?: Paging;
  /** An earlier endpoint. This one is called for each of its new records. */
  readonly parent?: string;
  /** Fields of the parent to copy into each record, as `_<parent>_<field>`. */
  readonly fromParent?: readonly string[];
}

export interface RestOptions extends ClientOptions {
  readonly name: string;
  /** For the endpoints that have none of their own. By default, Link headers are followed. */
  readonly paging?: Paging;
  readonly resources: readonly Endpoint[];
}

type Lookup = (name: string) => unknown;

const PLACEHOLDER = /\{([\w.]+)\}/g;

function filled(template: unknown, lookup: Lookup): unknown {
  if (Array.isArray(template)) return template.map((item) => filled(item, lookup));
  if (isObject(template))
    return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, filled(item, lookup)]));
  if (typeof template !== 'string') return template;
  const found = [...template.matchAll(PLACEHOLDER)].map(([text, name = '']) => ({ text, value: lookup(name) }));
  if (found.some(({ value }) => value === undefined)) return undefined;
  return found[0]?.text === template
    ? found[0].value
    : template.replace(PLACEHOLDER, (_, name) => String(lookup(name)));
}

function pathStep(name: string, value: unknown): string {
  const step = encodeURIComponent(String(value ?? ''));
  if (/^\.{0,2}$/.test(step)) throw new LoadError(`{${name}} is '${step}', which cannot be a step of a path.`);
  return step;
}

function recordsOf({ url, body }: Reply, path: string | undefined): unknown[] {
  const found = path === undefined || path === '.' ? body : valueAt(body, path);
  if (Array.isArray(found)) return found;
  if (path !== undefined && found !== undefined) return found === null ? [] : [found];
  const keys = isObject(body) ? Object.keys(body).join(', ') : 'none';
  throw new LoadError(
    `${shownUrl(url)} has no array ${path ? `at '${path}'` : 'at its top'}. Set \`records\` to one of its keys: ${keys}.`,
  );
}

function firstRequest(baseUrl: string, endpoint: Endpoint, { since }: Context, parentRecord: unknown): Request {
  const lookup: Lookup = (name) => {
    if (name === 'since' && endpoint.incremental) return since;
    const value = valueAt(parentRecord, name) ?? null;
    if (value === null)
      throw new LoadError(`Nothing fills {${name}}: it is neither the cursor nor a field of a parent.`);
    return value;
  };
  const path = (endpoint.path ?? endpoint.name).replace(PLACEHOLDER, (_, name) => pathStep(name, lookup(name)));
  const url = `${baseUrl.replace(/\/$/, '')}/${path.replace(/^\//, '')}`;
  return {
    url: withParams(url, filled(endpoint.params ?? {}, lookup) as Params),
    body: filled(endpoint.body, lookup) as Fields | undefined,
  };
}

async function* readPages(
  client: RestClient,
  pager: Pager,
  { records: path }: Endpoint,
  context: Context,
  inherited: Fields,
): AsyncGenerator<Page<Fields>> {
  const asked = new Set<string>();
  let previous = '';
  let request: Request | undefined = pager.numbered();
  while (request) {
    const reply = await client.send(request, context.session);
    const records = recordsOf(reply, path);
    const [question, answer] = [toJson([request.url, request.body as Input]), toJson(records as Input)];
    if (asked.has(question) || (answer === previous && records.length > 0)) {
      if (records.length === 0) return;
      throw new LoadError(`${shownUrl(reply.url)} gave the same page twice. Check the names in \`paging\`.`);
    }
    asked.add(question);
    previous = answer;
    const place = (index: number): string => `${shownUrl(reply.url)}, page ${asked.size}, record ${index + 1}`;
    yield new Page(
      records.map((record) => Object.assign(isObject(record) ? record : { value: record }, inherited)),
      { place },
    );
    request = pager.next(reply, records.length);
  }
}

export function rest({ name, resources, paging: usualPaging = { type: 'link' }, ...connection }: RestOptions): Source {
  checkOptions(`the source ${name}`, connection, ['baseUrl', 'auth', 'headers', 'retries']);
  const client = new RestClient(connection);
  const built = new Map<string, Resource>();
  for (const endpoint of resources) {
    const {
      path: _path,
      params: _params,
      body: _body,
      records: _records,
      paging = usualPaging,
      parent,
      fromParent = [],
      ...options
    } = endpoint;
    checkPaging(paging);
    checkChoice('earlier resource', parent, [...built.keys()]);
    if (built.has(options.name)) throw new LoadError(`Two resources are named ${options.name}.`);
    const read = (record: unknown, context: Context): AsyncGenerator<Page<Fields>> => {
      const pager = new Pager(paging, firstRequest(connection.baseUrl, endpoint, context, record));
      const inherited = Object.fromEntries(fromParent.map((field) => [`_${parent}_${field}`, valueAt(record, field)]));
      return readPages(client, pager, endpoint, context, inherited);
    };
    const feeder = built.get(parent ?? '');
    built.set(
      options.name,
      feeder ? transformer(feeder, options, read) : resource(options, (context) => read(undefined, context)),
    );
  }
  return source(name, [...built.values()]);
}
