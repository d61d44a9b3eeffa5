/** Object tags, and their values on objects and columns. */

import type { Catalog } from './catalog.js';
import type { CatalogObject, ObjectBase } from './objects.js';

/** ALLOWED_VALUES is among its properties. */
export interface Tag extends ObjectBase {
  readonly kind: 'tag';
}

/** It counts only while its tag exists. */
export interface TagUse {
  /** The tag's id. */
  readonly tag: number;
  readonly value: string;
  /** The name of the column that has it, if the object itself does not. */
  readonly column?: string | undefined;
}

/** Undefined when any value is allowed. */
export const allowedValues = ({ properties }: Tag): readonly string[] | undefined =>
  properties.ALLOWED_VALUES as readonly string[] | undefined;

/** The tags that are set directly on an object, or on one of its columns. */
export const tagsOn = (catalog: Catalog, object: CatalogObject, column?: string): { tag: Tag; value: string }[] =>
  (object.tags ?? []).flatMap((use) => {
    const tag = use.column === column && catalog.get(use.tag, 'tag');
    return tag ? [{ tag, value: use.value }] : [];
  });

/** A tag's value, and the object or column on which it is set. */
export interface AppliedTag {
  readonly tag: Tag;
  readonly value: string;
  readonly object: CatalogObject;
  readonly column: string | undefined;
}

/** A column inherits tags from its table, and an object from what holds it. The nearest value of each counts. */
export function tagsReaching(catalog: Catalog, object: CatalogObject, column?: string): AppliedTag[] {
  const own = tagsOn(catalog, object, column).map((use) => ({ ...use, object, column }));
  if (object.kind === 'account') return own;
  const inherited = tagsReaching(catalog, column === undefined ? catalog.existing(object.parent) : object);
  return [...own, ...inherited.filter(({ tag }) => !own.some((use) => use.tag === tag))];
}
