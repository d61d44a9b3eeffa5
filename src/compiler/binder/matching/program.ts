/** Compiles a row pattern into the instructions of a backtracking matcher. */

import type { Span } from '../../../errors/sql-error.js';
import { tooComplex } from '../../../errors/syntax.js';
import type { RowPattern } from '../../../sql/ast/row-pattern.js';

export type Instruction =
  | { readonly op: 'row'; readonly symbol: number; readonly excluded: boolean }
  | { readonly op: 'start' | 'end' }
  /** Tries each distance from itself in turn. */
  | { readonly op: 'branch'; readonly by: readonly number[] };

/** It has matched when it runs past its last instruction. */
export interface Program {
  readonly instructions: readonly Instruction[];
  readonly symbols: readonly string[];
}

const MAX_INSTRUCTIONS = 100_000;
const MAX_PERMUTED = 7;

const branch = (...by: number[]): Instruction => ({ op: 'branch', by });

const permutations = <T>(items: readonly T[]): T[][] =>
  items.length === 0
    ? [[]]
    : items.flatMap((item, i) => permutations(items.toSpliced(i, 1)).map((rest) => [item, ...rest]));

function alternatives(options: readonly Instruction[][]): Instruction[] {
  let size = 1;
  const starts = options.map(({ length }) => {
    size += length + 1;
    return size - length - 1;
  });
  const bodies = options.flatMap((option, i) => [...option, branch(size - (starts[i] ?? 0) - option.length)]);
  return [{ op: 'branch', by: starts }, ...bodies];
}

function repeated(
  body: readonly Instruction[],
  { min, max, reluctant }: Extract<RowPattern, { type: 'repetition' }>,
): Instruction[] {
  const optionally = (past: number): Instruction => (reluctant ? branch(past, 1) : branch(1, past));
  const required = Array.from({ length: min }, () => body).flat();
  const step = body.length + 1;
  if (max === undefined) return [...required, optionally(step + 1), ...body, branch(-step)];
  const further = Array.from({ length: max - min }, (_, i) => [optionally((max - min - i) * step), ...body]);
  return [...required, ...further.flat()];
}

export function compilePattern(whole: RowPattern, span: Span): Program {
  const symbols: string[] = [];
  const allow = (isSmall: boolean): void => {
    if (!isSmall) throw tooComplex('its row pattern is too large', span);
  };
  const compile = (pattern: RowPattern, excluded: boolean): Instruction[] => {
    const inner = (item: RowPattern): Instruction[] => compile(item, excluded);
    switch (pattern.type) {
      case 'symbol':
        if (!symbols.includes(pattern.name)) symbols.push(pattern.name);
        return [{ op: 'row', symbol: symbols.indexOf(pattern.name), excluded }];
      case 'start':
      case 'end':
        return [{ op: pattern.type }];
      case 'exclusion':
        return compile(pattern.item, true);
      case 'sequence':
        return pattern.items.flatMap(inner);
      case 'choice':
        return alternatives(pattern.items.map(inner));
      case 'permutation': {
        allow(pattern.items.length <= MAX_PERMUTED);
        const parts = pattern.items.map(inner);
        const orders = permutations(parts);
        allow(orders.length * parts.flat().length <= MAX_INSTRUCTIONS);
        return alternatives(orders.map((order) => order.flat()));
      }
      case 'repetition': {
        const body = inner(pattern.item);
        allow((body.length + 1) * (pattern.max ?? pattern.min + 1) <= MAX_INSTRUCTIONS);
        return repeated(body, pattern);
      }
    }
  };
  return { instructions: compile(whole, false), symbols };
}
