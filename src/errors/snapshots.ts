/** Errors of snapshots, which Snowflake does not have. Their numbers are those of its nearest errors. */

import { accessControlError, compilationError, type SqlError } from './sql-error.js';

export const noSnapshot = (name: string): SqlError =>
  compilationError('002003', '02000', `Snapshot '${name}' does not exist. Take it with QUINZEE$SNAPSHOT.`);

export const snapshotDiscarded = (): Error => new Error('This snapshot has been discarded.');

export const snapshotArguments = (procedure: string): SqlError =>
  compilationError('001044', '42P13', `${procedure} takes the name of a snapshot, or no argument.`);

export const snapshotRights = (procedure: string): SqlError =>
  accessControlError('003001', `Only a user who holds ACCOUNTADMIN may call ${procedure}.`);

export const snapshotNested = (procedure: string): SqlError =>
  accessControlError('003001', `${procedure} cannot be called from a procedure, a block or a task.`);
