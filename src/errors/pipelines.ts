/** Errors about streams, tasks, dynamic tables and pipes. Names are given as their messages show them. */

import { compilationError, runtimeError, type Span, type SqlError } from './sql-error.js';

export const sourceDropped = (stream: string, span?: Span): SqlError =>
  compilationError('091901', '22000', `Base table dropped, cannot read from stream '${stream}'.`, span);

export const staleStream = (stream: string, span?: Span): SqlError =>
  compilationError(
    '091111',
    '22000',
    `Stream '${stream}' is stale: it was not consumed within the retention period of its source. Recreate the stream.`,
    span,
  );

export const notTracked = (table: string, span?: Span): SqlError =>
  compilationError(
    '091930',
    '22000',
    `Change tracking is not enabled or has been missing for the time range requested on table '${table}'.`,
    span,
  );

export const untrackable = (construct: string, span?: Span): SqlError =>
  compilationError('091912', '0A000', `Change tracking is not supported on queries with '${construct}'.`, span);

export const invalidStreamName = (name: string, span: Span): SqlError =>
  compilationError('091111', '22023', `Invalid value ['${name}'] for function: must be a valid stream name`, span);

export const endBeforeStart = (span: Span): SqlError =>
  compilationError('091935', '22000', 'The END of a CHANGES query cannot come before its start.', span);

export const graphIsStarted = (root: string): SqlError =>
  runtimeError('091421', `Unable to update graph with root task ${root} since that root task is not suspended.`);

export const invalidPredecessor = (name: string): SqlError =>
  runtimeError('091085', `Invalid predecessor ${name} was specified.`, '42601');

export const ownPredecessor = (task: string): SqlError =>
  runtimeError('091402', `Task ${task} cannot use itself as its predecessor.`);

export const foreignPredecessor = (name: string): SqlError =>
  runtimeError('091413', `Cannot have predecessor ${name} from a different schema.`);

export const differentOwner = (task: string, other: string): SqlError =>
  runtimeError('091405', `Task ${task} and task ${other} must have the same owner to be in one graph.`);

export const notAPredecessor = (task: string, name: string): SqlError =>
  runtimeError('091417', `Task ${task} does not have predecessor ${name}.`);

export const scheduledChild = (task: string): SqlError =>
  runtimeError('091400', `Task ${task} cannot have both a schedule and a predecessor.`);

export const onlyForRoot = (task: string, setting: string): SqlError =>
  runtimeError('091456', `Task ${task} cannot both be a non-root task and have ${setting}.`);

export const rootHasFinalizer = (): SqlError =>
  runtimeError(
    '091856',
    'This task has a finalizer and cannot be made a child task. Please remove the finalizer before adding a predecessor.',
  );

export const invalidFinalizer = (detail: string): SqlError => runtimeError('091470', detail);

export const invalidSchedule = (): SqlError =>
  runtimeError(
    '091086',
    'Invalid schedule was specified. Please refer to the docs on what constitutes a valid schedule.',
    '42601',
  );

export const nonexistentWarehouse = (name: string): SqlError =>
  runtimeError('091083', `Nonexistent warehouse ${name} was specified.`, '42601');

export const invalidConfig = (): SqlError =>
  runtimeError('091455', 'Invalid config. Must be a string representation of a valid JSON Object.');

export const manualCommit = (): SqlError =>
  runtimeError(
    '091426',
    'The parameter AUTOCOMMIT = false is not supported with Tasks. Remove the parameter and try again.',
  );

export const invalidCondition = (functions: readonly string[]): SqlError =>
  runtimeError(
    '091464',
    'Invalid expression for task condition expression. Only some data type conversions and the following functions ' +
      `are allowed: [${functions.join(', ')}]. Please see the documentation for more details.`,
  );

export const noTrigger = (task: string): SqlError =>
  runtimeError('091453', `Task ${task} should have a SCHEDULE, AFTER, FINALIZE or WHEN to be resumed.`);

export const noCompletionInterval = (task: string): SqlError =>
  runtimeError(
    '091865',
    `TARGET_COMPLETION_INTERVAL must be set for serverless triggered task ${task} to resume or execute.`,
  );

export const ownerLacks = (privilege: string): SqlError =>
  runtimeError('091089', `Cannot execute task , ${privilege} must be granted to owner role`, '23001');

export const notARoot = (task: string): SqlError =>
  runtimeError(
    '091435',
    `Execute task cannot be called on non-root task ${task}. Call EXECUTE TASK on the root task of its graph instead.`,
  );

export const unreachableTask = (task: string): SqlError =>
  runtimeError(
    '091419',
    `Unreachable task ${task} found. The graph has more than one root task (one without predecessors).`,
  );

export const graphHasCycle = (task: string): SqlError =>
  runtimeError('091445', `Graph has at least one cycle containing task ${task}.`);

export const nothingToRetry = (reason: string): SqlError => runtimeError('091457', `Cannot perform retry: ${reason}.`);

export const outsideTask = (name: string): SqlError =>
  runtimeError('091430', `Function ${name} must be called from within a task.`);

export const ambiguousPredecessor = (task: string): SqlError =>
  runtimeError(
    '091450',
    `Task ${task} does not have exactly one enabled predecessor. Name the task whose value to get.`,
  );

export const unknownAncestor = (task: string, name: string): SqlError =>
  runtimeError('091451', `Task ${task} has no enabled predecessor named ${name}.`);

export const notInitialized = (table: string, span?: Span): SqlError =>
  compilationError(
    '002741',
    '0A000',
    `Dynamic Table '${table}' is not initialized. Please run a manual refresh or wait for a scheduled refresh before querying.`,
    span,
  );

export const invalidDynamicTable = (detail: string, span?: Span): SqlError =>
  compilationError('002719', '0A000', detail, span);

export const invalidPipe = (detail: string, span?: Span): SqlError =>
  compilationError('090101', '42601', `Invalid pipe definition: ${detail}`, span);
