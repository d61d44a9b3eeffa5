/** Anonymous blocks and EXECUTE IMMEDIATE. Both run with their caller's rights. */

import type { Binds } from '../../connection/connection.js';
import { dynamicTextNotString } from '../../errors/scripting.js';
import { complete } from '../../scripting/host.js';
import { compileScript } from '../../scripting/script.js';
import type { ExecuteImmediate } from '../../sql/ast/routine.js';
import type { Block } from '../../sql/ast/scripting.js';
import { parseStatement } from '../../sql/parse.js';
import type { Outcome, Run } from '../run.js';
import { outcomeOf } from './results.js';
import { hostIn } from './script-host.js';

const COLUMN = 'anonymous block';

function runBlock(block: Block, binds: Binds, run: Run): Promise<Outcome> {
  return run.enter('block', async (nested) => {
    const script = compileScript(block, hostIn(nested, binds));
    return outcomeOf(run.describeOnly ? undefined : await complete(script.run()), COLUMN);
  });
}

export const anonymousBlock = (block: Block, run: Run): Promise<Outcome> => runBlock(block, run.binds, run);

/** The text sees the values of USING, and none of the caller's variables. */
export async function executeImmediate({ source, using }: ExecuteImmediate, run: Run): Promise<Outcome> {
  const [given, ...values] = await run.evaluate([source, ...using]);
  if (given?.type.kind !== 'text' || typeof given.value !== 'string') throw dynamicTextNotString(source.span);
  const text = given.value;
  const binds = Object.fromEntries(values.map((value, i) => [i + 1, value]));
  const statement = parseStatement(text);
  if (statement.kind === 'block') return runBlock(statement, binds, run);
  const { describeOnly } = run;
  const { statementType, columns, rows, changes } = await run.enter('statement', (nested) =>
    nested.executeParsed(statement, text, { binds, describeOnly }),
  );
  return { statementType, columns, rows, changes };
}
