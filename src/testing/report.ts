/** Shows the outcome of test files: as diffs for people, and as JUnit XML for CI. */

import type { Mismatch } from './replay.js';

export interface FileOutcome {
  readonly path: string;
  readonly seconds: number;
  /** One text for each thing that went wrong. */
  readonly failures: readonly string[];
}

const MAX_DIFF_LINES = 40;

/** Lines that both sides have are unmarked, wherever they stand; if that marks none, only the order differs. */
function diff(expected: readonly string[], actual: readonly string[]): string[] {
  const missing = new Map<string, number>();
  for (const line of expected) missing.set(line, (missing.get(line) ?? 0) + 1);
  const marked = actual.map((line) => {
    const count = missing.get(line) ?? 0;
    missing.set(line, Math.max(count - 1, 0));
    return `${count ? ' ' : '+'} ${line}`;
  });
  const removed = [...missing].flatMap(([line, count]) => Array<string>(count).fill(`- ${line}`));
  const changed = [...removed, ...marked.filter((line) => line.startsWith('+'))];
  if (changed.length === 0) return ['The same rows came in another order:', ...marked.slice(0, MAX_DIFF_LINES)];
  const place = marked.findIndex((line) => line.startsWith('+'));
  const whole = marked.toSpliced(place < 0 ? marked.length : place, 0, ...removed.slice(0, MAX_DIFF_LINES + 1));
  if (whole.length <= MAX_DIFF_LINES) return whole;
  const hidden = changed.length - MAX_DIFF_LINES;
  return [...changed.slice(0, MAX_DIFF_LINES), ...(hidden > 0 ? [`… and ${hidden} more`] : [])];
}

export const describeMismatch = (path: string, { line, statement, expected, actual }: Mismatch): string =>
  [
    `${path}:${line}: (- expected, + actual)`,
    `> ${statement.replaceAll('\n', '\n  ')}`,
    ...diff(expected, actual),
  ].join('\n');

/** XML has no way to write most control characters. */
const escaped = (text: string): string =>
  text
    .replace(/[^\P{Cc}\t\n]|[\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

export function junit(outcomes: readonly FileOutcome[]): string {
  const cases = outcomes.map(({ path, seconds, failures }) => {
    const failure = failures.length
      ? `<failure message="${failures.length} failed">${escaped(failures.join('\n\n'))}</failure>`
      : '';
    return `  <testcase classname="quinzee" name="${escaped(path)}" time="${seconds.toFixed(3)}">${failure}</testcase>`;
  });
  const failed = outcomes.filter(({ failures }) => failures.length).length;
  const suite = `<testsuite name="quinzee" tests="${outcomes.length}" failures="${failed}">`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', suite, ...cases, '</testsuite>', ''].join('\n');
}
