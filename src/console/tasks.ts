/** The graph of tasks, with each one's recent runs. */

import { formatName } from '../sql/identifiers.js';
import { parseObjectName } from '../sql/parse.js';
import type { Listed } from './client.js';
import { type Child, h, loadInto, note, svg, table } from './dom.js';
import type { View, Workspace } from './workspace.js';

const [WIDTH, HEIGHT, GAP_X, GAP_Y] = [200, 68, 56, 20];
const RUNS_ON_NODE = 12;

interface Task {
  readonly key: string;
  readonly row: Listed;
  readonly after: readonly string[];
}

const keyOf = ({ database_name, schema_name, name }: Listed): string =>
  formatName([database_name ?? '', schema_name ?? '', name ?? '']);

/** A finalizer follows its whole graph, and is drawn after the tasks that end it. */
function readTasks(rows: readonly Listed[]): Task[] {
  const relations = (row: Listed): { Predecessors?: string[]; FinalizedRootTask?: string } =>
    JSON.parse(row.task_relations ?? '{}');
  const normalized = (name: string): string => formatName(parseObjectName(name));
  const tasks = rows.map((row) => ({
    key: keyOf(row),
    row,
    after: (relations(row).Predecessors ?? []).map(normalized),
  }));
  const ends = (key: string): string[] => {
    const next = tasks.filter(({ after }) => after.includes(key));
    return next.length ? [...new Set(next.flatMap((task) => ends(task.key)))] : [key];
  };
  return tasks.map((task) => {
    const root = relations(task.row).FinalizedRootTask;
    return root ? { ...task, after: ends(normalized(root)) } : task;
  });
}

/** Each task goes one column to the right of its latest predecessor, and no higher than its first. */
function layOut(tasks: readonly Task[]): Map<string, { column: number; line: number }> {
  const places = new Map<string, { column: number; line: number }>();
  const nextLine: number[] = [];
  const place = (task: Task): void => {
    const before = task.after.filter((key) => tasks.some((other) => other.key === key)).map((key) => places.get(key));
    if (places.has(task.key) || before.includes(undefined)) return;
    const column = Math.max(-1, ...before.map((earlier) => earlier?.column ?? 0)) + 1;
    const line = Math.max(nextLine[column] ?? 0, before[0]?.line ?? Math.max(0, ...nextLine));
    nextLine[column] = line + 1;
    places.set(task.key, { column, line });
    for (const next of tasks) if (next.after.includes(task.key)) place(next);
  };
  for (const task of tasks) place(task);
  return places;
}

const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

function graph(tasks: readonly Task[], runs: readonly Listed[]): Child {
  const places = layOut(tasks);
  const corner = (key: string): [number, number] => {
    const { column = 0, line = 0 } = places.get(key) ?? {};
    return [1 + column * (WIDTH + GAP_X), 1 + line * (HEIGHT + GAP_Y)];
  };
  const edge = (from: string, to: string): SVGElement => {
    const [[x1, y1], [x2, y2]] = [corner(from), corner(to)];
    const [start, end, bend] = [y1 + HEIGHT / 2, y2 + HEIGHT / 2, x2 - GAP_X / 2];
    return svg('path', {
      d: `M${x1 + WIDTH} ${start} C${bend} ${start} ${bend} ${end} ${x2} ${end} m-6 -4 l6 4 l-6 4`,
    });
  };
  const node = ({ key, row }: Task): SVGElement => {
    const latest = runs
      .filter((run) => keyOf(run) === key)
      .slice(0, RUNS_ON_NODE)
      .reverse();
    return svg(
      'g',
      { transform: `translate(${corner(key)})` },
      svg('title', {}, key),
      svg('rect', { width: WIDTH, height: HEIGHT, rx: 8 }),
      svg('text', { x: 12, y: 22, class: 'name' }, clipped(row.name ?? '', 20)),
      svg('text', { x: 12, y: 40, class: 'note' }, clipped([row.state, row.schedule].filter(Boolean).join(' · '), 28)),
      latest.map(({ state }, i) =>
        svg('circle', { cx: 17 + 14 * i, cy: 55, r: 5, class: `dot ${state?.toLowerCase()}` }, svg('title', {}, state)),
      ),
    );
  };
  const corners = tasks.map(({ key }) => corner(key));
  const size = {
    width: Math.max(...corners.map(([x]) => x)) + WIDTH + 1,
    height: Math.max(...corners.map(([, y]) => y)) + HEIGHT + 1,
  };
  const edges = tasks.flatMap(({ key, after }) =>
    after.filter((from) => places.has(from)).map((from) => edge(from, key)),
  );
  return h(
    'div',
    { class: 'scrolls', tabindex: 0 },
    svg('svg', { ...size, class: 'graph', role: 'img', 'aria-label': 'Task graph' }, edges, tasks.map(node)),
  );
}

const runRow = (run: Listed): Child[] => [
  run.name,
  [h('span', { class: `dot ${run.state?.toLowerCase()}` }), ' ', run.state?.toLowerCase()],
  run.scheduled_time,
  run.error_message ?? run.return_value,
  run.query_id && h('a', { href: `#history/${run.query_id}` }, 'Details'),
];

export function tasks({ browser }: Workspace): View {
  const element = h('main', { class: 'detail' });
  async function load(): Promise<Child> {
    const rows = await browser.list('SHOW TASKS IN ACCOUNT');
    if (!rows[0]) return note('This role can see no task.');
    const history = `${formatName([rows[0].database_name ?? ''])}.INFORMATION_SCHEMA.TASK_HISTORY(RESULT_LIMIT => 200)`;
    const runs = await browser.list(
      `SELECT * FROM TABLE(${history}) WHERE state <> 'SCHEDULED' ORDER BY scheduled_time DESC`,
    );
    return [
      h(
        'div',
        { class: 'bar-row' },
        h('h2', { class: 'grows' }, 'Tasks'),
        h('button', { onclick: () => loadInto(element, load) }, 'Refresh'),
      ),
      graph(readTasks(rows), runs),
      h('h3', {}, 'Recent runs'),
      runs.length
        ? table(['Task', 'State', 'Scheduled', 'Message', ''], runs.map(runRow))
        : note('No task has run yet.'),
    ];
  }
  return { element, open: () => loadInto(element, load) };
}
