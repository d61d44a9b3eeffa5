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

/** A column inherits a tag from its table, and an object from what holds it. The nearest value counts. */
export function tagValue(catalog: Catalog, tag: Tag, object: CatalogObject, column?: string): string | null {
  const own = object.tags?.find((use) => use.tag === tag.id && use.column === column);
  if (own) return own.value;
  if (column !== undefined) return tagValue(catalog, tag, object);
  return object.kind === 'account' ? null : tagValue(catalog, tag, catalog.existing(object.parent));
}
