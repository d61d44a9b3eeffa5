/** The worksheet: an editor above the result of the last statement. */

import { quoteIdentifier } from '../sql/identifiers.js';
import { advice } from './call-tree.js';
import { chart } from './chart.js';
import { newRequestId, ServerError } from './client.js';
import { type Child, choose, count, duration, h, loadInto, note, problem, show } from './dom.js';
import { Editor, type Placed } from './editor.js';
import { grid } from './grid.js';
import type { View, Workspace } from './workspace.js';

const detailsLink = (queryId: string): HTMLElement => h('a', { href: `#history/${queryId}` }, 'Details');

async function completions({ browser, database }: Workspace): Promise<Record<string, Record<string, string[]>>> {
  const columns = database === null ? [] : await browser.list(`SHOW COLUMNS IN DATABASE ${quoteIdentifier(database)}`);
  // Names are users' text, and one may be `__proto__`.
  const schemas: Record<string, Record<string, string[]>> = Object.create(null);
  for (const { schema_name: schema, table_name: table, column_name: column } of columns) {
    const tables: Record<string, string[]> = schemas[schema ?? ''] ?? Object.create(null);
    tables[table ?? ''] = [...(tables[table ?? ''] ?? []), column ?? ''];
    schemas[schema ?? ''] = tables;
  }
  return schemas;
}

export function worksheet(workspace: Workspace): View {
  const { sheet } = workspace;
  const editor = new Editor(run);
  const output = h('section', { class: 'output', 'aria-label': 'Output' }, note('Results appear here.'));
  const runButtons = [
    h('button', { class: 'primary', title: 'Ctrl+Enter', onclick: () => run(false) }, 'Run'),
    h('button', { title: 'Ctrl+Shift+Enter', onclick: () => run(true) }, 'Run all'),
  ];
  let running: string | undefined;
  // The statement may end just before the request to cancel it arrives.
  const cancelButton = h(
    'button',
    { disabled: true, onclick: () => running && sheet.cancel(running).catch(() => {}) },
    'Cancel',
  );
  const namespace = h('span', { class: 'note' });

  function setRunning(requestId: string | undefined): void {
    running = requestId;
    cancelButton.disabled = !requestId;
    for (const button of runButtons) button.ariaDisabled = String(!!requestId);
  }

  async function download(queryId: string): Promise<void> {
    const href = URL.createObjectURL(await sheet.csv(queryId));
    h('a', { href, download: 'result.csv' }).click();
    URL.revokeObjectURL(href);
  }

  async function result(queryId: string, milliseconds: number): Promise<Child> {
    const first = await sheet.page(queryId);
    const rows = (): HTMLElement => grid(first, (from) => sheet.page(queryId, from));
    const content = h('div', { class: 'content' }, rows());
    const tab = (label: string, draw: () => Child, current?: string): HTMLElement =>
      h(
        'button',
        { 'aria-current': current, onclick: ({ target }) => [choose(target, bar), show(content, draw())] },
        label,
      );
    const bar: HTMLElement = h(
      'div',
      { class: 'bar-row' },
      tab('Rows', rows, 'true'),
      tab('Chart', () => chart(first)),
      h('span', { class: 'note grows', role: 'status' }, `${count(first.total, 'row')} in ${duration(milliseconds)}`),
      detailsLink(queryId),
      h('button', { onclick: () => download(queryId).catch((error) => show(content, problem(error))) }, 'Download CSV'),
    );
    return [bar, content];
  }

  async function failure(error: unknown, statement: Placed): Promise<Child> {
    if (!(error instanceof ServerError)) throw error;
    const { queryId, line, pos } = error.place;
    const detail = queryId ? await sheet.statement(queryId).catch(() => undefined) : undefined;
    // A place inside a procedure counts in its body, not in the CALL.
    editor.markError(statement, error.message, detail?.type === 'CALL' ? 0 : line, pos);
    const denied = detail && [detail, ...detail.children].findLast(({ missing }) => missing.length);
    return h(
      'div',
      { class: 'scrolls padded' },
      problem(`${error.code}: ${error.message}`),
      denied && advice(denied),
      queryId && detailsLink(queryId),
    );
  }

  async function runInTurn(statements: readonly Placed[]): Promise<Child> {
    let last: Parameters<typeof result> | undefined;
    for (const statement of statements) {
      setRunning(newRequestId());
      const startedAt = performance.now();
      try {
        const executed = await sheet.execute(statement.text, running);
        last = [executed.queryId, performance.now() - startedAt];
        await workspace.follow(executed);
      } catch (error) {
        return failure(error, statement);
      }
    }
    return last ? result(...last) : note('There is no statement to run.');
  }

  function refreshCompletions(): void {
    // Without them the editor still works, as when the role cannot see the database.
    completions(workspace).then(
      (schemas) => editor.complete(schemas, workspace.schema ?? ''),
      () => {},
    );
  }

  function run(everything: boolean): void {
    if (running) return;
    editor.clearError();
    show(output, note('Running…'));
    loadInto(output, async () => runInTurn(editor.statements(everything))).finally(() => {
      setRunning(undefined);
      refreshCompletions();
    });
  }

  const showNamespace = (): void =>
    show(namespace, [workspace.database, workspace.schema].filter(Boolean).join('.') || 'No database');
  workspace.addEventListener('context', showNamespace);
  const toolbar = h('div', { class: 'bar-row' }, runButtons, cancelButton, h('span', { class: 'grows' }), namespace);
  return {
    element: h('main', { class: 'worksheet' }, toolbar, editor.element, output),
    open() {
      showNamespace();
      refreshCompletions();
      editor.focus();
    },
  };
}
