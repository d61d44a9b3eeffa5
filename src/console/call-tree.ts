/** One statement in detail: its text, log and profile, and the statements that it ran. */

import type { ProfileNode, StatementDetail, StatementSummary } from '../connection/inspection.js';
import { type Child, count, duration, h, problem, table } from './dom.js';

const STATUS_WORDS: Readonly<Record<string, string>> = {
  SUCCESS: 'Succeeded',
  FAILED_WITH_ERROR: 'Failed',
  RUNNING: 'Running',
  BLOCKED: 'Waiting',
};

/** A loop may run thousands. */
const MAX_CHILDREN = 300;

export function headline({ status, text }: StatementSummary): Child {
  const word = STATUS_WORDS[status] ?? status;
  return [
    h('span', { class: `dot ${word.toLowerCase()}`, role: 'img', 'aria-label': word }),
    h('code', { class: 'grows' }, text.slice(0, 300)),
  ];
}

export const facts = ({ role, milliseconds, rows }: StatementSummary, ...more: (string | undefined)[]): HTMLElement =>
  h(
    'span',
    { class: 'note' },
    [role, milliseconds !== undefined && duration(milliseconds), rows !== undefined && count(rows, 'row'), ...more]
      .filter(Boolean)
      .join(' · '),
  );

export const advice = ({ missing }: StatementDetail): Child =>
  missing.map(({ explanation, grant }) => h('div', { class: 'advice' }, explanation, h('pre', {}, grant)));

const listing = (text: string, failingLine: number | undefined): HTMLElement =>
  h(
    'ol',
    { class: 'listing', tabindex: 0 },
    text
      .trimEnd()
      .split('\n')
      .map((line, i) =>
        h(
          'li',
          { value: i + 1, hidden: i === 0 && line.trim() === '' },
          i + 1 === failingLine ? h('mark', {}, line) : line,
        ),
      ),
  );

function profile({ profile: roots, handlerMilliseconds }: StatementDetail): Child {
  const flatten = (node: ProfileNode, depth: number): [ProfileNode, number][] => [
    [node, depth],
    ...node.children.flatMap((child) => flatten(child, depth + 1)),
  ];
  const nodes = roots.flatMap((root) => flatten(root, 0));
  const total = nodes.reduce((sum, [{ milliseconds }]) => sum + milliseconds, 0) || 1;
  const rows = nodes.map(([{ operator, detail, rows: produced, milliseconds }, depth]) => [
    h('span', { style: `padding-left: ${depth}em` }, operator, ' ', h('span', { class: 'note' }, detail)),
    produced.toLocaleString('en'),
    duration(milliseconds),
    h('div', { class: 'share' }, h('div', { class: 'bar', style: `width: ${(100 * milliseconds) / total}%` })),
  ]);
  return [
    nodes.length > 0 && table(['Operator', 'Rows', 'Time', 'Share'], rows),
    handlerMilliseconds !== undefined && h('p', { class: 'note' }, `${duration(handlerMilliseconds)} in handlers`),
  ];
}

function contents(detail: StatementDetail, transactions: string[]): Child {
  const { text, body, error, log, children } = detail;
  const shown = children.length > MAX_CHILDREN ? children.slice(-MAX_CHILDREN) : children;
  return [
    // The statements that a call ran tell its story, unless it failed.
    (body === undefined || error) && listing(body ?? text, error?.line),
    error && problem(`${error.code}: ${error.message}`),
    advice(detail),
    log.length > 0 && h('pre', { class: 'log', 'aria-label': 'Log' }, log.join('\n')),
    profile(detail),
    shown !== children &&
      h('p', { class: 'note' }, `The last ${MAX_CHILDREN} of ${count(children.length, 'statement')}:`),
    shown.map((child) => callTree(child, child.error !== undefined, transactions)),
  ];
}

/** Ids are too long to compare by eye, so `transactions` numbers them in their order in the tree. */
export function callTree(detail: StatementDetail, open = true, transactions: string[] = []): HTMLElement {
  const id = detail.transaction;
  const transaction = id && `transaction ${transactions.indexOf(id) + 1 || transactions.push(id)}`;
  const summary = h('summary', { title: detail.transaction }, headline(detail), facts(detail, transaction));
  return h(
    'details',
    { class: 'statement', open },
    summary,
    h('div', { class: 'body' }, contents(detail, transactions)),
  );
}
