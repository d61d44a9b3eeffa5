/** Finds what `@stage/path`, `@%table/path`, `@~/path` or a cloud URL stands for, under a resolver's rights. */

import type { RE2JS } from 're2js';
import { type CatalogObject, type Properties, textProperty } from '../catalog/objects.js';
import type { Resolver } from '../catalog/resolver.js';
import { doesNotExist } from '../errors/catalog.js';
import { invalidLocation, remoteFileMissing } from '../errors/files.js';
import { fail, type Span } from '../errors/sql-error.js';
import { invalidRegularExpression } from '../errors/string.js';
import { formatName } from '../sql/identifiers.js';
import { tryParseObjectName } from '../sql/parse.js';
import { re2 } from '../types/re2.js';
import { checkPath, type Folder, type StagedFile } from './folder.js';
import { completeFormat, declaredFormat, type Format } from './format.js';
import type { FileStore } from './store.js';

export const CLOUD_URL = /^((?:s3|s3gov|s3china|s3compat|gcs|azure):\/\/[^/]+)\/?(.*)$/is;

const STAGE_PATH = /^@((?:"[^"]*"|[^/"])+)\/?(.*)$/s;
const TABLE_MARK = /^((?:(?:"[^"]*"|[^."]*)\.)*)(?:%|(")%)/;

export interface Location {
  /** As it was written. */
  readonly text: string;
  /** The stage, table or user that owns the files. A bare cloud URL has none. */
  readonly holder: CatalogObject | undefined;
  readonly folder: Folder;
  /** A path within the stage, or the start of one. */
  readonly path: string;
  /** An external stage's URL, with a closing slash. */
  readonly url: string | undefined;
}

/** What finding a location takes. A compiler's Environment is one. */
export interface Finder {
  readonly files: FileStore;
  readonly resolver: Resolver;
}

function tableStage(parts: readonly string[], resolver: Resolver, span?: Span): CatalogObject {
  const lookup = { action: 'SELECT', span };
  const table = resolver.find('table', parts, lookup);
  if (table && resolver.rights.owns(table)) return table;
  const name = resolver.qualified('table', parts, lookup);
  throw doesNotExist('Stage', formatName(name.with(-1, `%${name.at(-1)}`)), span);
}

function holderOf(name: string, access: 'READ' | 'WRITE', resolver: Resolver, span?: Span): CatalogObject {
  // Under owner's rights there is no user, and so no user's stage.
  if (name === '~')
    return resolver.catalog.get(resolver.viewpoint.user, 'user') ?? fail(doesNotExist('Stage', '~', span));
  const parts = tryParseObjectName(name.replace(TABLE_MARK, '$1$2')) ?? fail(invalidLocation(`@${name}`, span));
  if (TABLE_MARK.test(name)) return tableStage(parts, resolver, span);
  const stage = resolver.object('stage', parts, { action: 'SELECT', span });
  resolver.rights.require(stage, stage.properties.URL ? 'USAGE' : access, span);
  return stage;
}

export function locate({ files, resolver }: Finder, text: string, access: 'READ' | 'WRITE', span?: Span): Location {
  const [, bucket, key = ''] = CLOUD_URL.exec(text) ?? [];
  if (bucket) {
    const split = key.lastIndexOf('/') + 1;
    const url = `${bucket}/${key.slice(0, split)}`;
    return { text, holder: undefined, folder: files.folderAt(url), path: checkPath(key.slice(split)), url };
  }
  const [, name = '', path = ''] = STAGE_PATH.exec(text.trim()) ?? fail(invalidLocation(text, span));
  const holder = holderOf(name, access, resolver, span);
  const url = holder.kind === 'stage' ? textProperty(holder, 'URL')?.replace(/\/?$/, '/') : undefined;
  return { text, holder, folder: url ? files.folderAt(url) : files.folderOf(holder.id), path: checkPath(path), url };
}

/** The path of a file of this name in the folder that a location names. */
export const pathWithin = ({ path }: Pick<Location, 'path'>, name: string): string =>
  checkPath(path === '' || path.endsWith('/') ? path + name.replace(/^\//, '') : `${path}/${name.replace(/^\//, '')}`);

/** A file's name as LIST and COPY report it. */
export function listedName({ holder, url }: Location, path: string): string {
  if (url) return url + path;
  return holder?.kind === 'stage' ? `${holder.name.toLowerCase()}/${path}` : path;
}

/** A file's name as METADATA$FILENAME reports it: in cloud storage, from the bucket down. */
export const storedName = ({ url }: Location, path: string): string => (CLOUD_URL.exec(url ?? '')?.[2] ?? '') + path;

function compilePattern(pattern: string): RE2JS {
  try {
    return re2().RE2JS.compile(pattern);
  } catch (error) {
    throw invalidRegularExpression(pattern, (error as Error).message);
  }
}

export interface FileChoice {
  /** Names beneath the location. They take precedence over a pattern, and each must exist. */
  readonly FILES?: readonly string[];
  /** It must match a file's whole name. */
  readonly PATTERN?: string;
}

/** The files under a location. */
export function listFiles(location: Location, { FILES = [], PATTERN }: FileChoice = {}): StagedFile[] {
  const { folder, path, text } = location;
  if (FILES.length > 0) {
    const missing = (name: string) => remoteFileMissing(`${text.replace(/\/$/, '')}/${name}`);
    return [...new Set(FILES)].map((name) => folder.find(pathWithin(location, name)) ?? fail(missing(name)));
  }
  const files = folder.list(path);
  if (!PATTERN) return files;
  const pattern = compilePattern(PATTERN);
  const names = (file: StagedFile): string[] => [listedName(location, file.path), storedName(location, file.path)];
  return files.filter((file) => names(file).some((name) => pattern.matches(name)));
}

/** The one file that a location names exactly, which the resolver's roles may read. */
export function findFile(finder: Finder, text: string): StagedFile {
  const { folder, path } = locate(finder, text, 'READ');
  return folder.find(path) ?? fail(remoteFileMissing(text));
}

/** The FILE_FORMAT or COPY_OPTIONS that a named stage holds, or that a table holds for its own stage. */
export const heldOptions = (
  holder: CatalogObject | undefined,
  name: 'FILE_FORMAT' | 'COPY_OPTIONS',
): Properties | undefined =>
  holder?.properties[holder.kind === 'table' ? `STAGE_${name}` : name] as Properties | undefined;

/** A statement's format replaces its stage's entirely, and that replaces the table's. */
export function formatFor(
  resolver: Resolver,
  given: Properties | undefined,
  ...holders: (CatalogObject | undefined)[]
): Format {
  const holder = given ? undefined : holders.find((candidate) => heldOptions(candidate, 'FILE_FORMAT'));
  const declared = given ?? heldOptions(holder, 'FILE_FORMAT') ?? {};
  const finder = holder ? resolver.within(resolver.catalog.existing(holder.parent)) : resolver;
  return completeFormat(declaredFormat(declared, finder));
}

export const hasDirectory = ({ properties }: CatalogObject): boolean =>
  (properties.DIRECTORY as Properties | undefined)?.ENABLE === true;

const CLOUDS: Readonly<Record<string, string>> = { s3: 'AWS', gc: 'GCP', az: 'AZURE' };

export const cloudOf = (stage: CatalogObject): string | undefined =>
  CLOUDS[textProperty(stage, 'URL')?.slice(0, 2).toLowerCase() ?? ''];

/** What load history knows a location's stage by. */
export const originOf = ({ url, holder }: Location): string => url ?? String(holder?.id);
