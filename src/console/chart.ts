/** A quick bar chart of a result's last numeric column, labelled by its first column. */

import type { ResultPage } from '../connection/inspection.js';
import { h, note } from './dom.js';

const MAX_BARS = 50;

export function chart({ columns, rows, total }: ResultPage): HTMLElement {
  const measured = columns.findLastIndex(({ numeric }) => numeric);
  if (measured < 0) return note('A chart needs a numeric column.');
  const shown = rows.slice(0, MAX_BARS);
  const values = shown.map((row) => Number(row[measured])).map((value) => (Number.isFinite(value) ? value : 0));
  const low = Math.min(0, ...values);
  const percent = (length: number): string => `${(100 * length) / (Math.max(0, ...values) - low || 1)}%`;
  const bars = shown.map((row, i) => {
    const value = values[i] ?? 0;
    const style = `margin-left: ${percent(Math.min(value, 0) - low)}; width: ${percent(Math.abs(value))}`;
    const label = measured === 0 ? i + 1 : (row[0] ?? 'NULL');
    return [
      h('span', {}, label),
      h('div', {}, h('div', { class: 'bar', style })),
      h('span', { class: 'numeric' }, row[measured] ?? 'NULL'),
    ];
  });
  const caption = `${columns[measured]?.name}${measured ? ` by ${columns[0]?.name}` : ''}${total > MAX_BARS ? `, first ${MAX_BARS} rows` : ''}`;
  return h('figure', { class: 'chart scrolls', tabindex: 0 }, h('figcaption', {}, caption), h('div', {}, bars));
}
