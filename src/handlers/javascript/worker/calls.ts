/** Calls a function, procedure or table function on the rows of one request. */

import { types } from 'node:util';
import { encodeColumn, type RawColumn, view } from '../../../engine/raw-column.js';
import { at } from '../../../errors/sql-error.js';
import type { Value } from '../../../types/value.js';
import type { Frame } from '../../frames.js';
import { type CallRequest, type Reply, ROW_NUMBER } from '../../messages.js';
import type { LoadedRoutine } from './routine.js';
import { ContractError, type Reader } from './values.js';

type Handler = (...args: unknown[]) => unknown;

const WIRE_TYPES: Readonly<Record<string, string>> = { float: 'real' };

const argumentsOf = ({ definition, values }: LoadedRoutine, columns: readonly RawColumn[]): Reader[] =>
  definition.parameters.map(({ type }, i) => values.argumentsOf(at(columns, i), type));

/** The commonest arities are spared an array for each row. */
function callerOf(handler: Handler, args: readonly Reader[]): (row: number) => unknown {
  const [first, second] = args as [Reader, Reader];
  if (args.length === 1) return (row) => handler(first(row));
  if (args.length === 2) return (row) => handler(first(row), second(row));
  return (row) => handler(...args.map((read) => read(row)));
}

export function callScalar(routine: LoadedRoutine, { message, columns }: Frame<CallRequest>): Frame<Reply> {
  const { values, definition } = routine;
  const call = callerOf(routine.handler as Handler, argumentsOf(routine, columns));
  return { message: {}, columns: [values.columnOf(call, message.length, at(definition.returns, 0).type)] };
}

/** Nothing in a context can wait, so a promise that is pending once the microtasks have run stays so. */
function settled(promise: Promise<unknown>): Promise<unknown> {
  const never = new Promise((_, reject) =>
    setImmediate(reject, new ContractError('The returned promise never settles')),
  );
  return Promise.race([promise, never]);
}

export async function callProcedure(routine: LoadedRoutine, columns: readonly RawColumn[]): Promise<Frame<Reply>> {
  const { values, definition } = routine;
  const { type } = at(definition.returns, 0);
  const returned = (routine.handler as Handler)(...argumentsOf(routine, columns).map((read) => read(0)));
  // Only a procedure that can fetch awaits: on Snowflake, a promise is an object like any other.
  const result = definition.hasNetwork && types.isPromise(returned) ? await settled(returned) : returned;
  return { message: {}, columns: [encodeColumn([values.stored(result, type)], type)] };
}

interface TableHandler {
  initialize?(argumentInfo: object, context: object): void;
  processRow(row: object, writer: object, context: object): void;
  finalize?(writer: object, context: object): void;
}

function tableHandler({ handler }: LoadedRoutine): TableHandler {
  if (typeof handler !== 'object' || handler === null)
    throw new ContractError('User Defined Table Function not an object');
  if (!('processRow' in handler))
    throw new ContractError('User Defined Table Function object is missing property processRow');
  return handler as TableHandler;
}

export function callTable(routine: LoadedRoutine, { message, columns }: Frame<CallRequest>): Frame<Reply> {
  const { realm, values, definition } = routine;
  const { parameters, returns } = definition;
  const handler = tableHandler(routine);
  const numbers = Float64Array.from(view(BigInt64Array, at(columns, 0).data), Number);
  const args = argumentsOf(routine, columns.slice(1));
  const objectOf = (valueAt: (parameter: number) => unknown): object => {
    const object = new realm.Object() as Record<string, unknown>;
    for (let i = 0; i < parameters.length; i++) object[at(parameters, i).name] = valueAt(i);
    return object;
  };
  const argumentInfo = (row: number): object =>
    objectOf((i) => {
      const { kind } = at(parameters, i).type;
      const isConst = message.constants?.[i] ?? false;
      const facts = { isNullable: true, isConst, type: WIRE_TYPES[kind] ?? kind };
      return Object.assign(new realm.Object(), isConst && { constValue: args[i]?.(row) }, facts);
    });

  let source = 0;
  const sources: bigint[] = [];
  const outputs = returns.map((): Value[] => []);
  const context = new realm.Object();
  const writer = realm.rowWriter((row) => {
    const cells = returns.map(({ name, type }) => values.stored((row as Record<string, unknown>)[name], type));
    for (let i = 0; i < cells.length; i++) outputs[i]?.push(cells[i] ?? null);
    sources.push(BigInt(source));
  });
  const counts: number[] = [];
  for (let group = 0; group < message.length; group++) {
    const [start = 0, length = 0] = message.groups?.slice(2 * group, 2 * group + 2) ?? [];
    const rows = Array.from({ length }, (_, i) => start + i);
    rows.sort((a, b) => (numbers[a] as number) - (numbers[b] as number));
    const before = sources.length;
    handler.initialize?.(argumentInfo(start), context);
    for (const row of rows) {
      source = numbers[row] as number;
      handler.processRow(
        objectOf((i) => args[i]?.(row)),
        writer,
        context,
      );
    }
    source = -(numbers[at(rows, 0)] as number);
    handler.finalize?.(writer, context);
    counts.push(sources.length - before);
  }
  const produced = returns.map(({ type }, i) => encodeColumn(at(outputs, i), type));
  return { message: { counts }, columns: [encodeColumn(sources, ROW_NUMBER), ...produced] };
}
