/** Functions that a running task calls, and those that act on tasks. */

import { isStarted, type Task } from '../../../catalog/pipelines.js';
import { ambiguousPredecessor, outsideTask, unknownAncestor } from '../../../errors/pipelines.js';
import { invalidArgument } from '../../../errors/session.js';
import { fail } from '../../../errors/sql-error.js';
import { formatName } from '../../../sql/identifiers.js';
import { VARCHAR, VARIANT } from '../../../types/data-type.js';
import { encodeVariant, parseJson } from '../../../types/variant/index.js';
import type { RunningTask } from '../../pipelines.js';
import { cast } from '../../values/cast.js';
import { computed, constant, type Typed } from '../../values/typed.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { fixed, optional, text } from '../params.js';
import { objectIn } from './shared.js';

const runningTask = ({ env, name }: CallSite): RunningTask => env.pipelines.task ?? fail(outsideTask(name));

const textOf = (value: string | undefined): Typed => constant(value ?? null, VARCHAR);

const timeText = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString().replace('T', ' ').replace('Z', '000000Z');

const RUNTIME_INFO = new Map<string, (running: RunningTask) => string | undefined>([
  ['CURRENT_TASK_NAME', ({ record }) => formatName(record.subject.path)],
  ['CURRENT_ROOT_TASK_NAME', ({ run }) => formatName(run.subject.path)],
  ['CURRENT_ROOT_TASK_UUID', ({ root }) => root.uuid],
  ['CURRENT_TASK_GRAPH_ID', () => undefined],
  ['CURRENT_TASK_GRAPH_NAME', () => undefined],
  ['CURRENT_TASK_GRAPH_RUN_GROUP_ID', ({ run }) => run.group],
  ['CURRENT_TASK_GRAPH_ORIGINAL_SCHEDULED_TIMESTAMP', ({ run }) => timeText(run.runId)],
  ['LAST_SUCCESSFUL_TASK_GRAPH_RUN_GROUP_ID', ({ root }) => root.lastSuccess?.group],
  ['LAST_SUCCESSFUL_TASK_GRAPH_ORIGINAL_SCHEDULED_TIMESTAMP', ({ root }) => timeText(root.lastSuccess?.time)],
]);

/** Without a name, the one predecessor that is enabled. A name may be that of any earlier task, in its exact case. */
function earlierTask({ task, root, graph }: RunningTask, name: string | undefined): Task {
  const isEnabled = (other: Task): boolean => other.id === root.id || isStarted(other);
  if (name === undefined) {
    const [only, another] = graph.predecessors(task).filter(isEnabled);
    return only && !another ? only : fail(ambiguousPredecessor(task.name));
  }
  const earlier = graph.finalized(task) ? graph.family(root) : graph.ancestry(task).slice(1);
  return earlier.find((other) => other.name === name && isEnabled(other)) ?? fail(unknownAncestor(task.name, name));
}

export const taskFunctions: readonly Entry[] = [
  scalar({
    names: ['SYSTEM$CURRENT_USER_TASK_NAME'],
    params: [],
    bind: (_, site) => textOf(formatName(site.env.pipelines.task?.record.subject.path ?? [])),
  }),
  scalar({
    names: ['SYSTEM$TASK_RUNTIME_INFO'],
    params: [fixed(text)],
    bind([name], site) {
      const given = String(name.constant);
      const read = RUNTIME_INFO.get(given.toUpperCase()) ?? fail(invalidArgument(site.name, given, site.span));
      return textOf(read(runningTask(site)));
    },
  }),
  scalar({
    names: ['SYSTEM$SET_RETURN_VALUE'],
    params: [text],
    bind([value], site) {
      const { record } = runningTask(site);
      const set = (given: string): string => {
        record.returnValue = given;
        return 'SUCCESS';
      };
      return computed(site, [value], VARCHAR, set, { volatile: true });
    },
  }),
  scalar({
    names: ['SYSTEM$GET_PREDECESSOR_RETURN_VALUE'],
    params: [optional(fixed(text))],
    bind([name], site) {
      const running = runningTask(site);
      return textOf(running.ended.get(earlierTask(running, name && String(name.constant)).id)?.returnValue);
    },
  }),
  scalar({
    names: ['SYSTEM$GET_TASK_GRAPH_CONFIG'],
    params: [optional(fixed(text))],
    bind([path], site) {
      const { config } = runningTask(site).run;
      if (config === undefined || !path) return textOf(config);
      return cast(site.call('GET_PATH', constant(encodeVariant(parseJson(config)), VARIANT), path), VARCHAR, site);
    },
  }),
  scalar({
    names: ['SYSTEM$TASK_DEPENDENTS_ENABLE'],
    params: [fixed(text)],
    bind([name], site) {
      site.env.pipelines.resumeGraph(objectIn('task', name, site));
      return textOf('OK');
    },
  }),
  scalar({
    names: ['SYSTEM$USER_TASK_CANCEL_ONGOING_EXECUTIONS'],
    params: [fixed(text)],
    bind([name], site) {
      const task = objectIn('task', name, site);
      site.env.resolver.rights.require(task, 'OPERATE', site.span);
      const cancel = (): string =>
        site.env.pipelines.cancelRuns(task)
          ? `Marked the running executions of task ${task.name} for cancellation.`
          : `Task ${task.name} has no currently running executions.`;
      return computed(site, [], VARCHAR, cancel, { volatile: true });
    },
  }),
];
