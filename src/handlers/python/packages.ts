/** Installs the wheels that a routine lists into a shared cache, with the interpreter's own venv and pip. */

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { handlerUnavailable, invalidPackage } from '../../errors/handlers.js';
import { cachePath } from '../package-files.js';
import type { Interpreter } from './interpreters.js';

const run = promisify(execFile);

const NAME = String.raw`[a-z0-9](?:[\w.-]*[a-z0-9])?`;
const VERSION = String.raw`(?:[<>]=?|[=!~]=|=)[\w.*+!]+`;
/** A name, extras and versions. URLs, paths, markers and options have no place in it. */
const REQUIREMENT = new RegExp(String.raw`^(${NAME})(\[${NAME}(?:,${NAME})*\])?(${VERSION}(?:,${VERSION})*)?$`);
const ARCHIVE = /\.(whl|zip|tar|gz|tgz|bz2|tbz|xz|txz|tlz|lz|lzma)$/;

/** The requirement as pip reads it. Conda's `=1.2` means any 1.2 release. */
export function requirementOf(written: string): string {
  const [text, name = '', extras = '', versions = ''] =
    REQUIREMENT.exec(written.toLowerCase().replaceAll(' ', '')) ?? [];
  if (!text || ARCHIVE.test(name) || ARCHIVE.test(text)) throw invalidPackage(written);
  return name + extras + versions.replace(/^=([\d.]*\d)$/, '==$1.*').replace(/^=(?!=)/, '==');
}

const digest = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);

const building = new Map<string, Promise<string>>();

/** A folder is built aside and moved into place, so no other process or later run sees half of one. */
async function buildAside(path: string, build: (draft: string) => Promise<unknown>): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  const draft = await mkdtemp(`${path}-`);
  try {
    await build(draft);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (!existsSync(path)) throw error;
  }
  return path;
}

async function cached(path: string, build: (draft: string) => Promise<unknown>): Promise<string> {
  if (existsSync(path)) return path;
  const pending = building.get(path) ?? buildAside(path, build).finally(() => building.delete(path));
  building.set(path, pending);
  return pending;
}

function reasonFor(error: unknown): string {
  const { stderr = '', stdout = '', message } = error as Error & { stderr?: string; stdout?: string };
  const lines = `${stdout}${stderr}`.split('\n');
  return (
    lines.findLast((line) => line.startsWith('ERROR'))?.slice(0, 500) ?? (lines.join(' ').trim().slice(-500) || message)
  );
}

/** Returns the folder that holds the packages. */
export async function installPackages(
  { executable, minor }: Interpreter,
  requirements: readonly string[],
  notice: (message: string) => void,
): Promise<string> {
  const wanted = [...new Set(requirements)].sort();
  const described = `${wanted.join(', ')} for Python 3.${minor}`;
  try {
    return await cached(cachePath('packages', `3.${minor}-${digest([process.arch, wanted])}`), async (draft) => {
      notice(`Installing ${described}. This happens once.`);
      const venv = await cached(cachePath('pip', digest(executable)), (path) => run(executable, ['-m', 'venv', path]));
      const options = [
        '--only-binary=:all:',
        '--no-input',
        '--disable-pip-version-check',
        '--quiet',
        '--target',
        draft,
      ];
      await run(join(venv, 'bin', 'python'), ['-I', '-m', 'pip', 'install', ...options, '--', ...wanted], {
        cwd: draft,
      });
      notice(`Installed ${described}.`);
    });
  } catch (error) {
    throw handlerUnavailable(`Cannot install ${described}: ${reasonFor(error)}`);
  }
}
