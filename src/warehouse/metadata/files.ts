/** SHOW and DESCRIBE for stages and file formats. */

import {
  type FileFormat,
  type Properties,
  type PropertyValue,
  type Stage,
  textProperty,
} from '../../catalog/objects.js';
import type { Environment, StoredResult } from '../../compiler/environment.js';
import { type Layout, nulls, tabulate, yn } from '../../compiler/information-schema/layout.js';
import { DIRECTORY_OPTIONS, STORED_COPY_OPTIONS } from '../../files/copy-options.js';
import { declaredFormat, FORMAT_OPTIONS, formatType } from '../../files/format.js';
import { cloudOf, hasDirectory, heldOptions } from '../../files/locations.js';
import { type OptionTable, text } from '../../files/options.js';
import { common, type Listing, listing } from './listing.js';

interface Setting {
  readonly parent: string;
  readonly name: string;
  readonly value: PropertyValue;
  readonly fallback: PropertyValue;
}

const settingsOf = (parent: string, table: OptionTable, given: Properties = {}): Setting[] =>
  Object.entries(table).map(([name, { fallback }]) => ({ parent, name, fallback, value: given[name] ?? fallback }));

const formatSettings = (given: Properties): Setting[] =>
  settingsOf('STAGE_FILE_FORMAT', FORMAT_OPTIONS[formatType(given)], given);

/** An option for characters that has none is spelt NONE. */
const spelt = (name: string, value: PropertyValue): PropertyValue =>
  value === '' && /DELIMITER|ESCAPE|ENCLOSED/.test(name) ? 'NONE' : value;

const escaped = (value: unknown): string => JSON.stringify(String(value)).slice(1, -1);

function shown(name: string, value: PropertyValue): string {
  if (Array.isArray(value)) return `[${value.map(escaped).join(', ')}]`;
  if (name === 'URL') return value ? JSON.stringify([value]) : '';
  return value === Number.POSITIVE_INFINITY ? '' : escaped(spelt(name, value));
}

const PROPERTY_TYPES: Readonly<Record<string, string>> = { string: 'String', number: 'Integer', boolean: 'Boolean' };

const SETTING: Layout<Setting> = {
  property: ({ name }) => name,
  property_type: ({ name, fallback }) => (name === 'SIZE_LIMIT' ? 'Long' : (PROPERTY_TYPES[typeof fallback] ?? 'List')),
  property_value: ({ name, value }) => shown(name, value),
  property_default: ({ name, fallback }) => shown(name, fallback),
};

export function describeFiles(object: Stage | FileFormat, env: Environment): StoredResult {
  if (object.kind === 'fileFormat') return tabulate(SETTING, formatSettings(object.properties), env);
  const format = heldOptions(object, 'FILE_FORMAT') ?? {};
  const settings = [
    ...(format.FORMAT_NAME
      ? settingsOf('STAGE_FILE_FORMAT', { FORMAT_NAME: text() }, format)
      : formatSettings(declaredFormat(format, env.resolver))),
    ...settingsOf('STAGE_COPY_OPTIONS', STORED_COPY_OPTIONS, heldOptions(object, 'COPY_OPTIONS')),
    ...settingsOf('STAGE_LOCATION', { URL: text() }, object.properties),
    ...settingsOf('DIRECTORY', DIRECTORY_OPTIONS, object.properties.DIRECTORY as Properties | undefined).slice(0, 2),
  ];
  return tabulate<Setting>({ parent_property: ({ parent }) => parent, ...SETTING }, settings, env);
}

function stageType({ properties, session }: Stage): string {
  const unencrypted = (properties.ENCRYPTION as Properties | undefined)?.TYPE === 'SNOWFLAKE_SSE';
  const words = [
    properties.URL ? 'EXTERNAL' : 'INTERNAL',
    session !== undefined && 'TEMPORARY',
    unencrypted && 'NO CSE',
  ];
  return words.filter(Boolean).join(' ');
}

const optionsJson = ({ properties }: FileFormat): string =>
  JSON.stringify(
    Object.fromEntries(
      formatSettings(properties).map(({ name, value }) => [
        name,
        spelt(name, value) === '' ? null : spelt(name, value),
      ]),
    ),
  );

export const FILE_LISTINGS: Readonly<Record<string, Listing>> = {
  stages: listing<Stage>({
    level: 'schema',
    items: ({ env, within }) => env.resolver.list('stage', within),
    layout: {
      ...common('created_on name database_name schema_name'),
      url: (stage) => textProperty(stage, 'URL') ?? '',
      has_credentials: ({ properties }) => yn(properties.CREDENTIALS),
      has_encryption_key: 'N',
      ...common('owner comment'),
      region: null,
      type: stageType,
      cloud: cloudOf,
      notification_channel: null,
      storage_integration: (stage) => textProperty(stage, 'STORAGE_INTEGRATION'),
      ...nulls('endpoint'),
      ...common('owner_role_type'),
      directory_enabled: (stage) => yn(hasDirectory(stage)),
    },
  }),
  'file formats': listing<FileFormat>({
    level: 'schema',
    items: ({ env, within }) => env.resolver.list('fileFormat', within),
    layout: {
      ...common('created_on name database_name schema_name'),
      type: ({ properties }) => formatType(properties),
      ...common('owner comment'),
      format_options: optionsJson,
      ...common('owner_role_type'),
    },
  }),
};
