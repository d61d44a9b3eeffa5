/** Functions that read the tags on objects and columns. */

import { keywordOf } from '../../catalog/kinds.js';
import { ACCOUNT, type CatalogObject } from '../../catalog/objects.js';
import { type AppliedTag, tagsReaching } from '../../catalog/tags.js';
import { sql } from '../../engine/sql.js';
import { invalidIdentifier } from '../../errors/binding.js';
import { invalidObjectType } from '../../errors/metadata.js';
import { formatName, wordSet } from '../../sql/identifiers.js';
import { parseObjectName } from '../../sql/parse.js';
import { VARCHAR } from '../../types/data-type.js';
import { databaseOf, schemaOf } from '../information-schema/facts.js';
import { type Layout, tabulate } from '../information-schema/layout.js';
import { requireObject } from '../object-reference.js';
import { constant } from '../values/typed.js';
import { type CallSite, type Entry, scalar, tableFunction } from './entry.js';
import { referenceTo } from './object-names.js';
import { fixed, text } from './params.js';

const TAGGED = wordSet(
  'DATABASE DATABASE_ROLE FUNCTION INTEGRATION PIPE PROCEDURE ROLE SCHEMA SECRET STAGE STREAM TABLE TASK USER WAREHOUSE',
);

interface Place {
  readonly object: CatalogObject;
  readonly column?: string | undefined;
}

function taggedPlace(domain: string, name: string, site: CallSite): Place {
  const { env, span } = site;
  if (domain === 'ACCOUNT') return { object: env.resolver.catalog.existing(ACCOUNT) };
  if (domain !== 'COLUMN') {
    const reference = referenceTo(domain.replace(' ', '_'), name, site, TAGGED);
    return { object: requireObject(reference, env, { action: 'DESCRIBE', anyRelation: true }) };
  }
  const parts = parseObjectName(name);
  const column = parts.at(-1) ?? '';
  const { object } = taggedPlace('TABLE', formatName(parts.slice(0, -1)), site);
  if ('columns' in object && object.columns.some((other) => other.name === column)) return { object, column };
  throw invalidIdentifier(formatName(parts), span);
}

const getTag = scalar({
  names: ['SYSTEM$GET_TAG'],
  params: [fixed(text), fixed(text), fixed(text)],
  bind([tagName, name, domain], site) {
    if ([tagName, name, domain].some((arg) => arg.constant === null)) return constant(null, VARCHAR);
    const { resolver } = site.env;
    const parts = parseObjectName(tagName.constant as string);
    const lookup = { action: 'DESCRIBE', span: site.span };
    // Reading a value takes no privilege on the tag, only on its schema.
    const schema = resolver.container('tag', parts, lookup);
    const tag = resolver.catalog.find(schema.id, 'tag', parts.at(-1) ?? '') ?? resolver.object('tag', parts, lookup);
    const { object, column } = taggedPlace((domain.constant as string).toUpperCase(), name.constant as string, site);
    const applied = tagsReaching(resolver.catalog, object, column).find((other) => other.tag.id === tag.id);
    return constant(applied?.value ?? null, VARCHAR);
  },
});

/** Views and the other kinds of table count as tables. */
function domainOf({ object, column }: Place): string {
  if (column !== undefined) return 'COLUMN';
  return object.kind === 'table' || object.kind === 'view' ? 'TABLE' : keywordOf(object);
}

const REFERENCE: Layout<AppliedTag & { readonly place: Place }> = {
  TAG_DATABASE: ({ tag }, env) => databaseOf(tag, env),
  TAG_SCHEMA: ({ tag }, env) => schemaOf(tag, env),
  TAG_NAME: ({ tag }) => tag.name,
  TAG_VALUE: ({ value }) => value,
  APPLY_METHOD: ({ object, column, place }) =>
    object.id === place.object.id && column === place.column ? 'MANUAL' : 'INHERITED',
  LEVEL: domainOf,
  OBJECT_DATABASE: ({ place }, env) => databaseOf(place.object, env),
  OBJECT_SCHEMA: ({ place }, env) => schemaOf(place.object, env),
  OBJECT_NAME: ({ place }) => place.object.name,
  DOMAIN: ({ place }) => domainOf(place),
  COLUMN_NAME: ({ place }) => place.column,
};

const referencesOf = (name: string, places: (subject: Place, domain: string, site: CallSite) => Place[]): Entry =>
  tableFunction({
    names: [name],
    params: [fixed(text), fixed(text)],
    bind([objectName, domainName], site) {
      const { env } = site;
      const domain = String(domainName.constant).toUpperCase();
      const references = places(taggedPlace(domain, String(objectName.constant), site), domain, site).flatMap((place) =>
        tagsReaching(env.resolver.catalog, place.object, place.column).map((applied) => ({ ...applied, place })),
      );
      const result = tabulate(REFERENCE, references, env);
      return { columns: result.columns, sql: sql`SELECT * FROM ${env.relation(result)}` };
    },
  });

function columnsOf({ object }: Place, domain: string, { span }: CallSite): Place[] {
  if (domain !== 'TABLE' || !('columns' in object)) throw invalidObjectType(domain, span);
  return object.columns.map(({ name }) => ({ object, column: name }));
}

export const tagFunctions: readonly Entry[] = [
  getTag,
  referencesOf('TAG_REFERENCES', (subject) => [subject]),
  referencesOf('TAG_REFERENCES_ALL_COLUMNS', columnsOf),
];
