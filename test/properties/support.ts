/** What the properties share: a seed, and the test of whether a statement failed as Snowflake's do. */

import { eachRow } from '../../src/connection/rows.js';
import { SqlError } from '../../src/errors/sql-error.js';

/** SEED and SCALE explore further than the run that CI repeats. */
export const SEED = Number(process.env.SEED ?? 1);
export const SCALE = Number(process.env.SCALE ?? 1);

const ENGINE_WORDS = /duckdb|\b(Binder|Parser|Conversion|Catalog|Invalid Input) Error|\bHUGEINT\b|"v\d+"/;

/** Gives the result, or the error with what is wrong with it if it is not shaped like Snowflake's. */
export async function attempt(connection, statement: string) {
  try {
    const { columns, rows } = await connection.execute(statement);
    return { columns, rows: [...eachRow(rows)] };
  } catch (error) {
    const isShaped = error instanceof SqlError && error.code !== '000603' && !ENGINE_WORDS.test(error.message);
    return { error, fault: isShaped ? undefined : `${statement}\n  ${String(error.cause ?? error).slice(0, 300)}` };
  }
}
