/** Compiles LOOP, WHILE, REPEAT and FOR, and the BREAK and CONTINUE that leave them. */

import { outsideLoop, unknownLabel } from '../errors/scripting.js';
import type { LoopControl, StepOf } from '../sql/ast/scripting.js';
import { BOOLEAN, INTEGER, numberType } from '../types/data-type.js';
import { compileRowSource } from './cursors.js';
import { resume } from './exceptions.js';
import { compileExpr } from './expressions.js';
import { type Task, wait } from './host.js';
import type { Action, Jump, Loop, Scope } from './scope.js';
import { compileSteps } from './steps.js';
import { type Row, type ScriptSymbol, variable } from './symbols.js';

const ROUNDS_BETWEEN_PAUSES = 256;
const COUNTER = numberType(9);

/** One run of a loop. `next` prepares a round, or says that there is none. */
interface Rounds {
  next(): boolean | Task<boolean>;
  close?(): void;
}

interface Control {
  readonly symbols?: Readonly<Record<string, ScriptSymbol>>;
  start(): Task<Rounds>;
}

function conditional({ kind, condition }: LoopControl & { kind: 'while' | 'until' }, scope: Scope): Control {
  const test = compileExpr(condition, scope);
  function* goesOn(): Task<boolean> {
    return ((yield* test(BOOLEAN)).value === true) === (kind === 'while');
  }
  return {
    start() {
      let round = 0;
      return wait({ next: () => (kind === 'until' && round++ === 0) || goesOn() });
    },
  };
}

function counting({ counter: name, low, high, reverse }: LoopControl & { kind: 'range' }, scope: Scope): Control {
  const counter = variable(COUNTER, true);
  const [lowest, highest] = [compileExpr(low, scope), compileExpr(high, scope)];
  return {
    symbols: { [name.name]: counter },
    *start() {
      const from = (yield* lowest(reverse ? INTEGER : COUNTER)).value as bigint | null;
      const to = (yield* highest(reverse ? COUNTER : INTEGER)).value as bigint | null;
      if (from === null || to === null) return { next: () => false };
      let current = reverse ? to + 1n : from - 1n;
      return {
        next() {
          current += reverse ? -1n : 1n;
          counter.value = current;
          return from <= current && current <= to;
        },
      };
    },
  };
}

function controlOf({ control, span }: StepOf<'loop'>, scope: Scope): Control {
  if (control.kind === 'forever') return { start: () => wait({ next: () => true }) };
  if (control.kind === 'range') return counting(control, scope);
  if (control.kind !== 'rows') return conditional(control, scope);
  const open = compileRowSource(control.source, span, scope);
  const row: Row = { kind: 'row', columns: [], values: [] };
  return {
    symbols: { [control.row.name]: row },
    *start() {
      const { table, remaining, close } = yield* open();
      row.columns = table.columns;
      const next = (): boolean => {
        const { done, value } = remaining.next();
        row.values = value ?? [];
        return !done;
      };
      return { next, close };
    },
  };
}

export function compileLoop(step: StepOf<'loop'>, scope: Scope): Action {
  const { program } = scope;
  const loop: Loop = { label: step.label };
  const control = controlOf(step, scope);
  const body = compileSteps(
    step.body,
    scope.nested({ loops: [loop, ...scope.around.loops] }, control.symbols).nested(),
  );
  return function* () {
    const rounds = yield* control.start();
    try {
      for (let next = rounds.next(); typeof next === 'boolean' ? next : yield* next; next = rounds.next()) {
        if (++program.rounds % ROUNDS_BETWEEN_PAUSES === 0) yield* wait(program.host.pause());
        let jump: Jump | undefined;
        try {
          jump = yield* body();
        } catch (error) {
          jump = yield* resume(error);
        }
        if (jump && (jump.kind === 'return' || jump.loop !== loop)) return jump;
        if (jump?.kind === 'break') break;
      }
      return undefined;
    } finally {
      rounds.close?.();
    }
  };
}

export function compileJump({ kind, label, span }: StepOf<'break' | 'continue'>, scope: Scope): Action {
  const loop = scope.around.loops.find((candidate) => !label || candidate.label === label.name);
  if (!loop) throw label ? unknownLabel(label.name, label.span) : outsideLoop(kind.toUpperCase(), span);
  return () => wait({ kind, loop });
}
