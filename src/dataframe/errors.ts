/** Mistakes in a program's use of DataFrames, which are found before any statement runs. */

export class DataFrameError extends Error {
  override readonly name = 'DataFrameError';
}
