/** EXECUTE IMMEDIATE FROM. */

import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { locationText } from '../../compiler/files/written.js';
import { failedInFile, invalidLocation, notAScript } from '../../errors/files.js';
import { SqlError, unsupported } from '../../errors/sql-error.js';
import { findFile } from '../../files/locations.js';
import type { ExecuteFile } from '../../sql/ast/files.js';
import { splitScript } from '../../sql/split.js';
import type { Frame } from '../frame.js';
import { type Outcome, type Run, status } from '../run.js';

const MAX_SCRIPT_BYTES = 10 * 2 ** 20;

/** The file that a frame is running, beside which relative paths are found. */
const runningFiles = new WeakMap<Frame, string>();

function resolved(written: string, frame: Frame): string {
  if (written.startsWith('@')) return written;
  const parent = runningFiles.get(frame);
  if (parent === undefined) throw invalidLocation(written);
  const stageEnd = parent.indexOf('/') + 1;
  return parent.slice(0, stageEnd) + posix.join(posix.dirname(parent.slice(stageEnd)), written);
}

export async function executeFile({ location, span }: ExecuteFile, run: Run): Promise<Outcome> {
  const name = resolved(locationText(location, run.env), run.frame);
  const file = findFile(run.env, name);
  if (run.describeOnly) return status();
  const bytes = file.size <= MAX_SCRIPT_BYTES ? await readFile(file.source) : undefined;
  if (!bytes || !isUtf8(bytes)) throw notAScript(name);
  const script = new TextDecoder().decode(bytes);
  if (/^\s*--!jinja/i.test(script)) throw unsupported('EXECUTE IMMEDIATE FROM with a Jinja template', span);
  return run.enter('statement', async (nested) => {
    runningFiles.set(nested.frame, name);
    let outcome = status();
    for (const { text, line, column } of splitScript(script)) {
      const { statementType, columns, rows } = await nested.execute(text).catch((error) => {
        throw error instanceof SqlError && !run.signal.aborted ? failedInFile(error, name, line, column) : error;
      });
      outcome = { statementType, columns, rows };
    }
    return outcome;
  });
}
