/** Reads a large batch of bindings that a driver has uploaded to a stage as CSV, where every value is text. */

import { NULL, textConstant } from '../compiler/values/typed.js';
import type { Binds, Connection } from '../connection/connection.js';
import { eachRow } from '../connection/rows.js';
import { remoteFileMissing } from '../errors/files.js';
import { quoteString } from '../sql/identifiers.js';
import { tokensOf } from '../sql/lexer.js';

/** The drivers' own format, but that `\N` and a leading byte order mark stay text, as they do in a small batch. */
const FORMAT = `TYPE = CSV FIELD_OPTIONALLY_ENCLOSED_BY = '"' NULL_IF = () SKIP_BYTE_ORDER_MARK = FALSE`;

/** How many values a statement takes, as `?` or as `:1`. */
function bindCount(text: string): number {
  let [marks, highest] = [0, 0];
  for (const token of tokensOf(text)) {
    if (token.key === '?') marks++;
    else if (token.key === ':') highest = Math.max(highest, Number(/^\d+/.exec(text.slice(token.end, token.end + 4))));
  }
  return marks || highest;
}

export async function readStagedBindings(
  connection: Connection,
  location: string,
  text: string,
  signal: AbortSignal,
): Promise<Binds[]> {
  const fields = Array.from({ length: bindCount(text) }, (_, i) => `$${i + 1}`);
  const literal = quoteString(`${location}/`);
  const { rows } = await connection.execute(
    `SELECT ${fields.join(', ')} FROM ${literal} (FILE_FORMAT => (${FORMAT}))`,
    { signal },
  );
  if (rows.count === 0) throw remoteFileMissing(location);
  const bound = (value: unknown) => ({ type: typeof value === 'string' ? textConstant(value).type : NULL.type, value });
  return Array.from(eachRow(rows), (row) => Object.fromEntries(row.map((value, i) => [i + 1, bound(value)])) as Binds);
}
