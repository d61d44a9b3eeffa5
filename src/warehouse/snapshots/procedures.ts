/** QUINZEE$SNAPSHOT and QUINZEE$RESTORE, through which any driver saves and restores the warehouse by name. */

import { SYSTEM_ROLES } from '../../catalog/bootstrap.js';
import { noSnapshot, snapshotArguments, snapshotNested, snapshotRights } from '../../errors/snapshots.js';
import { at, fail } from '../../errors/sql-error.js';
import type { CallProcedure } from '../../sql/ast/routine.js';
import { VARCHAR } from '../../types/data-type.js';
import { type Outcome, type Run, status } from '../run.js';
import { Snapshot } from './snapshot.js';

const DEFAULT_NAME = 'default';

async function take(name: string, { services }: Run): Promise<string> {
  const snapshot = await Snapshot.take(services);
  const replaced = services.snapshots.get(name);
  services.snapshots.set(name, snapshot);
  await replaced?.discard();
  return `Snapshot '${name}' taken.`;
}

async function restore(name: string, { services, queryId }: Run): Promise<string> {
  await (services.snapshots.get(name) ?? fail(noSnapshot(name))).restore(queryId);
  return `Snapshot '${name}' restored.`;
}

const PROCEDURES = new Map([
  ['QUINZEE$SNAPSHOT', take],
  ['QUINZEE$RESTORE', restore],
]);

async function snapshotName({ args }: CallProcedure, procedure: string, run: Run): Promise<string> {
  if (args.length === 0) return DEFAULT_NAME;
  if (args.length > 1 || at(args, 0).name !== undefined) throw snapshotArguments(procedure);
  const { value } = at(await run.evaluate([at(args, 0).value], {}, [VARCHAR]), 0);
  return typeof value === 'string' ? value : fail(snapshotArguments(procedure));
}

/** Nothing, if the call is to another procedure. The user's rights count, since a test may end in any role. */
export async function callSnapshotProcedure(call: CallProcedure, name: string, run: Run): Promise<Outcome | undefined> {
  const procedure = PROCEDURES.get(name);
  if (!procedure) return undefined;
  if (run.frame.depth > 0 || run.frame.session.task) throw snapshotNested(name);
  if (!run.frame.session.mayUseRole(SYSTEM_ROLES.ACCOUNTADMIN)) throw snapshotRights(name);
  return status(run.describeOnly ? undefined : await procedure(await snapshotName(call, name, run), run), 'call');
}
