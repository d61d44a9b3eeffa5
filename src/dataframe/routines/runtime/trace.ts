/** Rewrites the stack of an error in a bundle, so that it points at the program's own files. */

/** From this line and column of the bundle on, the code is that of this file and line. File -1 is a library. */
export type Site = readonly [line: number, column: number, file: number, sourceLine: number];

export interface Sites {
  readonly files: readonly string[];
  readonly starts: readonly Site[];
  /** A stack taken on the line before the bundle, which shows where the warehouse has put it. */
  readonly probe: string;
}

const positions = (stack: string): number[][] =>
  Array.from(stack.matchAll(/^\s+at .*:(\d+):(\d+)\)?$/gm), ([, line, column]) => [Number(line), Number(column) - 1]);

export const locate =
  ({ files, starts, probe }: Sites) =>
  (error: unknown): unknown => {
    if (!(error instanceof Error)) return error;
    const offset = positions(probe)[0]?.[0] ?? 0;
    const frames = positions(error.stack ?? '').flatMap(([line = 0, column = 0]) => {
      const passed = starts.filter((site) => (site[0] === line - offset ? site[1] <= column : site[0] < line - offset));
      const [, , file = -1, sourceLine] = passed[passed.length - 1] ?? [];
      return file < 0 ? [] : `\n    at ${files[file]}:${sourceLine}`;
    });
    // The failure of a statement keeps its code only as the very object that the warehouse threw.
    if (error.name === 'SqlError' && error.cause) return error.cause;
    return `${error.name}: ${error.message}${[...new Set(frames)].join('')}\n`;
  };
