/** Sets tags on objects and columns, and keeps them in step with the columns. */

import type { Change } from '../../catalog/change.js';
import type { CatalogObject } from '../../catalog/objects.js';
import { allowedValues, type Tag, type TagUse, tagsOn } from '../../catalog/tags.js';
import { nameParts } from '../../compiler/binder/names.js';
import { invalidOperation } from '../../errors/ddl.js';
import type { ColumnDefinition, TagAction, TagSetting } from '../../sql/ast/table.js';
import type { Field } from '../../types/data-type.js';
import type { Run } from '../run.js';
import { columnNamed } from './columns.js';

const MAX_VALUE_LENGTH = 256;
const MAX_TAGS = 50;

function checkValue(tag: Tag, value: string): void {
  if ([...value].length > MAX_VALUE_LENGTH) {
    throw invalidOperation(`The value of a tag cannot exceed ${MAX_VALUE_LENGTH} characters.`);
  }
  if (allowedValues(tag)?.includes(value) === false) {
    throw invalidOperation(`Value '${value}' is not allowed by the specified allowed_values for tag '${tag.name}'.`);
  }
}

export function setTags(
  change: Change,
  { resolver, env, catalog }: Run,
  object: CatalogObject,
  { column: written, settings }: Pick<TagAction, 'column' | 'settings'>,
): void {
  const column = written && columnNamed<Field>('columns' in object ? object.columns : [], written).name;
  for (const { tag: name, value } of settings) {
    const tag = resolver.object('tag', nameParts(name, env), { action: 'APPLY', span: name.span });
    if (!resolver.rights.holdsGlobally('APPLY TAG')) resolver.rights.require(tag, 'APPLY');
    if (value !== undefined) checkValue(tag, value);
    const others = change.latest(object).tags?.filter((use) => use.tag !== tag.id || use.column !== column) ?? [];
    const tagged = change.alter(object, {
      tags: value === undefined ? others : [...others, { tag: tag.id, value, column }],
    });
    if (tagsOn(catalog, tagged, column).length > MAX_TAGS) {
      throw invalidOperation(`An object or column cannot have more than ${MAX_TAGS} tags.`, name.span);
    }
  }
}

export interface TagDeclarations {
  readonly tags?: readonly TagSetting[] | undefined;
  readonly columns?: readonly ColumnDefinition[];
}

export const declaresTags = ({ tags, columns = [] }: TagDeclarations): boolean =>
  !!tags || columns.some((column) => column.tags);

/** Sets the tags that a CREATE or ADD COLUMN names. */
export function declareTags(change: Change, run: Run, object: CatalogObject, declared: TagDeclarations): void {
  if (declared.tags) setTags(change, run, object, { settings: declared.tags });
  for (const { name, tags } of declared.columns ?? []) {
    if (tags) setTags(change, run, object, { column: name, settings: tags });
  }
}

export function changeAllowedValues(change: Change, tag: Tag, adds: boolean, values: readonly string[]): void {
  const current = allowedValues(tag) ?? [];
  const allowed = adds ? [...new Set([...current, ...values])] : current.filter((value) => !values.includes(value));
  if (adds || allowedValues(tag)) change.alter(tag, { properties: { ...tag.properties, ALLOWED_VALUES: allowed } });
}

export const tagsAfterRename = ({ tags }: CatalogObject, from: string, to: string): TagUse[] | undefined =>
  tags?.map((use) => (use.column === from ? { ...use, column: to } : use));
