/** CREATE PIPE, and ALTER PIPE … REFRESH, which loads new files in the background with the pipe's COPY. */

import type { Pipe } from '../../catalog/pipelines.js';
import { DAY } from '../../common/durations.js';
import { type Layout, tabulate } from '../../compiler/information-schema/layout.js';
import { invalidProperty, invalidPropertyValue } from '../../errors/ddl.js';
import { invalidPipe } from '../../errors/pipelines.js';
import { unsupported } from '../../errors/sql-error.js';
import type { StagedFile } from '../../files/folder.js';
import { pathWithin } from '../../files/locations.js';
import type { CopyIntoTable } from '../../sql/ast/files.js';
import type { CreatePipe, RefreshPipe } from '../../sql/ast/pipelines.js';
import { parseStatement } from '../../sql/parse.js';
import { findTarget } from '../ddl/alter.js';
import { createObject, draftObject } from '../ddl/create.js';
import { fieldsFor, readSettings } from '../ddl/properties.js';
import { filesToLoad, loadFiles } from '../files/load.js';
import { planLoad } from '../files/load-plan.js';
import { type Outcome, type Run, status } from '../run.js';
import type { Services } from '../services.js';
import type { StatementRun } from '../statement-run.js';
import { executeAsOwner } from './owner-session.js';

const STATEMENT_OPTIONS = ['FILES', 'FORCE', 'PURGE', 'RETURN_FAILED_ONLY', 'SIZE_LIMIT', 'VALIDATION_MODE'];

/** REFRESH passes over files that were staged longer ago. */
const OLDEST_FILE = 7 * DAY;

export async function createPipe(statement: CreatePipe, run: Run): Promise<Outcome> {
  const { node: copy, text } = statement.copy;
  const settings = await readSettings('pipe', statement.properties, run);
  if (settings.AUTO_INGEST) throw unsupported('AUTO_INGEST', statement.span);
  if (copy.kind !== 'copyIntoTable') throw invalidPipe('it must copy into a table.', copy.span);
  const option = copy.options.find(({ name }) => STATEMENT_OPTIONS.includes(name));
  if (option) throw invalidPipe(`the copy option ${option.name} is not supported.`, option.span);
  const definition = { kind: 'pipe', definition: text, ...fieldsFor(settings) } as const;
  const draft = draftObject(run, statement, definition);
  const lookups = { resolver: run.resolver.within(run.catalog.existing(draft.parent)), bind: () => undefined };
  const { options } = await run.compile((env) => planLoad(copy, env, { pipe: draft.id }), lookups);
  if (options.ON_ERROR === 'ABORT_STATEMENT') throw invalidPipe('ON_ERROR cannot be ABORT_STATEMENT.', copy.span);
  return createObject(run, statement, definition);
}

async function asPipe<T>(
  services: Services,
  pipe: Pipe,
  work: (copy: CopyIntoTable, run: StatementRun) => Promise<T>,
): Promise<T> {
  const copy = parseStatement(pipe.definition) as CopyIntoTable;
  let result: T | undefined;
  const handle = async (run: StatementRun): Promise<Outcome> => {
    result = await work(copy, run);
    return status();
  };
  await executeAsOwner(services, pipe, { text: pipe.definition, statement: copy, handle });
  return result as T;
}

function filterOf({ properties }: RefreshPipe): { prefix: string; after: number } {
  const filter = { prefix: '', after: -Infinity };
  for (const { name, value, span } of properties) {
    if (name !== 'PREFIX' && name !== 'MODIFIED_AFTER') throw invalidProperty(name, 'PIPE', span);
    if (value.kind !== 'string') throw invalidPropertyValue(name, value.kind, span);
    if (name === 'PREFIX') filter.prefix = value.value;
    // Without an offset, the time would be read in this machine's zone.
    else filter.after = /T.*(Z|[+-]\d\d:?\d\d)$/.test(value.value) ? Date.parse(value.value) : Number.NaN;
    if (Number.isNaN(filter.after)) throw invalidPropertyValue(name, value.value, span);
  }
  return filter;
}

async function load(services: Services, pipe: Pipe, paths: readonly string[]): Promise<void> {
  const { pendingFiles } = services.scheduler;
  const pending = pendingFiles.get(pipe.id) ?? new Set();
  const chosen = new Set(paths);
  pendingFiles.set(pipe.id, pending);
  for (const path of paths) pending.add(path);
  try {
    await asPipe(services, pipe, (copy, run) =>
      loadFiles(copy, run, { pipe: pipe.id, choose: ({ path }) => chosen.has(path) }),
    );
  } finally {
    for (const path of paths) pending.delete(path);
  }
}

const SENT: Layout<string> = { File: (name) => name, Status: 'SENT' };

export async function refreshPipe(statement: RefreshPipe, run: Run): Promise<Outcome> {
  const { services } = run;
  const { prefix, after } = filterOf(statement);
  const pipe = findTarget(statement, run) as Pipe | undefined;
  if (!pipe) return status();
  run.resolver.rights.require(pipe, 'OPERATE');
  if (pipe.properties.PIPE_EXECUTION_PAUSED) throw unsupported('REFRESH of a paused pipe', statement.span);
  const isRecent = ({ modifiedAt }: StagedFile): boolean =>
    modifiedAt > Math.max(after, services.clock.now() - OLDEST_FILE);
  const { root, paths } = await asPipe(services, pipe, async (copy, own) => {
    const plan = await own.compile((env) => planLoad(copy, env, { pipe: pipe.id, choose: isRecent }));
    const start = prefix && pathWithin(plan.location, prefix);
    const fresh = filesToLoad(plan, own).map(({ path }) => path);
    const pending = services.scheduler.pendingFiles.get(pipe.id);
    return { root: plan.location.path, paths: fresh.filter((path) => path.startsWith(start) && !pending?.has(path)) };
  });
  if (paths.length > 0) services.scheduler.request(load(services, pipe, paths));
  const names = paths.map((path) => path.slice(root.length));
  return { statementType: 'call', ...tabulate(SENT, names, run.env) };
}
