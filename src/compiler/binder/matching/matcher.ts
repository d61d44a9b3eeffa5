/** Finds the matches in one partition. Which symbols a row may take is known beforehand, whatever the match. */

import { invalidMatchSkip } from '../../../errors/binding.js';
import type { MatchRecognize, MatchSkip } from '../../../sql/ast/row-pattern.js';
import type { Instruction, Program } from './program.js';

type Step = Extract<Instruction, { op: 'row' }>;

/** A row of the output. All count from 1; 0 stands for no match, and for no step or symbol in an empty match. */
export type MatchedRow = readonly [row: number, match: number, step: number, symbol: number, shown: 0 | 1];

class Matcher {
  readonly size: number;
  /** The states that have been tried since the last match. Each has failed or is still open, so none is tried twice. */
  private readonly tried = new Set<number>();

  constructor(
    private readonly program: Program,
    /** For each row in turn, a `1` or a `0` for each symbol. */
    private readonly flags: string,
  ) {
    this.size = flags.length / Math.max(program.symbols.length, 1);
  }

  /** The instruction that took each row of the preferred match from `first`, if there is one. */
  matchAt(first: number): Step[] | undefined {
    const { instructions, symbols } = this.program;
    const steps: Step[] = [];
    const pending: (readonly [place: number, row: number])[] = [[0, first]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [place, row] = next;
      const instruction = instructions[place];
      if (!instruction) {
        this.tried.clear();
        return steps.slice(0, row - first);
      }
      if (instruction.op === 'branch') {
        const state = row * instructions.length + place;
        if (!this.tried.has(state)) for (const by of instruction.by.toReversed()) pending.push([place + by, row]);
        this.tried.add(state);
      } else if (instruction.op !== 'row') {
        if (row === (instruction.op === 'start' ? 0 : this.size)) pending.push([place + 1, row]);
      } else if (this.flags[row * symbols.length + instruction.symbol] === '1') {
        steps[row - first] = instruction;
        pending.push([place + 1, row + 1]);
      }
    }
    return undefined;
  }
}

/** How far from a match's first row the next attempt starts. */
function skipped(steps: readonly Step[], skip: MatchSkip, { symbols }: Program): number {
  if (steps.length === 0 || skip.to === 'next') return 1;
  if (!('symbol' in skip)) return steps.length;
  const isTarget = ({ symbol }: Step): boolean => symbols[symbol] === skip.symbol;
  const distance = skip.to === 'first' ? steps.findIndex(isTarget) : steps.findLastIndex(isTarget);
  if (distance < 1) throw invalidMatchSkip(skip.symbol);
  return distance;
}

export function findMatches(program: Program, flags: string, { output, skip }: MatchRecognize): MatchedRow[] {
  const matcher = new Matcher(program, flags);
  const rows: MatchedRow[] = [];
  let [match, covered] = [0, 0];
  for (let first = 0; first < matcher.size; ) {
    const steps = matcher.matchAt(first);
    if (!steps) {
      if (output === 'everything' && first >= covered) rows.push([first + 1, 0, 0, 0, 1]);
      first++;
      continue;
    }
    match++;
    if (steps.length === 0 && output !== 'nonEmpty') rows.push([first + 1, match, 0, 0, 1]);
    for (const [i, { symbol, excluded }] of steps.entries()) {
      const isShown = output === 'summary' ? i === steps.length - 1 : !excluded;
      rows.push([first + i + 1, match, i + 1, symbol + 1, isShown ? 1 : 0]);
    }
    covered = Math.max(covered, first + steps.length);
    first += skipped(steps, skip, program);
  }
  return rows;
}
