/** How one subject of SHOW is declared, and the filters that all of them share. */

import { type CatalogObject, type ObjectKind, textProperty } from '../../catalog/objects.js';
import { matchesLike } from '../../common/like.js';
import type { Environment, StoredResult } from '../../compiler/environment.js';
import {
  commentOf,
  created,
  databaseOf,
  nameOf,
  ownerOf,
  roleType,
  schemaOf,
} from '../../compiler/information-schema/facts.js';
import { instant, type Layout, pick, tabulate } from '../../compiler/information-schema/layout.js';
import { emptyPage } from '../../errors/metadata.js';
import type { Show } from '../../sql/ast/statement.js';

export interface Request {
  readonly show: Show;
  readonly env: Environment;
  /** The account, database, schema, table or view to look in. */
  readonly within: CatalogObject;
}

export interface Listing {
  /** The narrowest kind of object that it can be asked about. */
  readonly level: 'account' | 'user' | 'database' | 'schema' | 'table';
  read(request: Request): StoredResult;
}

interface Declaration<T> {
  readonly level: Listing['level'];
  items(request: Request): readonly T[];
  /** Fetches what the full layout needs to know about the chosen items. */
  prepare?(items: readonly T[], env: Environment): void;
  readonly layout: Layout<T>;
  /** Without it, TERSE changes nothing. */
  readonly terse?: Layout<T>;
  /** Whether STARTS WITH and LIMIT apply. Snowflake accepts them, to no effect, on the other subjects. */
  readonly paged?: boolean;
}

function page<T extends { readonly name: string }>(
  items: readonly T[],
  { startsWith = '', from, limit, span }: Show,
): T[] {
  if (limit === 0) throw emptyPage(span);
  return items.filter(({ name }) => name.startsWith(startsWith) && (from === undefined || name > from)).slice(0, limit);
}

/** HISTORY adds the time of dropping, after the owner or the retention time. */
function withDroppedOn<T>(layout: Layout<T>): Layout<T> {
  const entries = Object.entries(layout);
  const position = entries.findIndex(([name]) => name === 'retention_time') + 1 || entries.length;
  const droppedOn = instant((item: T) => (item as Partial<CatalogObject>).droppedAt);
  return Object.fromEntries(entries.toSpliced(position, 0, ['dropped_on', droppedOn]));
}

export const listing = <T extends { readonly name: string }>(declaration: Declaration<T>): Listing => ({
  level: declaration.level,
  read(request) {
    const { show, env } = request;
    const matching = declaration.items(request).filter(matchesLike(show.like));
    const items = declaration.paged ? page(matching, show) : matching;
    const layout = (show.terse && declaration.terse) || declaration.layout;
    if (layout === declaration.layout) declaration.prepare?.(items, env);
    return tabulate(show.history ? withDroppedOn(layout) : layout, items, env);
  },
});

/** The columns that most subjects share. SHOW gives empty text where INFORMATION_SCHEMA gives NULL. */
const COMMON: Layout<CatalogObject> = {
  created_on: created,
  name: nameOf,
  database_name: databaseOf,
  schema_name: schemaOf,
  owner: (object, env) => ownerOf(object, env) ?? '',
  comment: (object) => commentOf(object) ?? '',
  owner_role_type: (object, env) => roleType(object.owner, env) ?? '',
};

export const common = (names: string): Layout<CatalogObject> => pick(COMMON, names);

export const terse = <T extends CatalogObject>(kind: Layout<T>[string]): Layout<T> => ({
  ...common('created_on name'),
  kind,
  ...common('database_name schema_name'),
});

/** Every object of a kind in the place asked about. */
export const allOf =
  <Kind extends ObjectKind>(kind: Kind) =>
  ({ env, within, show }: Request) =>
    env.resolver.list(kind, within, { includeDropped: show.history });

/** A property of the session's user, such as DEFAULT_ROLE. */
export function userSetting({ resolver }: Environment, name: string): string | undefined {
  const user = resolver.catalog.get(resolver.viewpoint.user, 'user');
  return (user && textProperty(user, name)?.toUpperCase()) ?? undefined;
}
