/** What the statements common to all objects must also do for streams, tasks, dynamic tables and pipes. */

import { randomUUID } from 'node:crypto';
import type { Change } from '../../catalog/change.js';
import { keywordOf } from '../../catalog/kinds.js';
import type { CatalogObject, Definition } from '../../catalog/objects.js';
import { type Derivation, isDynamic, type Stream, type Task } from '../../catalog/pipelines.js';
import { invalidProperty } from '../../errors/ddl.js';
import type { Span } from '../../errors/sql-error.js';
import type { Settings } from '../ddl/properties.js';
import type { Run } from '../run.js';
import { checkDynamicTable } from './dynamic-tables.js';
import { beginEdit, finishEdit } from './task-edits.js';

/** Only CREATE sets these. */
const FIXED = ['APPEND_ONLY', 'AUTO_INGEST', 'INITIALIZE', 'INSERT_ONLY', 'REFRESH_MODE', 'SHOW_INITIAL_ROWS'];

/** The settings for which OPERATE is enough. */
const OPERATED = ['INITIALIZATION_WAREHOUSE', 'LAG', 'PIPE_EXECUTION_PAUSED', 'TARGET_LAG', 'WAREHOUSE'];

export const isOperation = (object: CatalogObject, names: readonly string[]): boolean =>
  (object.kind === 'pipe' || isDynamic(object)) && names.every((name) => OPERATED.includes(name));

/** Completes a SET or UNSET. `object` is as it was before. */
export function finishSetting(change: Change, run: Run, object: CatalogObject, settings: Settings, span: Span): void {
  const fixed = FIXED.find((name) => name in settings);
  if (fixed) throw invalidProperty(fixed, keywordOf(object), span);
  if (isDynamic(object)) checkDynamicTable(change.latest(object), run);
  if (object.kind !== 'task') return;
  beginEdit(change, object);
  finishEdit(change, object, settings, run.resolver);
}

/** Gives the id of an object's copy, or the same id for one that is not being copied. */
type Mapping = (id: number) => number;

/** The rows of a copied table count as older than any commit, so the offset skips them. */
export const copiedStream = (stream: Definition<Stream>, idOf: Mapping): Definition => ({
  ...stream,
  source: idOf(stream.source),
  tables: stream.tables.map(idOf),
});

/** A copy is suspended and has no past. A root has one finalizer, so only a copied root keeps a copied one. */
export function copiedTask(
  { properties, body, condition, after, finalizes }: Definition<Task>,
  idOf: Mapping,
): Definition {
  const root = finalizes === undefined || idOf(finalizes) === finalizes ? undefined : idOf(finalizes);
  return { kind: 'task', uuid: randomUUID(), properties, body, condition, after: after.map(idOf), finalizes: root };
}

export const copiedDerivation = (dynamic: Derivation | undefined): Derivation | undefined =>
  dynamic && { ...dynamic, suspended: true, cloned: true };
