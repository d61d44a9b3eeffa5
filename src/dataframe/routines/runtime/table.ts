/** Runs the handler of a table function, a partition at a time. */

import { readName } from '../../syntax.js';
import type { Columns, PartitionHandler } from '../definition.js';
import { argumentReader, resultWriter, type Types } from './values.js';

type Yielded = Readonly<Record<string, unknown>>;
type Instance = PartitionHandler<unknown[], Yielded>;

interface RowWriter {
  writeRow(row: Record<string, unknown>): void;
}

interface Partition {
  process(args: unknown[], writer: RowWriter): void;
  end(writer: RowWriter): void;
}

export function adapt(
  { args: types, returns }: Types,
  handler: Instance['process'] | (new () => Instance),
): () => Partition {
  const read = argumentReader(types);
  const columns = Object.entries(returns as Columns).map(([key, type]) => ({
    key,
    name: readName(key),
    write: resultWriter(type),
  }));
  const emit = (rows: ReturnType<Instance['process']>, writer: RowWriter): void => {
    for (const row of rows ?? []) {
      const written: Record<string, unknown> = {};
      for (const { key, name, write } of columns) written[name] = write(row[key]);
      writer.writeRow(written);
    }
  };
  const isClass = /^class\b/.test(String(handler));
  return () => {
    const instance = isClass ? new (handler as new () => Instance)() : ({ process: handler } as Instance);
    return {
      process: (args, writer) => (read(args) < 0 ? emit(instance.process(...args), writer) : undefined),
      end: (writer) => emit(instance.endPartition?.(), writer),
    };
  };
}
