/** `task`: a schedule for a procedure or a statement, which `quinzee deploy` creates. */

import type { Input } from '../values/literals.js';
import type { Procedure, Routine } from './definition.js';

export interface TaskOptions {
  readonly name: string;
  /** Such as `5 minutes` or `USING CRON 0 6 * * * UTC`. */
  readonly schedule?: string;
  /** In place of a schedule: the tasks that it follows. */
  readonly after?: readonly Task[];
  /** Without one, the task is serverless. */
  readonly warehouse?: string;
  /** A SQL condition, such as `SYSTEM$STREAM_HAS_DATA('changes')`. */
  readonly when?: string;
  /** Deploys it without starting it. */
  readonly suspended?: boolean;
  readonly comment?: string;
}

export const TASK = /* @__PURE__ */ Symbol.for('quinzee.task');

export interface Task {
  readonly [TASK]: TaskOptions & { readonly work: Routine | string; readonly args: readonly Input[] };
}

export const isTask = (value: unknown): value is Task => TASK in Object(value);

export function task<Args extends readonly Input[]>(
  options: TaskOptions,
  procedure: Procedure<Args, unknown>,
  ...args: NoInfer<Args>
): Task;
export function task(options: TaskOptions, statement: string): Task;
export function task(options: TaskOptions, work: Routine | string, ...args: Input[]): Task {
  return { [TASK]: { ...options, work, args } };
}
