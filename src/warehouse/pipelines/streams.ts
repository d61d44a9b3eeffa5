/** CREATE STREAM. */

import type { Change } from '../../catalog/change.js';
import type { CatalogObject, Table, View } from '../../catalog/objects.js';
import type { Stream } from '../../catalog/pipelines.js';
import { Compilation } from '../../compiler/binder/compilation.js';
import { Scope } from '../../compiler/binder/scope.js';
import { checkAppendable, checkTracked } from '../../compiler/binder/sources/changes.js';
import { bindMoment } from '../../compiler/binder/sources/tables.js';
import { survey } from '../../compiler/binder/sources/tracking.js';
import { missingObject, requireObject } from '../../compiler/object-reference.js';
import { invalidOperation } from '../../errors/ddl.js';
import type { CreateStream } from '../../sql/ast/pipelines.js';
import { type Add, containerFor, create } from '../ddl/create.js';
import { fieldsFor, readSettings, type Settings } from '../ddl/properties.js';
import type { Outcome, Run } from '../run.js';

const SEARCH = { action: 'CREATE STREAM' };
const MODES = ['APPEND_ONLY', 'SHOW_INITIAL_ROWS'];

function plan({ source: reference, at, span }: CreateStream, settings: Settings, scope: Scope) {
  const { env } = scope;
  const source = requireObject(reference, env, SEARCH) as Table | View;
  env.resolver.rights.require(source, 'SELECT', span);
  const found = survey(source, scope, span);
  if (settings.APPEND_ONLY) checkAppendable(found, span);
  if (at) checkTracked(found, span);
  const { tables } = found;
  const commit = at
    ? env.pipelines.commitAt(tables, bindMoment(at, scope), at.span)
    : env.pipelines.latestCommit(tables);
  return { source, found, commit };
}

/** An open transaction may go on changing the table, so this is not an alteration that waits for it. */
function track(change: Change, object: Table | View, { resolver }: Run): void {
  if (object.properties.CHANGE_TRACKING) return;
  resolver.rights.require(object, 'OWNERSHIP');
  change.update(object, fieldsFor({ CHANGE_TRACKING: true }, change.latest(object).properties));
}

export async function createStream(statement: CreateStream, run: Run): Promise<Outcome> {
  const settings = await readSettings('stream', statement.properties, run);
  containerFor(run, statement, { kind: 'stream' });
  const { source, found, commit } = await run.compile((env) =>
    plan(statement, settings, Scope.root(new Compilation(env))),
  );
  const build = (add: Add, change: Change): void => {
    for (const object of found.objects.values()) {
      if (!run.catalog.record(object.id)) throw missingObject(statement.source, run.env, SEARCH);
      track(change, object, run);
    }
    add({
      kind: 'stream',
      source: source.id,
      sourceKind: source.kind,
      tables: found.tables.map(({ id }) => id),
      offset: { commit, time: change.now },
      initial: !!settings.SHOW_INITIAL_ROWS,
      ...fieldsFor(settings),
    });
  };
  const alter = (existing: CatalogObject, change: Change): void => {
    const isSame = (name: string): boolean => !existing.properties[name] === !settings[name];
    if ((existing as Stream).source !== source.id || !MODES.every(isSame) || statement.at) {
      throw invalidOperation('Only the comment of a stream can be altered.', statement.span);
    }
    change.alter(existing, fieldsFor(settings));
  };
  return create(run, statement, { kind: 'stream' }, { build, alter });
}
