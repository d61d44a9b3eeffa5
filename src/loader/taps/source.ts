/** A resource that loads a Singer tap's streams, each into a table of its name. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Input, toJson } from '../../dataframe/values/literals.js';
import { LoadError } from '../errors.js';
import { readText } from '../files/text.js';
import { type Resource, type ResourceOptions, resource } from '../resource.js';
import { readMessages } from './messages.js';

/** A program with its arguments, which is given the saved state, or a file of what a tap printed. */
export type Tap = { readonly command: readonly string[] } | { readonly file: string };

async function* runTap([program = '', ...args]: readonly string[], state: unknown): AsyncGenerator<string> {
  const folder = await mkdtemp(join(tmpdir(), 'quinzee-tap-'));
  const statePath = join(folder, 'state.json');
  await writeFile(statePath, toJson(state as Input));
  const tap = spawn(program, state ? [...args, '--state', statePath] : args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const failure = once(tap, 'close').then(
    ([status, signal]) => status !== 0 && `ended with ${signal ?? `status ${status}`}`,
    (error: Error) => `could not be started: ${error.message}`,
  );
  try {
    yield* tap.stdout.setEncoding('utf8');
    if (await failure) throw new LoadError(`${program} ${await failure}`);
  } finally {
    tap.kill();
    await rm(folder, { recursive: true, force: true });
  }
}

export function singer(tap: Tap, options: ResourceOptions): Resource {
  return resource<unknown>(options as ResourceOptions<unknown>, ({ state }) =>
    'file' in tap
      ? readMessages(tap.file, readText(tap.file), state, options)
      : readMessages(`${tap.command[0]}'s output`, runTap(tap.command, state.tap), state, options),
  );
}
