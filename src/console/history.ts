/** The query history: a list of statements beside the one that is chosen. */

import { callTree, facts, headline } from './call-tree.js';
import { h, loadInto, note, show } from './dom.js';
import type { View, Workspace } from './workspace.js';

export function history({ browser }: Workspace): View {
  const list = h('nav', { class: 'side', 'aria-label': 'Statements' });
  const detail = h('section', { class: 'detail' });

  async function refresh(chosen: string): Promise<void> {
    const hadFocus = list.contains(document.activeElement);
    await loadInto(list, async () => {
      const links = (await browser.statements()).map((statement) =>
        h(
          'a',
          { class: 'entry', href: `#history/${statement.id}`, 'aria-current': statement.id === chosen && 'true' },
          h('span', {}, headline(statement)),
          facts(statement, new Date(statement.startedAt).toLocaleTimeString()),
        ),
      );
      return links.length ? links : note('No statement has run yet.');
    });
    if (hadFocus) list.querySelector<HTMLElement>('[aria-current]')?.focus();
  }

  return {
    element: h('main', { class: 'split' }, list, detail),
    open(queryId) {
      refresh(queryId);
      if (queryId) loadInto(detail, async () => callTree(await browser.statement(queryId)));
      else show(detail, note('Choose a statement to see what it did.'));
    },
  };
}
