/** How a view of INFORMATION_SCHEMA is declared. */

import type { CatalogObject, Database, ObjectKind, ObjectOf } from '../../catalog/objects.js';
import type { ResultColumn } from '../../connection/connection.js';
import type { Environment, StoredResult } from '../environment.js';
import type { Relation } from './facts.js';
import { columnsOf, type Layout, tabulate } from './layout.js';

/** One database as a view sees it: only what the roles hold a privilege on, whether or not they manage grants. */
export interface Survey {
  readonly env: Environment;
  readonly database: Database;
  list<Kind extends ObjectKind>(kind: Kind, within?: CatalogObject): ObjectOf<Kind>[];
  /** Tables and views, those of INFORMATION_SCHEMA among them. */
  relations(): Relation[];
  /** The strings that the reading query's WHERE looks for in a column, with `=` or IN. */
  sought(column: string): string[];
}

export interface SystemView {
  readonly comment: string;
  readonly columns: readonly ResultColumn[];
  read(survey: Survey): StoredResult;
}

export const systemView = <T>(
  comment: string,
  items: (survey: Survey) => readonly T[],
  layout: Layout<T>,
): SystemView => ({
  comment,
  columns: columnsOf(layout),
  read: (survey) => tabulate(layout, items(survey), survey.env),
});
