/** The properties of stages and file formats, and those that a table holds for its own stage. */

import type { DescribedKind } from '../../catalog/kinds.js';
import type { CatalogObject, Properties } from '../../catalog/objects.js';
import type { Environment } from '../../compiler/environment.js';
import { writtenOptions } from '../../compiler/files/written.js';
import { invalidOperation, invalidProperty } from '../../errors/ddl.js';
import { cloudOptionOnInternalStage, invalidLocation } from '../../errors/files.js';
import { at, fail } from '../../errors/sql-error.js';
import { CLOUD_OPTIONS, COPY_OPTIONS, DIRECTORY_OPTIONS } from '../../files/copy-options.js';
import { declaredFormat, FILE_FORMAT, formatType, readFormat } from '../../files/format.js';
import { CLOUD_URL } from '../../files/locations.js';
import { nested, type Option, readOptions, refused, scalarText, text } from '../../files/options.js';
import type { Property } from '../../sql/ast/ddl.js';

const url: Option<string> = {
  read: (written) => CLOUD_URL.exec(scalarText(written) ?? '')?.[0] ?? fail(invalidLocation(scalarText(written) ?? '')),
  fallback: '',
};

const COMMENT = text();

const STAGE_OPTIONS = {
  ...CLOUD_OPTIONS,
  COMMENT,
  FILE_FORMAT,
  COPY_OPTIONS,
  URL: url,
  DIRECTORY: nested((options) => readOptions(DIRECTORY_OPTIONS, options)),
  ENDPOINT: refused('ENDPOINT'),
};

const TABLE_OPTIONS = { STAGE_FILE_FORMAT: FILE_FORMAT, STAGE_COPY_OPTIONS: COPY_OPTIONS };

export const concernsFiles = (kind: DescribedKind, { name }: Pick<Property, 'name'>): boolean =>
  kind === 'stage' || kind === 'fileFormat' || (kind === 'table' && name in TABLE_OPTIONS);

function stageSettings(properties: readonly Property[], env: Environment, current?: CatalogObject): Properties {
  const unknown = (name: string): Error => invalidProperty(name, 'STAGE', at(properties, 0).span);
  const settings = readOptions(STAGE_OPTIONS, writtenOptions(properties, env), unknown);
  const encryption = String(settings.ENCRYPTION?.TYPE ?? 'SNOWFLAKE_FULL');
  const needsCloud =
    settings.URL || settings.CREDENTIALS || settings.STORAGE_INTEGRATION || !/^SNOWFLAKE_/.test(encryption);
  if (needsCloud && !(current?.properties ?? settings).URL) throw cloudOptionOnInternalStage();
  if (settings.FILE_FORMAT) declaredFormat(settings.FILE_FORMAT, env.resolver);
  return settings;
}

function formatSettings(properties: readonly Property[], env: Environment, current?: CatalogObject): Properties {
  const { COMMENT: comment, ...options } = writtenOptions(properties, env);
  const settings = readFormat(options, current?.properties);
  if (current && settings.TYPE && settings.TYPE !== formatType(current.properties)) {
    throw invalidOperation('File format type cannot be changed.');
  }
  return { ...settings, ...readOptions({ COMMENT }, comment ? { COMMENT: comment } : {}) };
}

/** Reads the properties for which `concernsFiles` holds. `current` is the object that is being altered. */
export function fileSettings(
  kind: DescribedKind,
  properties: readonly Property[],
  env: Environment,
  current?: CatalogObject,
): Properties {
  if (kind === 'table') return readOptions(TABLE_OPTIONS, writtenOptions(properties, env));
  return (kind === 'stage' ? stageSettings : formatSettings)(properties, env, current);
}
