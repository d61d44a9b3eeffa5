import {
  columnNameIn,
  created,
  databaseOf,
  isTable,
  type KeyItem,
  keyItems,
  nameOf,
  referencedKey,
  schemaOf,
} from '../../compiler/information-schema/facts.js';
import { type Layout, nulls, through, trueFalse, whole } from '../../compiler/information-schema/layout.js';
import { common, type Listing, listing, type Request } from './listing.js';
import { relations } from './show-relations.js';

/** One column of a key. */
interface KeyPart extends KeyItem {
  readonly index: number;
}

const keyParts =
  (type: KeyItem['type']) =>
  (request: Request): KeyPart[] =>
    relations(request)
      .filter(isTable)
      .flatMap((table) => keyItems(table, request.env.resolver.catalog))
      .filter((key) => key.type === type)
      .flatMap((key) => key.columns.map((_, index) => ({ ...key, index })));

const keyPlace = (prefix: string): Layout<KeyPart> => ({
  [`${prefix}database_name`]: (key, env) => databaseOf(key.table, env),
  [`${prefix}schema_name`]: (key, env) => schemaOf(key.table, env),
  [`${prefix}table_name`]: (key) => key.table.name,
  [`${prefix}column_name`]: (key) => columnNameIn(key.table, key.columns[key.index]),
});

const KEY_SEQUENCE: Layout<KeyPart> = { key_sequence: whole((key) => key.index + 1) };

const KEY_NOTES: Layout<KeyPart> = { rely: (key) => trueFalse(key.rely), comment: (key) => key.comment };

const keys = (type: KeyItem['type']): Listing =>
  listing({
    level: 'table',
    items: keyParts(type),
    layout: { created_on: created, ...keyPlace(''), ...KEY_SEQUENCE, constraint_name: nameOf, ...KEY_NOTES },
  });

interface Link extends KeyPart {
  readonly target: KeyPart;
}

const links = (request: Request): Link[] =>
  keyParts('FOREIGN KEY')(request).flatMap((key) => {
    const target = referencedKey(key, request.env.resolver.catalog);
    return target ? [{ ...key, target: { ...target, columns: key.references?.columns ?? [], index: key.index } }] : [];
  });

const LINK: Layout<Link> = {
  created_on: created,
  ...through(keyPlace('pk_'), (link: Link) => link.target),
  ...keyPlace('fk_'),
  ...KEY_SEQUENCE,
  update_rule: 'NO ACTION',
  delete_rule: 'NO ACTION',
  fk_name: nameOf,
  pk_name: (link) => link.target.name,
  deferrability: 'NOT DEFERRABLE',
  ...KEY_NOTES,
};

function exportedLinks(request: Request): Link[] {
  const { catalog } = request.env.resolver;
  const [account = request.within] = catalog.lineage(request.within);
  return links({ ...request, within: account }).filter(({ target }) =>
    catalog.lineage(target.table).includes(request.within),
  );
}

export const KEY_LISTINGS: Readonly<Record<string, Listing>> = {
  'primary keys': keys('PRIMARY KEY'),
  'unique keys': keys('UNIQUE'),
  'imported keys': listing({ level: 'table', items: links, layout: LINK }),
  'exported keys': listing({ level: 'table', items: exportedLinks, layout: LINK }),
  // Only hybrid tables have indexes, and there are none here.
  indexes: listing({
    level: 'table',
    items: () => [],
    layout: {
      ...common('created_on name'),
      ...nulls('is_unique columns included_columns table'),
      ...common('database_name schema_name owner owner_role_type'),
    },
  }),
};
