/** Works out the statements that bring a schema's routines and tasks in line with a program's. */

import { formatName, quoteString } from '../../sql/identifiers.js';
import { DataFrameError } from '../errors.js';
import type { Statements } from '../statements.js';
import { readParts, sqlName } from '../syntax.js';
import { inlineValues, unterminated } from '../values/binds.js';
import { type CompiledRoutine, compileRoutine, deployedRow, markedComment } from './ddl.js';
import { DEFINITION, type Definition, isRoutine } from './definition.js';
import { isTask, TASK, type Task } from './task.js';

export interface Step {
  /** Such as `FUNCTION TIER(FLOAT)`. */
  readonly object: string;
  /** None, if it is as it should be. */
  readonly statements: readonly string[];
}

class Deployment {
  /** Each comes after those that it uses. */
  readonly routines = new Map<Definition, CompiledRoutine>();
  readonly tasks = new Map<Task, { readonly statement: string; readonly comment: string }>();
  private readonly started = new Set<Definition>();

  async addRoutine(definition: Definition): Promise<string[]> {
    const { name } = definition.options;
    if (name === undefined) throw new DataFrameError('A routine needs a name to be deployed.').at(definition.origin);
    const parts = readParts(name);
    if (this.started.has(definition)) return parts;
    this.started.add(definition);
    const routine = await compileRoutine(definition, parts, (used) => this.addRoutine(used)).catch((error: unknown) => {
      throw error instanceof DataFrameError ? error.at(definition.origin) : error;
    });
    if ([...this.routines.values()].some(({ signature }) => signature === routine.signature)) {
      throw new DataFrameError(`${routine.signature} is defined twice.`).at(definition.origin);
    }
    this.routines.set(definition, routine);
    return parts;
  }

  async addTask(task: Task): Promise<void> {
    if (this.tasks.has(task)) return;
    const { name, schedule, after = [], warehouse, when, work, args, suspended } = task[TASK];
    for (const earlier of after) await this.addTask(earlier);
    const body =
      typeof work === 'string'
        ? unterminated(work)
        : inlineValues(
            `CALL ${formatName(await this.addRoutine(work[DEFINITION]))}(${args.map(() => '?').join(', ')})`,
            args,
          );
    const settings = [
      warehouse && `WAREHOUSE = ${sqlName(warehouse)}`,
      schedule && `SCHEDULE = ${quoteString(schedule)}`,
    ];
    const predecessors = after.map((earlier) => sqlName(earlier[TASK].name)).join(', ');
    const rest = [predecessors && `AFTER ${predecessors}`, when && `WHEN ${when}`, `AS ${body}`];
    const comment = markedComment(task[TASK].comment, task[TASK].comment, settings, rest, suspended);
    const lines = [`CREATE OR ALTER TASK ${sqlName(name)}`, ...settings, `COMMENT = ${quoteString(comment)}`, ...rest];
    this.tasks.set(task, { statement: lines.filter(Boolean).join('\n'), comment });
  }
}

const rootsOf = (task: Task): Task[] => (task[TASK].after?.length ? task[TASK].after.flatMap(rootsOf) : [task]);

/** A graph can be changed only while its root is suspended, and its root is started last. */
async function taskSteps({ tasks }: Deployment, statements: Statements): Promise<Step[]> {
  const changed = new Set<Task>();
  const stopped = new Set<Task>();
  for (const [task, { comment }] of tasks) {
    const row = await deployedRow({ listing: 'TASKS', parts: readParts(task[TASK].name), comment }, statements);
    if (!row) changed.add(task);
    if (row ? row.state !== 'started' : task[TASK].suspended) stopped.add(task);
  }
  const touched = new Set([...[...changed].flatMap(rootsOf), ...changed]);
  const nameOf = (task: Task): string => sqlName(task[TASK].name);
  const steps = [...tasks].map(([task, { statement }]): Step => {
    const suspend = touched.has(task) ? [`ALTER TASK IF EXISTS ${nameOf(task)} SUSPEND`] : [];
    return { object: `TASK ${nameOf(task)}`, statements: [...suspend, ...(changed.has(task) ? [statement] : [])] };
  });
  const starts = [...tasks.keys()]
    .reverse()
    .filter(
      (task) => touched.has(task) && !stopped.has(task) && (task[TASK].schedule ?? task[TASK].after ?? task[TASK].when),
    )
    .map((task) => `ALTER TASK ${nameOf(task)} RESUME`);
  return starts.length > 0 ? [...steps, { object: 'the schedule', statements: starts }] : steps;
}

/** Everything is bundled before anything is changed. What is no routine or task among `exported` is passed over. */
export async function planDeployment(
  exported: readonly unknown[],
  statements: Statements,
  isRemote: boolean,
): Promise<Step[]> {
  const deployment = new Deployment();
  for (const value of exported) {
    if (isRoutine(value)) await deployment.addRoutine(value[DEFINITION]);
    else if (isTask(value)) await deployment.addTask(value);
  }
  const steps: Step[] = [];
  for (const [{ options }, routine] of deployment.routines) {
    if (isRemote && options.externalAccessIntegrations?.length) {
      throw new DataFrameError(`${routine.signature} needs fetch, and Snowflake's JavaScript has no network access.`);
    }
    const isCurrent = await deployedRow(routine, statements);
    steps.push({ object: routine.signature, statements: isCurrent ? [] : [routine.statement('permanent')] });
  }
  return [...steps, ...(await taskSteps(deployment, statements))];
}
