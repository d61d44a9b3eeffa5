/** Counts the lines and branches of Scripting procedures that ran, in the files that created them. */

import { SqlError } from '../errors/sql-error.js';
import type { Block, Waypoint } from '../sql/ast/scripting.js';
import { parseProcedureBody, parseStatement } from '../sql/parse.js';
import { splitScript } from '../sql/split.js';
import { nodesOf } from '../sql/walk.js';

interface Counter {
  readonly line: number;
  hits: number;
}

/** One way out of an IF or CASE, or one exception handler. `group` numbers the choices within a procedure. */
interface Branch extends Counter {
  readonly group: number;
  readonly arm: number;
}

interface Procedure {
  readonly path: string;
  readonly name: string;
  readonly entry: Counter;
  readonly steps: Counter[];
  readonly branches: Branch[];
  readonly counters: Map<string, Counter>;
}

/** Kinds of step that do something when they are reached. */
const COUNTED = new Set(
  `declareVariable declareResultSet declareCursor sql assign branch loop break continue return returnTable raise open
  fetch close async await cancel evaluate null`.split(/\s+/),
);

const keyOf = ({ start, arm }: Waypoint): string => `${start} ${arm ?? ''}`;

const lineCount = (text: string): number => text.split('\n').length;

function countersOf(
  block: Block,
  lineOf: (line: number) => number,
): Pick<Procedure, 'steps' | 'branches' | 'counters'> {
  const [steps, branches, counters] = [[] as Counter[], [] as Branch[], new Map<string, Counter>()];
  const isOwnStep = ({ kind }: { readonly kind: string }): boolean => ['block', 'branch', 'loop'].includes(kind);
  for (const node of nodesOf(block, (inner) => isOwnStep(inner) || !('span' in inner))) {
    if (node.kind !== 'block' && !COUNTED.has(node.kind)) continue;
    const { start, line } = node.span;
    const step = { line: lineOf(line), hits: 0 };
    if (node.kind !== 'block') {
      counters.set(keyOf({ start }), step);
      steps.push(step);
    }
    const arms = node.kind === 'block' ? node.handlers.map(({ span }) => span.line) : [];
    if (node.kind === 'branch') arms.push(...Array<number>(node.branches.length + 1).fill(line));
    const group = branches.length;
    for (const [arm, armLine] of arms.entries()) {
      const branch = { line: lineOf(armLine), hits: 0, group, arm };
      counters.set(keyOf({ start, arm }), branch);
      branches.push(branch);
    }
  }
  return { steps, branches, counters };
}

/** Hits for each line that holds a step. A line is covered only if all of its steps ran. */
function linesOf(procedures: readonly Procedure[]): Map<number, number> {
  const lines = new Map<number, number>();
  for (const { line, hits } of procedures.flatMap(({ steps }) => steps))
    lines.set(line, Math.min(hits, lines.get(line) ?? hits));
  return new Map([...lines].sort(([a], [b]) => a - b));
}

const ran = (hits: Iterable<number>): number => [...hits].filter((count) => count > 0).length;

export interface CoverageRow {
  readonly name: string;
  readonly lines: readonly [ran: number, total: number];
  readonly branches: readonly [ran: number, total: number];
  readonly missedLines: readonly number[];
}

export class Coverage {
  private readonly procedures: Procedure[] = [];
  private readonly byDefinition = new Map<string, Procedure>();

  /** Takes note of each Scripting procedure that a script creates. What does not parse creates none. */
  addSource(path: string, script: string): void {
    for (const { text, line } of splitScript(script).filter((statement) => /\bprocedure\b/i.test(statement.text))) {
      try {
        this.addStatement(path, text, line);
      } catch (error) {
        if (!(error instanceof SqlError)) throw error;
      }
    }
  }

  /** Counts a procedure's start, or with a waypoint its arrival there. */
  readonly count = (name: string, body: string, waypoint?: Waypoint): void => {
    const procedure = this.byDefinition.get(`${name} ${body}`);
    const counter = waypoint ? procedure?.counters.get(keyOf(waypoint)) : procedure?.entry;
    if (counter) counter.hits++;
  };

  rows(): CoverageRow[] {
    const row = (name: string, procedures: readonly Procedure[], lines: readonly [number, number][]): CoverageRow => {
      const branches = procedures.flatMap((procedure) => procedure.branches.map(({ hits }) => hits));
      return {
        name,
        lines: [ran(lines.map(([, hits]) => hits)), lines.length],
        branches: [ran(branches), branches.length],
        missedLines: procedures.length > 1 ? [] : lines.filter(([, hits]) => hits === 0).map(([line]) => line),
      };
    };
    const each = this.procedures.map((one) =>
      row(`${one.path}:${one.entry.line} ${one.name}`, [one], [...linesOf([one])]),
    );
    const all = this.procedures.flatMap((one) => [...linesOf([one])]);
    return this.procedures.length > 1 ? [...each, row('Total', this.procedures, all)] : each;
  }

  lcov(): string {
    const records = [...new Set(this.procedures.map(({ path }) => path))].flatMap((path) => {
      const procedures = this.procedures.filter((procedure) => procedure.path === path);
      const lines = linesOf(procedures);
      const branches = procedures.flatMap((procedure) => procedure.branches);
      // lcov wants a count for the line of each function and branch too.
      for (const { line, hits } of [...procedures.map(({ entry }) => entry), ...branches])
        if (!lines.has(line)) lines.set(line, hits);
      const label = ({ name, entry }: Procedure): string => `${name.replace(/[\s,]/g, '_')}@${entry.line}`;
      return [
        `SF:${path}`,
        ...procedures.flatMap((one) => [`FN:${one.entry.line},${label(one)}`, `FNDA:${one.entry.hits},${label(one)}`]),
        ...branches.map(({ line, group, arm, hits }) => `BRDA:${line},${group},${arm},${hits}`),
        `BRF:${branches.length}`,
        `BRH:${ran(branches.map(({ hits }) => hits))}`,
        ...[...lines].sort(([a], [b]) => a - b).map(([line, hits]) => `DA:${line},${hits}`),
        `LF:${lines.size}`,
        `LH:${ran(lines.values())}`,
        'end_of_record',
      ];
    });
    return `${records.join('\n')}\n`;
  }

  private addStatement(path: string, text: string, line: number): void {
    const statement = parseStatement(text);
    if (statement.kind !== 'createRoutine' || statement.objectKind !== 'procedure' || statement.language !== 'SQL')
      return;
    const { body = '', name: written } = statement;
    const name = written.kind === 'name' ? (written.parts.at(-1) ?? '') : '';
    if (this.byDefinition.has(`${name} ${body}`)) return;
    // The body ends the statement, so its lines can be counted back from there.
    const lineOf = (inBody: number): number => line + Math.max(lineCount(text) - lineCount(body) + inBody - 1, 0);
    const procedure = { path, name, entry: { line, hits: 0 }, ...countersOf(parseProcedureBody(body), lineOf) };
    this.procedures.push(procedure);
    this.byDefinition.set(`${name} ${body}`, procedure);
  }
}
