/** A result grid that draws only the rows in sight, and fetches them a page at a time. */

import type { ResultPage } from '../connection/inspection.js';
import { h, problem, show } from './dom.js';

const ROW_HEIGHT = 28;
/** Browsers cap an element's height, so beyond this a pixel of scrolling covers more than a pixel of rows. */
const MAX_HEIGHT = 8_000_000;
const KEPT_PAGES = 20;

type Row = ResultPage['rows'][number];

export function grid(first: ResultPage, fetchPage: (from: number) => Promise<ResultPage>): HTMLElement {
  const { columns, total } = first;
  const pageSize = Math.max(first.rows.length, 1);
  const pages = new Map<number, readonly Row[] | undefined>([[0, first.rows]]);
  const widths = columns.map(({ name }, i) =>
    Math.min(Math.max(name.length, 4, ...first.rows.slice(0, 100).map((row) => row[i]?.length ?? 0)) + 4, 60),
  );
  const style = `grid-template-columns: ${[String(total).length + 3, ...widths].map((width) => `${width}ch`).join(' ')}`;
  const line = (
    index: number,
    role: string,
    cells: readonly (readonly [string | null, string | undefined])[],
  ): HTMLElement =>
    h(
      'div',
      { role: 'row', style, 'aria-rowindex': index + 1 },
      h('div', { role, class: 'ordinal' }, index || ''),
      cells.map(([text, title], i) =>
        h('div', { role, title, class: text === null ? 'null' : columns[i]?.numeric && 'numeric' }, text ?? 'NULL'),
      ),
    );
  const header = line(
    0,
    'columnheader',
    columns.map(({ name, type }) => [name, type]),
  );
  const body = h('div', { role: 'rowgroup' });
  const height = Math.min((total + 1) * ROW_HEIGHT, MAX_HEIGHT);
  const element = h(
    'div',
    {
      class: 'grid',
      role: 'table',
      tabindex: 0,
      'aria-label': 'Result',
      'aria-rowcount': total + 1,
      onscroll: () => draw(),
    },
    h('div', { style: `height: ${height}px` }, h('div', { class: 'window' }, header, body)),
  );

  function rowAt(index: number): Row | undefined {
    const page = Math.floor(index / pageSize);
    if (!pages.has(page)) {
      if (pages.size >= KEPT_PAGES) pages.clear();
      pages.set(page, undefined);
      fetchPage(page * pageSize)
        .then(({ rows }) => pages.set(page, rows) && draw())
        .catch((error) => element.replaceWith(problem(error)));
    }
    return pages.get(page)?.[index % pageSize];
  }

  function draw(): void {
    const inSight = Math.min(Math.max(Math.floor(element.clientHeight / ROW_HEIGHT) - 1, 1), total);
    const top = Math.round((element.scrollTop / Math.max(height - element.clientHeight, 1)) * (total - inSight));
    const lines = Array.from({ length: inSight }, (_, offset) => {
      const cells = rowAt(top + offset) ?? columns.map(() => '…');
      return line(
        top + offset + 1,
        'cell',
        cells.map((text) => [text, text ?? undefined]),
      );
    });
    show(body, lines);
  }

  new ResizeObserver(draw).observe(element);
  return element;
}
