/** A Singer catalog, and what it selects. */

export interface Schema {
  readonly type?: string | readonly string[];
  readonly format?: string;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly [keyword: string]: unknown;
}

export interface Metadata {
  readonly inclusion?: string;
  readonly selected?: boolean | null;
  readonly 'selected-by-default'?: boolean | null;
  readonly 'schema-name'?: string;
  readonly 'table-key-properties'?: readonly string[];
  readonly 'replication-key'?: string;
  readonly 'replication-method'?: string;
  readonly 'forced-replication-method'?: string;
}

export interface CatalogEntry {
  readonly tap_stream_id: string;
  readonly stream?: string;
  readonly table_name?: string;
  readonly replication_method?: string;
  readonly replication_key?: string;
  readonly key_properties?: readonly string[];
  readonly is_view?: boolean;
  readonly schema: Schema;
  readonly metadata?: readonly { readonly breadcrumb: readonly string[]; readonly metadata: Metadata }[];
}

export const hasType = ({ type }: Schema, name: string): boolean => [type].flat().includes(name);

export function metadataOf({ metadata = [] }: CatalogEntry, path: readonly string[] = []): Metadata {
  const wanted = path.flatMap((name) => ['properties', name]);
  const isAt = (breadcrumb: readonly string[]): boolean =>
    breadcrumb.length === wanted.length && breadcrumb.every((step, i) => step === wanted[i]);
  return metadata.find(({ breadcrumb }) => isAt(breadcrumb))?.metadata ?? {};
}

function isChosen(metadata: Metadata, otherwise: boolean): boolean {
  if (metadata.inclusion === 'unsupported' || metadata.inclusion === 'automatic')
    return metadata.inclusion === 'automatic';
  return metadata.selected ?? metadata['selected-by-default'] ?? otherwise;
}

export const isSelected = (entry: CatalogEntry): boolean => isChosen(metadataOf(entry), !entry.metadata?.length);

/** The schema without the properties that are not selected. */
export function selectedSchema(entry: CatalogEntry, schema = entry.schema, path: readonly string[] = []): Schema {
  if (!schema.properties) return schema;
  const chosen = Object.entries(schema.properties).filter(([name]) =>
    isChosen(metadataOf(entry, [...path, name]), true),
  );
  return withProperties(
    schema,
    chosen.map(([name, property]) => [name, selectedSchema(entry, property, [...path, name])]),
  );
}

/** The paths to the members of a property's document that are not selected. */
export const deselectedMembers = ({ metadata = [] }: CatalogEntry, property: string): string[][] =>
  metadata
    .filter(
      ({ breadcrumb, metadata: own }) => breadcrumb.length > 2 && breadcrumb[1] === property && !isChosen(own, true),
    )
    .map(({ breadcrumb }) => breadcrumb.filter((_, i) => i > 1 && i % 2 === 1));

export function withProperties(schema: Schema, properties: Iterable<readonly [string, Schema]>): Schema {
  const kept = Object.fromEntries(properties);
  return {
    ...schema,
    properties: kept,
    ...(schema.required && { required: schema.required.filter((name) => Object.hasOwn(kept, name)) }),
  };
}
